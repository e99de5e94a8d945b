"""Commands that take data out of a page."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from seedb.common.limits import READ_SCROLLS
from seedb.common.quoting import one_line, titled
from seedb.protocol.actions import Dialog
from seedb.protocol.base import Done, Records, Result, TabRequest, arg, opt
from seedb.protocol.pipes import Piped
from seedb.protocol.snapshot import OptionalTarget, Target, Value
from seedb.protocol.tabs import TabInfo

File = Annotated[str | None, arg("Where to save it. Default: under the state folder.")]
Session = Annotated[bool, opt("Use sessionStorage rather than localStorage.")]


class Get(TabRequest[Value]):
    """Print an element's text, HTML, value or attribute. Without a target, the page's."""

    command = "get"
    what: Annotated[Literal["text", "html", "value", "attr"], arg("What to get.")]
    target: OptionalTarget = None
    name: Annotated[str | None, arg("The attribute.")] = None


class Presence(Result):
    exists: bool
    count: int
    visible: bool

    def render(self) -> str:
        many = f", {self.count} matches" if self.count > 1 else ""
        return f"true{many}{'' if self.visible else ', hidden'}" if self.exists else "false"

    def exit_status(self) -> int:
        return int(not self.exists)


class Exists(TabRequest[Presence]):
    """Say whether a target is on the page now. It exits with 1 if not."""

    command = "exists"
    target: Target


class PageState(Result):
    tab: str
    ready_state: str
    title: str
    url: str
    scroll: dict[str, int]
    viewport: dict[str, int]
    tabs: list[TabInfo]

    def render(self) -> str:
        scroll, size = self.scroll, f"{self.viewport['width']}×{self.viewport['height']}"
        lines = [f"{self.tab} {titled(self.title, self.url)}"]
        lines.append(f"{self.ready_state}; viewport {size}; scrolled {scroll['y']} of {scroll['max_y']} px")
        return "\n".join(lines + [f"also open: {tab.render()}" for tab in self.tabs if tab.tab != self.tab])


class State(TabRequest[PageState]):
    """Show the page's ready state, title, URL and scroll position, and this agent's tabs."""

    command = "state"


class Table(Records[dict[str, Any]]):
    """Give a table, ARIA grid or repeated list as records.

    Without a target it takes the page's main one. A link in a row gives the record's `url`.
    """

    command = "table"
    on_tab = True
    target: OptionalTarget = None
    next: Annotated[
        str | None, opt("Click this for each further page; `auto` finds it.", metavar="TARGET")
    ] = None
    limit: Annotated[int, opt("The most records; 0 is all.", ge=0)] = 0


class Chart(Records[dict[str, Any]]):
    """Give a chart's data as records with `series`, `label` and `value`.

    Without a target it takes every chart on the page, and with several each record also has `chart`.
    The values come from the chart's library, table or labels, never from its pixels.
    """

    command = "chart"
    on_tab = True
    target: OptionalTarget = None
    limit: Annotated[int, opt("The most records; 0 is all.", ge=0)] = 0


class Saved(Result):
    path: str

    def render(self) -> str:
        return self.path


class Downloaded(Saved):
    url: str
    size: int


class Download(Piped[Downloaded]):
    """Save a file with the browser's login, and print its path.

    With `-` it saves the address of each record or line of stdin, and gives one record each.
    """

    command = "download"
    writes = True
    only_saves = True
    default_timeout = 300
    url: Annotated[
        str, arg("An address, or a link, image or button on the page.", "URL_OR_TARGET", min_length=1)
    ]
    save: Annotated[str | None, opt("The folder. Default: the browser's downloads.", metavar="DIR")] = None

    @property
    def address(self) -> None:
        """Its `url` may be a target, so the handler puts the address that it finds to the policy."""


class Shot(TabRequest[Saved]):
    """Save a screenshot as PNG, JPEG or WebP, by the file's extension, and print its path."""

    command = "shot"
    all_frames = True
    file: File = None
    full: Annotated[bool, opt("The whole page rather than the viewport.")] = False
    marks: Annotated[bool, opt("Draw each control's ref on it.")] = False
    target: Annotated[str | None, opt("Only this element.")] = None
    quality: Annotated[Annotated[int, Meta(ge=1, le=100)] | None, opt("For JPEG and WebP, 1 to 100.")] = None
    scrolls: Annotated[int, opt("With --full, the most times to scroll to the end for more.", ge=0)] = (
        READ_SCROLLS
    )


class Pdf(TabRequest[Saved]):
    """Save the page as a PDF, and print its path."""

    command = "pdf"
    all_frames = True
    file: File = None


class ConsoleMessage(Result):
    level: str
    text: str
    source: str | None = None

    def render(self) -> str:
        where = f" ({self.source})" if self.source and self.level in ("error", "exception") else ""
        return one_line(f"{self.level}: {self.text}{where}")


class ConsoleLog(Records[ConsoleMessage]):
    """Show what the page has logged, with uncaught exceptions."""

    command = "console"
    on_tab = True
    prints_text = True
    errors: Annotated[bool, opt("Only errors and exceptions.")] = False
    limit: Annotated[int, opt("The last so many; 0 is all.", ge=0)] = 100
    clear: Annotated[bool, opt("Forget them afterwards.")] = False


class DialogLog(Records[Dialog]):
    """Show the dialogs that the tab has raised, and their answers."""

    command = "dialogs"
    on_tab = True
    prints_text = True


class StorageEntry(Result):
    key: str
    value: str


class StorageList(Records[StorageEntry]):
    """List the page's localStorage."""

    command = "storage list"
    aliases = ("storage",)
    on_tab = True
    session: Session = False


class StorageGet(TabRequest[Value]):
    """Print one stored value."""

    command = "storage get"
    key: Annotated[str, arg("The key.")]
    session: Session = False


class StorageSet(TabRequest[Done]):
    """Store a value."""

    command = "storage set"
    writes = True
    key: Annotated[str, arg("The key.")]
    value: Annotated[str, arg("The value.")]
    session: Session = False


class StorageClear(TabRequest[Done]):
    """Remove every stored value."""

    command = "storage clear"
    writes = True
    session: Session = False
