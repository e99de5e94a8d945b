"""A typed method for each action. docs/commands.md describes what each does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from os import PathLike
from typing import Literal, TypedDict, TypeVar, Unpack

from msgspec.structs import replace

from seedb.protocol import actions
from seedb.protocol.actions import Changes
from seedb.protocol.base import Request

T = TypeVar("T")
Button = Literal["left", "right", "middle"]


class ActionOptions(TypedDict, total=False):
    """The options of every action."""

    snap: bool
    dialog: Literal["accept", "dismiss"]
    dialog_text: str
    # A repeat with this key gives the first result, and does not act again.
    once: str


class PageActions(ABC):
    @abstractmethod
    async def send(self, request: Request[T], timeout: float | None = None, once: str | None = None) -> T: ...

    async def _act(self, action: actions.Action, how: ActionOptions) -> Changes:
        fields = {name: value for name, value in how.items() if name != "once"}
        return await self.send(replace(action, **fields), once=how.get("once"))

    async def back(self, **how: Unpack[ActionOptions]) -> Changes:
        """Go back one page."""
        return await self._act(actions.Back(), how)

    async def forward(self, **how: Unpack[ActionOptions]) -> Changes:
        """Go forward one page."""
        return await self._act(actions.Forward(), how)

    async def reload(self, *, force: bool = False, **how: Unpack[ActionOptions]) -> Changes:
        """Load the page again; with `force`, even if that sends a form again."""
        return await self._act(actions.Reload(force=force), how)

    async def click(
        self,
        target: str,
        *,
        double: bool = False,
        right: bool = False,
        middle: bool = False,
        modifiers: str = "",
        download: bool = False,
        save: str | None = None,
        **how: Unpack[ActionOptions],
    ) -> Changes:
        """Click an element."""
        click = actions.Click(
            target=target,
            double=double,
            right=right,
            middle=middle,
            modifiers=modifiers,
            download=download,
            save=save,
        )
        return await self._act(click, how)

    async def fill(
        self,
        target: str | Mapping[str, str | float | bool],
        value: str | float | bool | None = None,
        *,
        submit: bool = False,
        secret: str | Mapping[str, str] | None = None,
        **how: Unpack[ActionOptions],
    ) -> Changes:
        """Set a field, or several given as `{target: value}`, and read each back.

        `secret` names a secret of the vault to fill in place of `value`, or is `{target: name}`.
        """
        if isinstance(secret, str):
            if not isinstance(target, str) or value is not None:
                raise TypeError("with several fields, give secret={target: name}")
            secret = {target: secret}
            target = {}
        secrets = [f"{place}={name}" for place, name in (secret or {}).items()]
        pairs = [(target, value)] if isinstance(target, str) else list(target.items())
        if any(given is None for _, given in pairs):
            raise TypeError("fill needs a value")
        fields = [
            (name, str(given).lower() if isinstance(given, bool) else str(given)) for name, given in pairs
        ]
        return await self._act(actions.Fill(fields=fields, submit=submit, secret=secrets), how)

    async def type(
        self, text: str, *, into: str | None = None, submit: bool = False, **how: Unpack[ActionOptions]
    ) -> Changes:
        """Type text key by key, adding to what is there."""
        return await self._act(actions.Type(text=text, into=into, submit=submit), how)

    async def highlight(
        self, text: str, *, within: str | None = None, **how: Unpack[ActionOptions]
    ) -> Changes:
        """Select a phrase, for `type`, `paste` or `press` to act on."""
        return await self._act(actions.Highlight(text=text, within=within), how)

    async def paste(
        self, text: str, *, into: str | None = None, html: bool = False, **how: Unpack[ActionOptions]
    ) -> Changes:
        """Paste text at the selection, without using the clipboard."""
        return await self._act(actions.Paste(text=text, into=into, html=html), how)

    async def press(self, key: str, *then: str, **how: Unpack[ActionOptions]) -> Changes:
        """Press keys or chords, in order."""
        return await self._act(actions.Press(key=key, then=list(then)), how)

    async def key_down(self, key: str, **how: Unpack[ActionOptions]) -> Changes:
        """Hold a key down."""
        return await self._act(actions.KeyDown(key=key), how)

    async def key_up(self, key: str, **how: Unpack[ActionOptions]) -> Changes:
        """Let a held key go."""
        return await self._act(actions.KeyUp(key=key), how)

    async def select(self, target: str, *options: str, **how: Unpack[ActionOptions]) -> Changes:
        """Choose options, by label and else by value."""
        return await self._act(actions.Select(target=target, options=list(options)), how)

    async def check(self, target: str, **how: Unpack[ActionOptions]) -> Changes:
        """Turn a checkbox, radio button or switch on."""
        return await self._act(actions.Check(target=target), how)

    async def uncheck(self, target: str, **how: Unpack[ActionOptions]) -> Changes:
        """Turn a checkbox or switch off."""
        return await self._act(actions.Uncheck(target=target), how)

    async def hover(self, target: str, **how: Unpack[ActionOptions]) -> Changes:
        """Move the pointer over an element."""
        return await self._act(actions.Hover(target=target), how)

    async def focus(self, target: str, **how: Unpack[ActionOptions]) -> Changes:
        """Give an element the keyboard focus."""
        return await self._act(actions.Focus(target=target), how)

    async def scroll(
        self,
        to: str = "down",
        *,
        px: int | None = None,
        within: str | None = None,
        **how: Unpack[ActionOptions],
    ) -> Changes:
        """Scroll up, down, left, right, to the top or bottom, or to a target."""
        return await self._act(actions.Scroll(to=to, px=px, within=within), how)

    async def upload(self, target: str, *files: str | PathLike[str], **how: Unpack[ActionOptions]) -> Changes:
        """Give files or a folder to a file field, a chooser or a drop zone."""
        return await self._act(actions.Upload(target=target, files=list(map(str, files))), how)

    async def drag(
        self, source: str, to: str, *, before: bool = False, after: bool = False, **how: Unpack[ActionOptions]
    ) -> Changes:
        """Drag one element onto another, or to right before or after it in a list."""
        return await self._act(actions.Drag(source=source, to=to, before=before, after=after), how)

    async def mouse_click(
        self,
        x: float,
        y: float,
        *,
        button: Button = "left",
        double: bool = False,
        **how: Unpack[ActionOptions],
    ) -> Changes:
        """Click at a point."""
        return await self._act(actions.MouseClick(x=x, y=y, button=button, double=double), how)

    async def mouse_move(self, x: float, y: float, **how: Unpack[ActionOptions]) -> Changes:
        """Move the pointer to a point."""
        return await self._act(actions.MouseMove(x=x, y=y), how)

    async def mouse_down(
        self,
        x: float | None = None,
        y: float | None = None,
        *,
        button: Button = "left",
        **how: Unpack[ActionOptions],
    ) -> Changes:
        """Hold a button down."""
        return await self._act(actions.MouseDown(x=x, y=y, button=button), how)

    async def mouse_up(
        self,
        x: float | None = None,
        y: float | None = None,
        *,
        button: Button = "left",
        **how: Unpack[ActionOptions],
    ) -> Changes:
        """Let a held button go."""
        return await self._act(actions.MouseUp(x=x, y=y, button=button), how)

    async def mouse_wheel(self, x: float, y: float, *deltas: float, **how: Unpack[ActionOptions]) -> Changes:
        """Turn the wheel at a point, by `dy` or by `dx, dy`."""
        return await self._act(actions.MouseWheel(x=x, y=y, deltas=list(deltas)), how)

    async def mouse_drag(
        self, x: float, y: float, to_x: float, to_y: float, **how: Unpack[ActionOptions]
    ) -> Changes:
        """Drag from one point to another."""
        return await self._act(actions.MouseDrag(x=x, y=y, to_x=to_x, to_y=to_y), how)

    async def wait(
        self,
        *,
        text: str | None = None,
        target: str | None = None,
        gone: str | None = None,
        url: str | None = None,
        js: str | None = None,
        load: bool = False,
        ms: int | None = None,
        timeout: float | None = None,
    ) -> None:
        """Wait until every given condition holds; `timeout` is in seconds."""
        await self.send(
            actions.Wait(text=text, target=target, gone=gone, url=url, js=js, load=load, ms=ms), timeout
        )
