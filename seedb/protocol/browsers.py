"""Commands about browsers."""

from typing import Annotated, Literal

from seedb.protocol.base import Done, Records, Request, Result, arg, opt

Kind = Literal["extension", "launched", "remote"]
Name = Annotated[str, arg("The browser's name.")]


class BrowserInfo(Result):
    name: str
    kind: Kind
    pid: int | None = None
    headless: bool = False
    current: bool = False

    def render(self) -> str:
        facts = [self.kind, self.headless and "headless", self.pid and f"pid {self.pid}"]
        return f"{self.name} ({', '.join(str(fact) for fact in facts if fact)})"


class BrowserList(Records[BrowserInfo]):
    """List the browsers that are connected."""

    command = "browser list"


class BrowserUse(Request[BrowserInfo]):
    """Make a browser this agent's own."""

    command = "browser use"
    name: Name


class BrowserLaunch(Request[BrowserInfo]):
    """Launch Chrome with a profile that keeps its logins, and make it this agent's own."""

    command = "browser launch"
    name: Annotated[str, arg("The profile; a new name makes one.")] = "default"
    headless: Annotated[bool, opt("Show no window.")] = False


class BrowserClose(Request[Done]):
    """Close a launched browser."""

    command = "browser close"
    writes = True
    name: Name


class BrowserRestart(Request[BrowserInfo]):
    """Close a launched browser and launch it again. Its tabs are lost; its logins stay."""

    command = "browser restart"
    writes = True
    name: Name
