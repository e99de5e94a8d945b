"""Takeover: the user's own mouse and keys reach a tab, while its agents wait."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator

from seedb.common.errors import Code, Error
from seedb.protocol import live
from seedb.protocol.actions import Dialog
from seedb.protocol.live import Control, PageDialog, TakeOver, TakeoverInput
from seedb.web.urls import web_address
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.call import Call, handles
from seedb_daemon.guard import pages
from seedb_daemon.guard.dashboards import Dashboards, own_dashboard
from seedb_daemon.guard.pauses import Pauses
from seedb_daemon.interact.actions.devices import Sent
from seedb_daemon.interact.actions.keys import MODIFIER_BITS
from seedb_daemon.interact.actions.mac_keys import editing_commands
from seedb_daemon.tabs.dialogs import Dialogs
from seedb_daemon.tabs.model.view import look
from seedb_daemon.tabs.tab import Part, Tab

# In the order of a DOM event's `button`, each with its bit in `buttons`.
_BUTTONS = {"left": 1, "middle": 4, "right": 2, "back": 8, "forward": 16}
_MOUSE_EVENTS = {"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased"}
# A busy page answers late, and must not hold up the input that would leave it.
_ANSWER_SECONDS = 1
# An action that is under way gets this long to end.
_ACTION_SECONDS = 2
# Control ends this soon after the page is locked again.
_RECHECK_SECONDS = 0.5


@handles(TakeOver)
async def take_over(request: TakeOver, call: Call) -> AsyncIterator[Control]:
    tab = _users_tab(request.id, call)
    await tab.attach(tab.settings)
    dialogs = tab.part(Dialogs)
    with call.daemon.service(Pauses).taking_over(tab):
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_ACTION_SECONDS), tab.turn:
                    pass
            while True:
                shown = dialogs.open
                asks = PageDialog(shown.type, shown.message, dialogs.default_text) if shown else None
                yield Control(dialog=asks)
                while dialogs.open is shown:
                    await tab.until(functools.partial(_has_changed, dialogs, shown), _RECHECK_SECONDS)
                    _refuse_all_but_user(call)
        finally:
            for one in call.daemon.tabs.all.values():
                if one.is_taken_over and one.sessions and (one is tab or not one.taken):
                    one.part(UsersInput).let_go()


@handles(TakeoverInput)
async def send_input(request: TakeoverInput, call: Call) -> None:
    tab = _users_tab(request.id, call)
    if not tab.is_taken_over:
        raise Error(Code.USAGE, f"{tab.id} is not taken over", "take it over first")
    await tab.attach(tab.settings)
    sent = [reply for one in request.inputs for reply in await tab.part(UsersInput).send(one)]
    tab.wake()
    taken = asyncio.gather(*sent, return_exceptions=True)
    taken.add_done_callback(lambda _: tab.wake())
    # The input may well close its tab, as the last click in a login's popup does.
    with contextlib.suppress(Error):
        await tab.until(lambda: taken.done() or tab.part(Dialogs).open, _ANSWER_SECONDS)


def _has_changed(dialogs: Dialogs, shown: Dialog | None) -> bool:
    return dialogs.open is not shown


def _refuse_all_but_user(call: Call) -> None:
    if not call.is_by_user():
        raise Error(Code.DENIED, "only the user can take over a tab", "unlock this page first")


def _users_tab(id: str, call: Call) -> Tab:
    _refuse_all_but_user(call)
    tab = call.daemon.tabs.get(id)
    if call.daemon.service(Dashboards).includes(pages.address_of(tab)):
        raise own_dashboard()
    return tab


class UsersInput(Part):
    """Sends the user's input as their own keyboard made it, and knows what is still held down."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._keys: dict[str, live.KeyInput] = {}
        self._buttons: dict[int, live.MouseInput] = {}
        # The reply to the last text that was typed, until the page has been looked at.
        self._typing: Sent = []

    def needs_session(self) -> bool:
        return self.tab.is_taken_over

    async def send(self, input: live.Input) -> Sent:
        key = input.key if isinstance(input, live.KeyInput) and input.action == "down" else ""
        if key == "Enter" or (isinstance(input, live.MouseInput) and input.action == "down"):
            await self._learn_secrets()
        sent = await self._dispatch(input)
        if len(key) == 1 or isinstance(input, live.TextInput):
            self._typing = sent
        return sent

    async def _dispatch(self, input: live.Input) -> Sent:
        send = self.tab.session.send
        match input:
            case live.MouseInput():
                return [self._mouse(input)]
            case live.KeyInput():
                return [self._key(input)]
            case live.WheelInput():
                turn = {"deltaX": input.dx, "deltaY": input.dy, "modifiers": self._bits(input.modifiers)}
                return [send("Input.dispatchMouseEvent", type="mouseWheel", x=input.x, y=input.y, **turn)]
            case live.TextInput():
                return [send("Input.insertText", text=input.text)]
            case live.DialogAnswer():
                self.tab.part(Dialogs).answer_open(input.accept, input.text)
                return []
            case live.NavigationInput():
                return await self._navigate(input.to)

    def let_go(self) -> None:
        """Leave the page as an agent expects it: with no dialog, and no key or button down."""
        self.tab.part(Dialogs).answer_open(False)
        for key in list(self._keys.values()):
            self._key(live.KeyInput("up", key.key, key.code, key.key_code))
        for press in list(self._buttons.values()):
            self._mouse(live.MouseInput("up", press.x, press.y, press.button))

    async def _learn_secrets(self) -> None:
        """A look at the page makes its passwords known, so that the request that sends one is masked."""
        typing, self._typing = self._typing, []
        if typing and not self.tab.part(Dialogs).open:
            with contextlib.suppress(Error, TimeoutError):
                async with asyncio.timeout(_ANSWER_SECONDS):
                    await asyncio.wait(typing)
                    await look(self.tab)

    def _mouse(self, input: live.MouseInput) -> asyncio.Future[Json]:
        button = list(_BUTTONS)[input.button]
        if input.action == "down":
            self._buttons[input.button] = input
        elif input.action == "up":
            self._buttons.pop(input.button, None)
        else:
            button = next((name for name, bit in _BUTTONS.items() if input.buttons & bit), "none")
        return self.tab.session.send(
            "Input.dispatchMouseEvent",
            type=_MOUSE_EVENTS[input.action],
            x=input.x,
            y=input.y,
            button=button,
            buttons=input.buttons,
            clickCount=0 if input.action == "move" else input.clicks or 1,
            modifiers=self._bits(input.modifiers),
        )

    def _key(self, input: live.KeyInput) -> asyncio.Future[Json]:
        held, is_down = self._held(input.modifiers), input.action == "down"
        if is_down:
            self._keys[input.code or input.key] = input
        else:
            self._keys.pop(input.code or input.key, None)
        text = "\r" if input.key == "Enter" else input.key if len(input.key) == 1 else ""
        # Windows reports AltGr, which types, as Control and Alt.
        if text and held >= {"Control", "Alt"} and not (text.isascii() and text.isalnum()):
            held -= {"Control", "Alt"}
        text = text if is_down and not held & {"Control", "Meta"} else ""
        return self.tab.session.send(
            "Input.dispatchKeyEvent",
            type="keyDown" if text else "rawKeyDown" if is_down else "keyUp",
            key=input.key,
            code=input.code,
            windowsVirtualKeyCode=input.key_code,
            text=text,
            unmodifiedText=text,
            modifiers=sum(MODIFIER_BITS[name] for name in held),
            commands=editing_commands(input.code, held) if is_down and self._is_mac else [],
        )

    async def _navigate(self, to: str) -> Sent:
        send = self.tab.session.send
        if to == "reload":
            return [send("Page.reload")]
        if to not in ("back", "forward"):
            return [send("Page.navigate", url=web_address(to))]
        history = await send("Page.getNavigationHistory")
        index = history["currentIndex"] + (1 if to == "forward" else -1)
        entries = history["entries"][index : index + 1] if index >= 0 else []
        return [send("Page.navigateToHistoryEntry", entryId=entry["id"]) for entry in entries]

    @property
    def _is_mac(self) -> bool:
        return self.tab.browser.platform == "darwin"

    def _held(self, modifiers: list[live.Modifier]) -> set[str]:
        """A Mac's Command key is Control in a browser on another system."""
        return {"Control" if name == "Meta" and not self._is_mac else name for name in modifiers}

    def _bits(self, modifiers: list[live.Modifier]) -> int:
        return sum(MODIFIER_BITS[name] for name in self._held(modifiers))
