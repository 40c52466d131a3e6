"""The one table of settings: `config.toml` in the data folder, overridden by `JIANBAO_<NAME>`."""

import os
import tomllib
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import msgspec
from platformdirs import user_data_path

from store.errors import BadInputError

PREFIX = "JIANBAO_"

Days = Annotated[int, msgspec.Meta(ge=1, le=36_500)]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=86_400)]
Hours = Annotated[float, msgspec.Meta(gt=0, le=8_760)]
WebAddress = Annotated[str, "http or https"]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Every setting; docs/settings.md says what each means."""

    home: Path

    builtin_sources: bool = True
    days: Days = 3
    full_text: bool = True
    delay: Seconds = 1.0
    allow_hosts: tuple[str, ...] = ()
    timeout: Annotated[float, msgspec.Meta(gt=0, le=600)] = 30.0
    source_budget: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 600.0
    poll_busy_hours: Hours = 1.0
    poll_active_hours: Hours = 3.0
    poll_daily_hours: Hours = 24.0
    poll_quiet_hours: Hours = 48.0
    searxng_url: WebAddress = ""

    engine: Literal["whoosh", "tantivy"] = "whoosh"
    timezone: ZoneInfo = ZoneInfo("Asia/Shanghai")

    base_url: WebAddress = ""
    trusted_proxy: str = ""
    weather_url: WebAddress = "https://api.open-meteo.com"
    geocoding_url: WebAddress = "https://geocoding-api.open-meteo.com"

    smtp_host: str = ""
    smtp_port: Annotated[int, msgspec.Meta(ge=1, le=65_535)] = 587
    smtp_security: Literal["auto", "ssl", "starttls", "none"] = "auto"
    smtp_user: str = ""
    smtp_password: str = ""
    smtp_from: str = ""

    database_url: str = ""
    redis_url: str = ""


_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}


def load_settings(environ: Mapping[str, str] = os.environ) -> Settings:
    """Read and check the settings; a bad one is reported with the place where it was given."""
    home = Path(environ.get(f"{PREFIX}HOME") or user_data_path("jianbao")).expanduser().resolve()
    config = home / "config.toml"
    values = {}
    for key, value in _read_config(config).items():
        name = key.lower().replace("-", "_").removeprefix(PREFIX.lower())
        if name in values:
            raise BadInputError("%(path)s sets %(name)s twice.", path=config, name=name)
        values[name] = _convert(name, value, f"{key} in {config}")
    for name in _TYPES.keys() - {"home"}:
        variable = PREFIX + name.upper()
        if text := environ.get(variable, "").strip():
            values[name] = _convert(name, text, variable)
    return Settings(home=home, **values)


def _read_config(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise BadInputError(
            "%(path)s cannot be read as UTF-8 TOML: %(cause)s", path=path, cause=error
        ) from error


def _convert(name: str, value: Any, place: str) -> Any:
    if name == "home":
        raise BadInputError("%(place)s: set the data folder with JIANBAO_HOME.", place=place)
    if name not in _TYPES:
        [nearest] = get_close_matches(name, _TYPES, n=1, cutoff=0)
        raise BadInputError(
            "%(place)s is not a setting. Did you mean %(name)s?", place=place, name=nearest
        )
    try:
        return _typed(name, value)
    except (msgspec.ValidationError, ValueError, TypeError) as error:
        raise BadInputError("%(place)s is not valid: %(cause)s", place=place, cause=error) from None


def _typed(name: str, value: Any) -> Any:
    kind = _TYPES[name]
    if read := _web_address if kind is WebAddress else _READERS.get(name):
        is_list = name == "allow_hosts" and isinstance(value, list)
        return read(",".join(value) if is_list else msgspec.convert(value, str).strip())
    if get_origin(kind) is Literal:
        if str(value).lower() not in get_args(kind):
            raise ValueError(f"choose one of {', '.join(get_args(kind))}")
        return str(value).lower()
    if kind is bool and str(value).lower() not in {"true", "false", "1", "0"}:
        raise ValueError("choose true or false")
    return msgspec.convert(value, kind, strict=False)


def _web_address(text: str) -> str:
    parts = urlsplit(text)
    if text and not (parts.scheme in {"http", "https"} and parts.hostname):
        raise ValueError("it must start with http:// or https:// and a host")
    return parts.geturl().rstrip("/")


def _zone(text: str) -> ZoneInfo:
    try:
        return ZoneInfo(text)
    except (ValueError, LookupError, OSError):
        raise ValueError("it must be a name such as Asia/Shanghai or UTC") from None


def _host(text: str) -> str:
    """With a port or a scheme, it would never be found or never match."""
    if text.count(":") == 1 or "//" in text:  # an IPv6 address has two or more
        raise ValueError(f"give {text} as the host alone, with no port or scheme")
    return text


def _hosts(text: str) -> tuple[str, ...]:
    hosts = tuple(map(_host, text.lower().replace("，", ",").replace(",", " ").split()))
    for host in hosts:
        if "/" in host:
            ip_network(host, strict=False)
    return hosts


def _proxy(text: str) -> str:
    """The server compares it with each peer's address as text."""
    if text in {"", "*"}:
        return text
    try:
        return str(ip_address("127.0.0.1" if text.lower() == "localhost" else text))
    except ValueError:
        raise ValueError("it must be one IP address, not a name or a network") from None


_READERS: dict[str, Callable[[str], object]] = {
    "allow_hosts": _hosts,
    "smtp_host": _host,
    "timezone": _zone,
    "trusted_proxy": _proxy,
}
