"""A tab's keyboard and mouse. Events are queued at once, so a cancelled command leaves no key down."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions import keys
from seedb_daemon.interact.actions.keys import MODIFIER_BITS, Key
from seedb_daemon.interact.actions.mac_keys import editing_commands
from seedb_daemon.tabs.tab import Part, Tab

Sent = list[asyncio.Future[Json]]

_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}


class Point(NamedTuple):
    x: float
    y: float


class Keyboard(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.held: set[str] = set()

    @property
    def modifiers(self) -> int:
        return sum(bit for name, bit in MODIFIER_BITS.items() if name in self.held)

    @property
    def _is_mac(self) -> bool:
        return self.tab.browser.platform == "darwin"

    def down(self, *pressed: Key) -> Sent:
        return [self._event(key, down=True) for key in pressed]

    def up(self, *pressed: Key) -> Sent:
        return [self._event(key, down=False) for key in reversed(pressed)]

    def press(self, *pressed: Key) -> Sent:
        fresh = [key for key in pressed if keys.on_platform(key, self._is_mac).key not in self.held]
        return self.down(*fresh) + self.up(*fresh)

    def insert(self, text: str) -> Sent:
        """All at once. Then a key comes up, as on a phone, since older pages listen only for that."""
        send = self.tab.session.send
        return [
            send("Input.insertText", text=text),
            send("Input.dispatchKeyEvent", type="keyUp", key="Unidentified"),
        ]

    def _event(self, key: Key, down: bool) -> asyncio.Future[Json]:
        key = keys.on_platform(key, self._is_mac)
        if key.key in MODIFIER_BITS:
            (self.held.add if down else self.held.discard)(key.key)
        key = keys.with_shift(key) if "Shift" in self.held else key
        text = key.text if down and not self.held - {"Shift"} else ""
        return self.tab.session.send(
            "Input.dispatchKeyEvent",
            type="keyDown" if text else "rawKeyDown" if down else "keyUp",
            key=key.key,
            code=key.code,
            windowsVirtualKeyCode=key.number,
            text=text,
            unmodifiedText=text,
            modifiers=self.modifiers | (MODIFIER_BITS["Shift"] if key.shifted else 0),
            commands=editing_commands(key.code, self.held) if down and self._is_mac else [],
        )


class Mouse(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.at = Point(0, 0)
        self.held: set[str] = set()

    def move(self, to: Point) -> Sent:
        self.at = to
        return [self._event("mouseMoved", button=next(iter(self.held), "none"))]

    def down(self, button: str = "left", count: int = 1) -> Sent:
        self.held.add(button)
        return [self._event("mousePressed", button=button, clickCount=count, force=0.5)]

    def up(self, button: str = "left", count: int = 1) -> Sent:
        self.held.discard(button)
        return [self._event("mouseReleased", button=button, clickCount=count)]

    def click(self, button: str = "left", times: int = 1, holding: Sequence[Key] = ()) -> Sent:
        keyboard = self.tab.part(Keyboard)
        fresh = [key for key in holding if key.key not in keyboard.held]
        sent = keyboard.down(*fresh)
        for count in range(1, times + 1):
            sent += self.down(button, count) + self.up(button, count)
        return sent + keyboard.up(*fresh)

    def wheel(self, across: float, down: float) -> Sent:
        return [self._event("mouseWheel", deltaX=across, deltaY=down)]

    def _event(self, kind: str, **details: object) -> asyncio.Future[Json]:
        return self.tab.session.send(
            "Input.dispatchMouseEvent",
            type=kind,
            x=self.at.x,
            y=self.at.y,
            buttons=sum(_BUTTON_BITS[button] for button in self.held),
            modifiers=self.tab.part(Keyboard).modifiers,
            **details,
        )
