"""The private requests that the dashboard sends: live pictures, takeover and the user's rights."""

import os
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from seedb.common import limits
from seedb.protocol.base import Records, Request, Result, arg
from seedb.protocol.watching import Box

TabId = Annotated[str, arg("The tab.", "TAB")]
Modifier = Literal["Alt", "Control", "Meta", "Shift"]
Pixels = Annotated[float, Meta(ge=-1e6, le=1e6)]


class Serving(Result):
    port: int


class DashboardServing(Records[Serving]):
    """Say that a dashboard listens on this port. While the call lasts, seedb drives no tab that shows it."""

    command = "live serving"
    internal = True
    watches = True
    default_timeout = 0
    port: Annotated[int, Meta(ge=1, le=65535)]
    # False for a page that has no live view, which `login` cannot point to.
    takes_over: bool = True
    # The next daemon goes on refusing the port while this process lives.
    pid: Annotated[int, Meta(ge=1, lt=2**31)] = field(default_factory=os.getpid)


class Rights(Result):
    # What the page shows, and the user gives to `seedb unlock`.
    code: str
    # For `Caller.user_token`. It is worth nothing until `unlocked`.
    token: str
    unlocked: bool


class RightsAsk(Records[Rights]):
    """Ask for the user's rights. A second record comes when they are given. They end with the call."""

    command = "live rights"
    internal = True
    watches = True
    default_timeout = 0


class LiveTab(Result):
    tab: str
    url: str
    title: str
    browser: str
    owner: str
    # Its owner, unless that is the user or seedb, and every agent whose current tab it is.
    agents: list[str]
    opener: str | None
    paused: bool
    taken_over: bool
    # `login` waits until the user has taken it over and handed it back.
    wants_login: bool


class LiveTabs(Records[LiveTab]):
    """List the tabs that agents own or use."""

    command = "live tabs"
    internal = True
    watches = True


class Picture(Result):
    jpeg: bytes
    # The viewport that it shows, in CSS pixels.
    width: float
    height: float
    boxes: list[Box] = []
    # In place of a picture, for as long as there can be none: why not. `jpeg` is then empty.
    withheld: str | None = None


class LivePictures(Records[Picture]):
    """Stream a tab's picture: one at once, then one whenever it changes. A slow reader gets the latest."""

    command = "live pictures"
    internal = True
    watches = True
    default_timeout = 0
    id: TabId
    # The longer side in pixels, unless another viewer of the tab asks for more.
    size: Annotated[int, Meta(ge=64, le=limits.LIVE_PIXELS)] = 1600
    per_second: Annotated[float, Meta(ge=0.1, le=60)] = 30


class ApprovalPicture(Request[Picture]):
    """The page that an approval is about, with the boxes of its targets."""

    command = "live approval"
    internal = True
    watches = True
    id: str


class PageDialog(Struct):
    type: str
    message: str
    default: str = ""


class Control(Result):
    # The dialog that the page waits on. Answer it with `DialogAnswer`.
    dialog: PageDialog | None = None


class TakeOver(Records[Control]):
    """Give the user control of a tab and its popups. Its agents are paused until the call ends."""

    command = "live takeover"
    internal = True
    watches = True
    default_timeout = 0
    id: TabId


class MouseInput(Struct, tag="mouse"):
    action: Literal["move", "down", "up"]
    x: Pixels
    y: Pixels
    # As in a DOM `MouseEvent`: `button`, `buttons` and `detail`.
    button: Annotated[int, Meta(ge=0, le=4)] = 0
    buttons: Annotated[int, Meta(ge=0, le=31)] = 0
    clicks: Annotated[int, Meta(ge=0, le=100)] = 1
    modifiers: list[Modifier] = []


class WheelInput(Struct, tag="wheel"):
    x: Pixels
    y: Pixels
    dx: Pixels = 0
    dy: Pixels = 0
    modifiers: list[Modifier] = []


class KeyInput(Struct, tag="key"):
    action: Literal["down", "up"]
    # As in a DOM `KeyboardEvent`: `key`, `code` and `keyCode`.
    key: Annotated[str, Meta(max_length=40)]
    code: Annotated[str, Meta(max_length=40)] = ""
    key_code: Annotated[int, Meta(ge=0, le=255)] = 0
    modifiers: list[Modifier] = []


class TextInput(Struct, tag="text"):
    """What was pasted, or composed in an input method."""

    text: Annotated[str, Meta(max_length=limits.TAKEOVER_TEXT_CHARACTERS)]


class NavigationInput(Struct, tag="navigate"):
    # `back`, `forward`, `reload`, or a web address.
    to: Annotated[str, Meta(max_length=limits.ADDRESS_CHARACTERS)]


class DialogAnswer(Struct, tag="dialog"):
    accept: bool
    text: str = ""


Input = MouseInput | WheelInput | KeyInput | TextInput | NavigationInput | DialogAnswer


class TakeoverInput(Request[None]):
    """Send the user's input, in order, to a tab that they have taken over."""

    command = "live input"
    internal = True
    watches = True
    id: TabId
    inputs: Annotated[list[Input], Meta(max_length=limits.TAKEOVER_INPUTS)]
