"""The command that makes a tab act as another device."""

from typing import Annotated, Literal

from seedb.protocol.base import Result, TabRequest, opt

ColorScheme = Literal["light", "dark"]


class Emulated(Result):
    """What a tab emulates."""

    device: str | None = None
    viewport: str | None = None
    color_scheme: ColorScheme | None = None
    offline: bool = False

    def render(self) -> str:
        parts = [self.device, self.viewport, self.color_scheme, "offline" * self.offline]
        return f"emulating {', '.join(filter(None, parts)) or 'nothing'}"


class Emulate(TabRequest[Emulated]):
    """Make this tab act as a phone, another size, dark or offline, from now on. The options add up."""

    command = "emulate"
    writes = True
    device: Annotated[str | None, opt("Such as 'iPhone 15', 'Pixel 8' or iPad.", metavar="NAME")] = None
    viewport: Annotated[str | None, opt("The size in CSS pixels, such as 1280x720.", metavar="WxH")] = None
    color_scheme: Annotated[ColorScheme | None, opt("What the page is told that the user prefers.")] = None
    offline: Annotated[bool, opt("Fail the page's requests.")] = False
    online: Annotated[bool, opt("End --offline.")] = False
    reset: Annotated[bool, opt("First end all that it emulates.")] = False
