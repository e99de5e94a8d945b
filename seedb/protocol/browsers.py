"""Commands about browsers."""

from pathlib import Path
from typing import Annotated, Literal

from seedb.common import files
from seedb.common.places import Places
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


class BrowserConnect(Request[BrowserInfo]):
    """Connect to a running browser or Electron app by its DevTools address, and make it this agent's own.

    With no address it finds the user's own Chrome, if that allows remote debugging, and waits until the
    user presses Allow. With --name, the address is kept in the vault for `browser connect NAME`.
    """

    command = "browser connect"
    writes = True
    endpoint: Annotated[
        str | None, arg("A port, host:port, or an http(s):// or ws(s):// address.", "URL_OR_PORT")
    ] = None
    name: Annotated[str | None, opt("What to call it. Default: remote.")] = None


class BrowserDisconnect(Request[Done]):
    """Let go of a connected browser and forget its address. It goes on running."""

    command = "browser disconnect"
    writes = True
    name: Name


class ChromeBuild(Result):
    channel: str
    version: str
    path: str

    def render(self) -> str:
        return f"Chrome for Testing {self.version} ({self.channel}) is at {self.path}"


class InstalledChrome(files.Stored):
    """Which of the downloaded browsers is to be launched."""

    path: str

    @staticmethod
    def file(places: Places) -> Path:
        return places.state / "chrome" / "installed.json"


class BrowserInstall(Request[ChromeBuild]):
    """Download Chrome for Testing, and launch profiles with it from now on."""

    command = "browser install"
    local = True
    writes = True
    channel: Annotated[Literal["stable", "beta", "dev", "canary"], opt("The release channel.")] = "stable"
    mirror: Annotated[str | None, opt("A mirror of Google's list of versions.", metavar="URL")] = None
