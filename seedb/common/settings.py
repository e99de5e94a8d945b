"""Settings (flag, then variable, then config.toml, then default)."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import check_format, read_text
from seedb.common.places import Places

Format = Literal["text", "json", "jsonl", "yaml", "csv", "table"]
_YEAR = 365 * 24 * 3600
Seconds = Annotated[float, Meta(ge=0, le=_YEAR)]

# Agent hosts that put their conversation's id in the environment.
_CONVERSATION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")
_SWITCHES = {"yes": "true", "on": "true", "no": "false", "off": "false"}
# An agent of such a name would own the user's tabs, or seedb's.
_OTHER_OWNERS = ("user", "seedb", "")


class Settings(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Each is a key of config.toml and, as SEEDB_<KEY>, a variable."""

    tab: str | None = None
    browser: str | None = None
    agent: str = "default"
    output: Format | None = None
    timeout: Seconds | None = None
    debug: bool = False
    chrome: str | None = None
    chrome_args: str = ""
    headed: bool = False
    focus_emulation: bool = True
    detach_after: Seconds = 60
    close_after: Seconds = 300 if sys.platform == "darwin" else 0
    # The address of the Postgres database that holds jobs, which may have a password.
    jobs: str | None = None
    model: str | None = None
    base_url: str | None = None


def resolve(flags: dict[str, Any], env: dict[str, str], cwd: str) -> tuple[Settings, dict[str, str]]:
    """The settings in force, and where each that is not a default came from."""
    file = Places.of(env, cwd).config / "config.toml"
    names = Settings.__struct_fields__
    layers = [(name, env[name], "agent") for name in reversed(_CONVERSATION_VARIABLES) if env.get(name)]
    layers += [(str(file), value, key) for key, value in _read_config(file).items()]
    variables = {f"SEEDB_{key.upper()}": key for key in names}
    layers += [(name, env[name], key) for name, key in variables.items() if env.get(name)]
    layers += [(f"--{key}", value, key) for key, value in flags.items()]
    values, sources = {}, {}
    for source, value, key in layers:
        values[key], sources[key] = checked(key, value, source), source
    return Settings(**values), sources


def _read_config(file: Path) -> dict[str, Any]:
    if not file.exists():
        return {}
    import tomllib

    if file.stat().st_size > limits.CONFIG_BYTES:
        raise Error(Code.USAGE, f"{file} is over {limits.CONFIG_BYTES:,} bytes", "keep only settings in it")
    try:
        written = tomllib.loads(read_text(file))
    except (OSError, ValueError, RecursionError) as fault:
        hint = "mend it, as TOML in UTF-8: text goes in quotes, and a path with backslashes in single quotes"
        raise Error(Code.USAGE, f"cannot read {file}: {fault}", hint) from fault
    written = {key.lower().replace("-", "_"): value for key, value in written.items()}
    check_format(file, written.pop("format", 1), 1, Code.USAGE)
    return written


def checked(key: str, value: Any, source: str) -> Any:
    """A setting's value in its own type, or a USAGE error that names `source`."""
    if key not in Settings.__struct_fields__:
        known = ", ".join(Settings.__struct_fields__)
        raise Error(Code.USAGE, f"{source} has an unknown setting {key!r}", f"the settings are {known}")
    if isinstance(value, str) and (key == "output" or isinstance(getattr(Settings(), key), bool)):
        value = _SWITCHES.get(value.strip().lower(), value.strip().lower())
    if key == "agent" and value in _OTHER_OWNERS:
        raise Error(Code.USAGE, f"agent cannot be {value!r} (from {source})", "choose another name")
    try:
        return getattr(msgspec.convert({key: value}, Settings, strict=False), key)
    except msgspec.ValidationError as fault:
        cause = str(fault).partition(" - at ")[0]
        message = f"{key} cannot be {value!r} (from {source}): {cause}"
        raise Error(Code.USAGE, message, "change or remove it; `seedb help` lists the values") from fault
