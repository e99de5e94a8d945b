"""Who sends a request, and the options that every command takes."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Struct

from seedb.common.places import Places, absolute
from seedb.common.settings import Format, Seconds, Settings, resolve
from seedb.protocol.base import opt

# Changing anything, running the caller's code, and touching this machine's files.
Ask = Literal["act", "code", "files"]


class Options(Struct, kw_only=True):
    """The options of every command."""

    tab: Annotated[str | None, opt("The tab. Default: this agent's current tab.", "-t")] = None
    browser: Annotated[
        str | None,
        opt("A connected browser, or a profile to launch. A long job takes a,b,c.", metavar="NAME"),
    ] = None
    agent: Annotated[str | None, opt("The caller; each has its own current tab.", metavar="NAME")] = None
    output: Annotated[Format | None, opt("The output format.", "-o")] = None
    columns: Annotated[str | None, opt("The fields of records to print.", metavar="a,b.c")] = None
    timeout: Annotated[Seconds | None, opt("Default 30; 0 is none.", metavar="SECONDS")] = None
    once: Annotated[str | None, opt("A repeat with this key does not act again.", metavar="KEY")] = None
    debug: Annotated[bool, opt("Log RPC and CDP traffic to stderr, with secrets masked.")] = False

    def as_settings(self) -> dict[str, Any]:
        """The options that were given and are also settings."""
        given = {key: getattr(self, key, None) for key in Settings.__struct_fields__}
        return {key: value for key, value in given.items() if value is not None and value is not False}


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
    # A token for the approval of the parent command, which covers this one.
    grant: str | None = None
    # A token for the user's own rights, which a dashboard's page has once the user unlocks it.
    user_token: str | None = None
    # The worker of a shared job that this is a part of, whose machines keep one pace for each site.
    shared_pace: str = ""
    # Bounds that an MCP server sets, and the daemon keeps for nested commands too.
    by_tool: bool = False
    only_browser: str | None = None
    only_looks: bool = False
    # For a chat: what needs the user's approval on every site, and the one step that an answer holds for.
    asks: tuple[Ask, ...] = ()
    step: str | None = None

    @classmethod
    def of(cls, options: Options, env: dict[str, str], cwd: str) -> "Caller":
        settings, _ = resolve(options.as_settings(), env, cwd)
        return cls(settings=settings, cwd=cwd, env=env, patience=options.timeout, once=options.once)

    @classmethod
    def here(cls, options: Options | None = None) -> "Caller":
        return cls.of(options or Options(), dict(os.environ), os.getcwd())

    def having(self, **settings: Any) -> "Caller":
        """The same caller with other settings, such as `tab="t5"`."""
        return msgspec.structs.replace(self, settings=msgspec.structs.replace(self.settings, **settings))

    def path(self, name: str) -> Path:
        """A path as the caller means it."""
        return absolute(name, self.cwd)

    @property
    def places(self) -> Places:
        return Places.of(self.env, self.cwd)
