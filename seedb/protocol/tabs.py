"""Commands about tabs."""

from typing import Annotated, ClassVar

from seedb.common.quoting import titled
from seedb.protocol.base import Done, Records, Request, Result, TabRequest, arg, opt

Address = Annotated[str, arg("A URL, a host such as example.com, or a local file.")]


class TabInfo(Result):
    tab: str
    url: str
    title: str
    browser: str
    owner: str
    current: bool
    active: bool

    def render(self) -> str:
        return f"{self.tab} {titled(self.title, self.url)}"


class Opened(TabInfo):
    notes: list[str] = []

    def render(self) -> str:
        return "\n".join([super().render(), *self.notes])


class TabList(Records[TabInfo]):
    """List the tabs of every connected browser, or of `--browser`."""

    command = "tab list"


class TabOpen(Request[Opened]):
    """Open a tab in the background, wait for its page, and make it current."""

    command = "tab open"
    aliases: ClassVar[tuple[str, ...]] = ("open",)
    url: Address = "about:blank"
    snap: Annotated[bool, opt("Add `snapshot -i` to the result.")] = False


class TabUse(Request[TabInfo]):
    """Make a tab this agent's current one."""

    command = "tab use"
    id: Annotated[str, arg("The tab, such as t5.", "TAB")]


class TabClose(Request[Done]):
    """Close tabs; with none named, the current one."""

    command = "tab close"
    writes = True
    ids: Annotated[list[str], arg("The tabs.", "TAB")] = []
    mine: Annotated[bool, opt("Close every tab that this agent owns.")] = False
    force: Annotated[bool, opt("Allow a tab of the user's or another agent's.")] = False


class TabActivate(Request[TabInfo]):
    """Bring a tab to the front, where the user sees it."""

    command = "tab activate"
    id: Annotated[str | None, arg("The tab. Default: the current one.", "TAB")] = None


class TabCurrent(TabRequest[TabInfo]):
    """Show this agent's current tab."""

    command = "tab current"
