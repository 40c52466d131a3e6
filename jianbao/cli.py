"""The `jianbao` command. A subcommand's module is imported only when it runs."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

import click

from jianbao.loading import importing
from store.errors import BadInputError, JianbaoError

SECTIONS = {
    "Run": {
        "serve": "Run the web UI, with crawls and deliveries on schedule.",
        "demo": "Try the whole product offline, on a small bundled site.",
    },
    "Sources": {
        "add": "Add feeds, sites or OPML files as public sources.",
        "sources": "List sources and their health; enable, disable or remove them.",
        "crawl": "Fetch the enabled sources now.",
        "spider": "Write or check a spider for a site.",
    },
    "Articles": {
        "search": "Search the public sources.",
        "import": "Read articles from JSON Lines files.",
        "export": "Write the public articles as JSON Lines.",
        "extract": "Read saved pages and print their articles; stores nothing.",
        "reread": "Read the kept pages again, after an upgrade or a change to a spider.",
    },
    "Upkeep": {
        "users": "List, add, invite and remove readers.",
        "index": "Bring the search index up to date, or rebuild it.",
        "train": "Retrain the category model.",
        "deliver": "Send the digests that are due.",
        "tidy": "Apply the clean-up rules.",
        "backup": "Write the store to one file, while running.",
        "restore": "Put a backup back.",
        "doctor": "Check the settings, the store, the index and the sources.",
    },
    "Several machines": {
        "copy-store": "Copy the store to PostgreSQL.",
        "worker": "Take a share of the crawl from Redis.",
    },
}


def _load(module: str) -> ModuleType:
    if module not in sys.modules:
        with importing():
            import_module(module)
    return sys.modules[module]


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in SECTIONS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        command: click.Command = _load(f"jianbao.commands.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, section in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl(list(section.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has seen enough
        except (JianbaoError, OSError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2 if isinstance(error, BadInputError) else 1)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="jianbao")
def main() -> None:
    """Jianbao (剪报): a self-hosted personalised news service."""
