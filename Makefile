PYTHON ?= python3
BIN := .venv/bin
# Crawls and jobs are child processes; without bytecode, each would compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run demo test lint pytest bench

run: .venv/.run
	$(BIN)/jianbao serve

demo: .venv/.run
	$(BIN)/jianbao demo

test: lint pytest

pytest: .venv/.dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	@test -n "$(DATA)" || { echo "Name the data folder: make bench DATA=DIR"; exit 2; }
	$(BIN)/pip install -q -c requirements.txt -e ".[bench]"
	$(BIN)/python -m benchmarks --data "$(DATA)" $(ONLY)

.venv/.run: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt -e .
	$(BIN)/python -m compileall -q jianbao webui spiders personal crawler ingest index store network
	touch $@

# Compiling every module of every library takes longer than compiling those that tests load.
.venv/.dev: requirements.txt requirements-dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --no-compile -r requirements.txt -r requirements-dev.txt -e .
	touch $@
