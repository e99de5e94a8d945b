"""Settings (flag, then variable, then config.toml, then default) and the caller that they describe."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from seedb.protocol.base import opt
from seedb.protocol.errors import Code, Error
from seedb.protocol.places import Places

Format = Literal["text", "json", "jsonl", "yaml", "csv", "table"]
_YEAR = 365 * 24 * 3600
Seconds = Annotated[float, Meta(ge=0, le=_YEAR)]

# Agent hosts that put their conversation's id in the environment.
_CONVERSATION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")
_SWITCHES = {"yes": "true", "on": "true", "no": "false", "off": "false"}
# An agent of such a name would own the user's tabs, or seedb's.
_OTHER_OWNERS = ("user", "seedb", "")


class Options(Struct, kw_only=True):
    """The options of every command."""

    tab: Annotated[str | None, opt("The tab. Default: this agent's current tab.", "-t")] = None
    browser: Annotated[str | None, opt("A connected browser, or a profile to launch.", metavar="NAME")] = None
    agent: Annotated[str | None, opt("The caller; each has its own current tab.", metavar="NAME")] = None
    output: Annotated[Format | None, opt("The output format.", "-o")] = None
    columns: Annotated[str | None, opt("The fields of records to print.", metavar="a,b.c")] = None
    timeout: Annotated[Seconds | None, opt("Default 30; 0 is none.", metavar="SECONDS")] = None
    once: Annotated[str | None, opt("A repeat with this key does not act again.", metavar="KEY")] = None
    debug: Annotated[bool, opt("Log RPC and CDP traffic to stderr, with secrets masked.")] = False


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


class Caller(Struct, kw_only=True):
    """Who is asking, and from where. It goes with every request."""

    settings: Settings
    cwd: str
    env: dict[str, str]
    # A `--timeout` on this very command, which is also how long an action waits for its target.
    patience: float | None = None
    once: str | None = None
    # Stdin is a terminal. Only a command that `needs_terminal` is told.
    terminal: bool = False
    # Stands for the approval of the command that this one is a part of.
    grant: str | None = None
    # Bounds that an MCP server sets, and the daemon keeps for nested commands too.
    only_browser: str | None = None
    only_looks: bool = False

    @classmethod
    def of(cls, options: Options, env: dict[str, str], cwd: str) -> "Caller":
        settings, _ = resolve(options, env, cwd)
        return cls(settings=settings, cwd=cwd, env=env, patience=options.timeout, once=options.once)

    @classmethod
    def here(cls, options: Options | None = None) -> "Caller":
        return cls.of(options or Options(), dict(os.environ), os.getcwd())

    def having(self, **settings: Any) -> "Caller":
        """The same caller with other settings, such as `tab="t5"`."""
        return msgspec.structs.replace(self, settings=msgspec.structs.replace(self.settings, **settings))

    def path(self, name: str) -> Path:
        """A path as the caller means it."""
        return Path(os.path.normpath(Path(self.cwd, os.path.expanduser(name))))

    @property
    def places(self) -> Places:
        return Places.of(self.env, self.cwd)


def resolve(options: Options, env: dict[str, str], cwd: str) -> tuple[Settings, dict[str, str]]:
    """The settings in force, and where each that is not a default came from."""
    file = Places.of(env, cwd).config / "config.toml"
    names = Settings.__struct_fields__
    layers = [(name, env[name], "agent") for name in reversed(_CONVERSATION_VARIABLES) if env.get(name)]
    layers += [(str(file), value, key) for key, value in _read_config(file).items()]
    variables = {f"SEEDB_{key.upper()}": key for key in names}
    layers += [(name, env[name], key) for name, key in variables.items() if env.get(name)]
    flags = {key: value for key in names if (value := getattr(options, key, None)) is not None}
    layers += [(f"--{key}", value, key) for key, value in flags.items() if value is not False]
    values, sources = {}, {}
    for source, value, key in layers:
        values[key], sources[key] = _checked(key, value, source), source
    return Settings(**values), sources


def _read_config(file: Path) -> dict[str, Any]:
    if not file.exists():
        return {}
    import tomllib

    try:
        written = tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as fault:
        hint = "mend it, as TOML in UTF-8: text goes in quotes, and a path with backslashes in single quotes"
        raise Error(Code.USAGE, f"cannot read {file}: {fault}", hint) from fault
    return {key.lower().replace("-", "_"): value for key, value in written.items()}


def _checked(key: str, value: Any, source: str) -> Any:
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
