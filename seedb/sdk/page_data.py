"""A typed method for each command that takes data out of a page. docs/commands.md describes them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar

import msgspec
from msgspec.structs import replace

from seedb.common.limits import READ_SCROLLS
from seedb.protocol import data
from seedb.protocol.actions import Dialog
from seedb.protocol.base import Records, Request
from seedb.protocol.emulation import ColorScheme, Emulate, Emulated
from seedb.protocol.snapshot import Eval, Find, Match, Snapshot, Tree
from seedb.protocol.watching import VideoStart, VideoStop
from seedb.protocol.webmcp import PageTool, ToolCalled, WebmcpCall, WebmcpList

T = TypeVar("T")


class ReadOptions(TypedDict, total=False):
    """The options of `seedb read`. The budget is 0 by default, which gives the whole text."""

    brief: bool
    section: str
    grep: str
    context: int
    offset: int
    budget: int
    all: bool
    scrolls: int


class PageData(ABC):
    @abstractmethod
    async def send(self, request: Request[T], timeout: float | None = None, once: str | None = None) -> T: ...

    @abstractmethod
    async def _records(self, request: Records[T]) -> list[T]: ...

    async def eval(self, js: str, target: str | None = None, *, args: Sequence[Any] = ()) -> Any:
        """The value of an expression, statements or a function, which is called with `args`."""
        return (await self.send(Eval(js=js, target=target, args=list(args)))).value

    async def snapshot(
        self,
        target: str | None = None,
        *,
        interactive: bool = False,
        diff: bool = False,
        budget: int = 12_000,
        offset: int = 0,
    ) -> Tree:
        """The page as a tree with refs; `.tree` is its text."""
        return await self.send(
            Snapshot(target=target, interactive=interactive, diff=diff, budget=budget, offset=offset)
        )

    async def find(
        self, text: str | None = None, *, role: str | None = None, value: str | None = None, limit: int = 20
    ) -> list[Match]:
        """The snapshot lines that match, each with its `ref`."""
        return (await self.send(Find(text=text, role=role, value=value, limit=limit))).matches

    async def get(
        self,
        what: Literal["text", "html", "value", "attr"],
        target: str | None = None,
        name: str | None = None,
    ) -> Any:
        """An element's text, HTML, value or attribute; without a target, the page's."""
        return (await self.send(data.Get(what=what, target=target, name=name))).value

    async def exists(self, target: str) -> bool:
        """Whether the target is on the page now."""
        return (await self.send(data.Exists(target=target))).exists

    async def state(self) -> data.PageState:
        """The page's ready state, title, URL and scroll position."""
        return await self.send(data.State())

    async def table(
        self, target: str | None = None, *, next: str | None = None, limit: int = 0
    ) -> list[dict[str, Any]]:
        """A table, grid or repeated list as records, clicking `next` for each further page."""
        return await self._records(data.Table(target=target, next=next, limit=limit))

    async def chart(self, target: str | None = None, *, limit: int = 0) -> list[dict[str, Any]]:
        """A chart's data as records with `series`, `label` and `value`."""
        return await self._records(data.Chart(target=target, limit=limit))

    async def download(self, url_or_target: str, *, save: str | None = None) -> str:
        """Save a file with the browser's login, and give its path."""
        return (await self.send(data.Download(url=url_or_target, save=save))).path

    async def shot(
        self,
        file: str | None = None,
        *,
        full: bool = False,
        marks: bool = False,
        target: str | None = None,
        quality: int | None = None,
        scrolls: int = READ_SCROLLS,
    ) -> str:
        """Save a screenshot, and give its path."""
        request = data.Shot(
            file=file, full=full, marks=marks, target=target, quality=quality, scrolls=scrolls
        )
        return (await self.send(request)).path

    async def pdf(self, file: str | None = None) -> str:
        """Save the page as a PDF, and give its path."""
        return (await self.send(data.Pdf(file=file))).path

    async def video_start(self, file: str | None = None) -> None:
        """Record the tab as a video, until `video_stop`."""
        await self.send(VideoStart(file=file))

    async def video_stop(self) -> str:
        """End the video, and give its path."""
        return (await self.send(VideoStop())).path

    async def emulate(
        self,
        *,
        device: str | None = None,
        viewport: str | None = None,
        color_scheme: ColorScheme | None = None,
        offline: bool = False,
        online: bool = False,
        reset: bool = False,
    ) -> Emulated:
        """Make the tab act as a phone, another size, dark or offline, from now on."""
        looks = Emulate(device=device, viewport=viewport, color_scheme=color_scheme)
        return await self.send(replace(looks, offline=offline, online=online, reset=reset))

    async def webmcp_list(self) -> list[PageTool]:
        """The tools that the page offers."""
        return await self._records(WebmcpList())

    async def webmcp_call(
        self,
        name: str,
        input: Mapping[str, Any] | None = None,
        *,
        dialog: Literal["accept", "dismiss"] = "accept",
        once: str | None = None,
    ) -> ToolCalled:
        """Call one of the page's tools. The report has its `result`."""
        given = msgspec.json.encode(dict(input or {})).decode()
        return await self.send(WebmcpCall(name=name, input=given, dialog=dialog), once=once)

    async def console(
        self, *, errors: bool = False, limit: int = 0, clear: bool = False
    ) -> list[data.ConsoleMessage]:
        """What the page has logged, with uncaught exceptions."""
        return await self._records(data.ConsoleLog(errors=errors, limit=limit, clear=clear))

    async def dialogs(self) -> list[Dialog]:
        """The dialogs that the tab has raised."""
        return await self._records(data.DialogLog())

    async def storage_list(self, *, session: bool = False) -> dict[str, str]:
        """The page's localStorage, or its sessionStorage."""
        return {entry.key: entry.value for entry in await self._records(data.StorageList(session=session))}

    async def storage_get(self, key: str, *, session: bool = False) -> Any:
        """One stored value."""
        return (await self.send(data.StorageGet(key=key, session=session))).value

    async def storage_set(self, key: str, value: str, *, session: bool = False) -> None:
        """Store a value."""
        await self.send(data.StorageSet(key=key, value=value, session=session))

    async def storage_clear(self, *, session: bool = False) -> None:
        """Remove every stored value."""
        await self.send(data.StorageClear(session=session))
