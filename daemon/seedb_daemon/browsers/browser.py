"""The interface that each kind of browser implements. All code above it is shared."""

import sys
from abc import ABC, abstractmethod
from pathlib import Path

from msgspec import Struct
from pyee import EventEmitter

from seedb.common.errors import Error
from seedb.protocol.browsers import BrowserInfo, Kind
from seedb_daemon.browsers.cdp import Session


class Target(Struct, kw_only=True):
    """A tab as its browser knows it."""

    key: str
    url: str
    title: str
    active: bool = False
    opener: str | None = None


class Browser(EventEmitter, ABC):
    """Emits "target" (a `Target` that is new or changed), "closed" (a key) and "gone" (an `Error`).

    One that outlives the daemon also emits "listed", with all its targets, as it connects, and "replaced",
    with a tab's old key and its new one, as it puts a tab to sleep.
    """

    kind: Kind
    # For a browser that outlives the daemon: an id of this run of it. Target keys last for one run.
    run: str | None = None
    # True if the user sees a banner while a tab is attached. Idle tabs are then detached.
    shows_banner = False
    # True if it drops input to a page that has not painted yet.
    drops_early_input = True
    has_window = True
    # False if it runs on another machine or in a container.
    shares_disk = True
    # The system that it runs on, in the words of `sys.platform`.
    platform: str = sys.platform

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def info(self) -> BrowserInfo:
        return BrowserInfo(name=self.name, kind=self.kind)

    def shows_only(self, key: str) -> bool:
        """True if this tab is certain to be visible until another opens."""
        return False

    @abstractmethod
    async def targets(self) -> list[Target]:
        """Every tab, without attaching to any."""

    @abstractmethod
    async def windows(self) -> dict[int, list[str]]:
        """The keys of each window's tabs."""

    @abstractmethod
    async def open_tab(self, owner: str, *, new_window: bool = False) -> Target:
        """A blank tab in the background."""

    @abstractmethod
    async def close_tab(self, key: str) -> None:
        """Close it without asking, even if its page hangs."""

    @abstractmethod
    async def activate(self, key: str) -> None: ...

    @abstractmethod
    async def attach(self, key: str, *, own: bool) -> Session:
        """A session to a tab. `own` is true unless the tab is the user's."""

    def detach(self, key: str, session: Session) -> None:
        """End a tab's session at once. Only called if the browser `shows_banner`."""
        raise NotImplementedError

    @abstractmethod
    async def downloaded(self, guid: str, url: str) -> Path:
        """Wait for the download that `Page.downloadWillBegin` announced, and give its file."""

    @abstractmethod
    def discard_download(self, guid: str, why: Error, *, even_finished: bool) -> None:
        """Stop a download and remove what has arrived, so that `downloaded` raises `why`."""

    @abstractmethod
    async def close(self) -> None:
        """Let go of the browser, and end it if seedb started it."""
