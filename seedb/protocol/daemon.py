"""Commands about seedb itself."""

from typing import Annotated, Any

from seedb.protocol.base import Done, Records, Request, Result, arg, opt


class Status(Result):
    running: bool
    pid: int | None = None
    version: str | None = None

    def render(self) -> str:
        return f"running (pid {self.pid}, version {self.version})" if self.running else "not running"


class DaemonStart(Request[Status]):
    """Start the daemon. Any command that needs it does so too."""

    command = "daemon start"
    local = True


class DaemonStop(Request[Done]):
    """Stop the daemon and the browsers that it launched."""

    command = "daemon stop"
    local = True
    writes = True


class DaemonStatus(Request[Status]):
    """Say whether the daemon runs, without starting it."""

    command = "daemon status"
    local = True


class DaemonLogs(Request[Done]):
    """Print the end of the daemon's log."""

    command = "daemon logs"
    local = True
    lines: Annotated[int, opt("How many lines.", "-n", ge=1)] = 50


class Setting(Result):
    name: str
    value: Any
    source: str

    def render(self) -> str:
        return f"{self.name} = {'' if self.value is None else self.value}  ({self.source})"


class ConfigShow(Records[Setting]):
    """Show the settings in force, where each comes from, and seedb's folders."""

    command = "config show"
    local = True
    prints_text = True


class Help(Request[Done]):
    """List the commands, or explain one."""

    command = "help"
    local = True
    topic: Annotated[list[str], arg("A command.", "COMMAND")] = []


class Version(Request[Done]):
    """Print the version, as `--version` does."""

    command = "version"
    local = True
