"""Commands about the extension, and about groups, windows, history and bookmarks."""

from typing import Annotated, ClassVar, Literal

from seedb.common.quoting import one_line, quoted, titled
from seedb.protocol.base import Done, Records, Request, Result, arg, opt
from seedb.protocol.tabs import TabOpen

Color = Literal["grey", "blue", "red", "yellow", "green", "pink", "purple", "cyan", "orange"]
_LARGEST_ID = 2**31 - 1

Tabs = Annotated[list[str], arg("The tabs.", "TAB", min_length=1)]
Title = Annotated[str | None, opt("The group's name.")]
Colored = Annotated[Color | None, opt("The group's colour.")]
Collapsed = Annotated[bool, opt("Fold the group up.")]
Words = Annotated[str, arg("Words that the title or address must have.")]


class ExtensionInstalled(Result):
    path: str
    connected: list[str]

    def render(self) -> str:
        if self.connected:
            return f"The extension is in {self.path}, and connected: {', '.join(self.connected)}"
        return "\n".join(
            [
                "The extension is ready. In Chrome, Edge, Brave or Vivaldi:",
                "  1. Open chrome://extensions",
                "  2. Turn on Developer mode",
                f"  3. Press Load unpacked, and choose {self.path}",
                "     The picker may hide that folder. Paste its path: on macOS, after Cmd+Shift+G.",
                "Then `seedb browser list` shows that browser.",
            ]
        )


class ExtensionInstall(Request[ExtensionInstalled]):
    """Copy and pair the extension, and say how to load it. Commands then use the browser that has it."""

    command = "extension install"
    writes = True


class ExtensionUninstall(Request[Done]):
    """Remove the extension's folder and pairing. Commands then launch a browser again."""

    command = "extension uninstall"
    writes = True


class ExtensionState(Result):
    installed: bool
    path: str
    # The browsers that have connected at some time, and those that are connected now.
    known: list[str]
    connected: list[str]


class ExtensionStatus(Request[ExtensionState]):
    """The extension's state, for the dashboard."""

    command = "extension status"
    internal = True


class Group(Result):
    id: int
    title: str
    color: str
    collapsed: bool
    window: int
    tabs: list[str]

    def render(self) -> str:
        facts = self.color + ", collapsed" * self.collapsed
        return f"group {self.id} {quoted(self.title)} ({facts}): {' '.join(self.tabs)}"


class GroupList(Records[Group]):
    """List the tab groups."""

    command = "group list"


class GroupCreate(Request[Group]):
    """Put tabs in a new group."""

    command = "group create"
    writes = True
    tabs: Tabs
    title: Title = None
    color: Colored = None
    collapsed: Collapsed = False


class GroupUpdate(Request[Group]):
    """Change a group's name, colour or folding."""

    command = "group update"
    writes = True
    id: Annotated[int, arg("The group, from `group list`.", ge=0, le=_LARGEST_ID)]
    title: Title = None
    color: Colored = None
    collapsed: Collapsed = False
    expanded: Annotated[bool, opt("Unfold the group.")] = False


class GroupUngroup(Request[Done]):
    """Take tabs out of their groups."""

    command = "group ungroup"
    writes = True
    tabs: Tabs


class Window(Result):
    id: int
    browser: str
    tabs: list[str]

    def render(self) -> str:
        return f"window {self.id}: {' '.join(self.tabs)}"


class WindowList(Records[Window]):
    """List the browser's windows with their tabs."""

    command = "window list"


class WindowOpen(TabOpen):
    """Like `open`, in a new window that does not take the focus."""

    command = "window open"
    aliases: ClassVar[tuple[str, ...]] = ()


class WindowClose(Request[Done]):
    """Close a window with all its tabs."""

    command = "window close"
    writes = True
    id: Annotated[int, arg("The window, from `window list`.")]
    force: Annotated[bool, opt("Allow tabs of the user's or another agent's.")] = False


class Visit(Result):
    url: str
    title: str
    visited: str
    visits: int

    def render(self) -> str:
        return f"{self.visited} {titled(self.title, self.url)}"


class History(Records[Visit]):
    """Search the browser's history, newest first."""

    command = "history"
    text: Words = ""
    limit: Annotated[int, opt("At most this many; 0 is all.", ge=0, lt=_LARGEST_ID)] = 50


class Bookmark(Result):
    url: str
    title: str
    folder: str

    def render(self) -> str:
        return f"{one_line(self.folder)}: {titled(self.title, self.url)}"


class Bookmarks(Records[Bookmark]):
    """Search the browser's bookmarks."""

    command = "bookmarks"
    text: Annotated[str, arg("Words that the title, address or folder must have.")] = ""
    limit: Annotated[int, opt("At most this many; 0 is all.", ge=0)] = 50
