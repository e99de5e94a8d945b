"""Sends text and keys to one field, behind a guard that keeps them out of every other."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.locate import retry
from seedb_daemon.interact.actions import keys
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls.field import allow_step, refuses_focus
from seedb_daemon.tabs.model.element import Element, PermanentError

_TRIES = 3


@dataclass
class Written:
    """What a field held before some input, and just after it."""

    old: str
    old_hidden: list[str]
    # None if the field has left the page.
    value: str | None
    # The page cancelled a character's key, to handle it itself.
    intercepted: bool


async def enter(
    element: Element,
    act: Act,
    write: Callable[[], Awaitable[object]],
    selection: str = "all",
    *,
    stops: Literal["", "submit", "key"] = "",
) -> Written:
    """Focus the field and call `write`. If something takes the focus meanwhile, start again.

    With `stops`, forms are not submitted meanwhile, or a key types nothing.
    """
    others = [world for world in act.worlds.values() if world is not element.world]

    async def focus() -> Json:
        guarding = [act.ask(world.call("guardInput", None)) for world in others]
        before, *_ = await asyncio.gather(element.call("beginEntry", selection, stops), *guarding)
        if not before:
            raise refuses_focus(element)
        return dict(before)

    allow_step(act)
    await act.begin(element)
    first: Json = {}
    for _ in range(_TRIES):
        try:
            before = await retry(act.call, act.tab, focus)
            first = first or before
            await write()
        finally:
            ending = asyncio.gather(
                act.ask(element.call("endEntry")), *(act.ask(one.call("releaseInput")) for one in others)
            )
            with contextlib.suppress(Error):
                await ending
        ended, *rest = ending.result()
        own = ended or {"value": None, "intercepted": False, "strayed": False}
        if own["value"] is None or not any(one and one["strayed"] for one in (own, *rest)):
            return Written(first["value"], first["hidden"], own["value"], own["intercepted"])
        await act.rest()
    state = (
        "is unchanged"
        if own and own["value"] == first["value"]
        else "has changed, but may not hold the value"
    )
    message = f"{element} keeps losing the focus, and {state}; keys for other fields were held back"
    raise PermanentError(Code.NOT_EDITABLE, message, "see what takes the focus: seedb snapshot -i")


async def press(act: Act, chord: str, times: int = 1) -> None:
    await act.send([event for _ in range(times) for event in act.keyboard.press(*keys.chord(chord))])


async def insert(act: Act, text: str, *, last_by_key: bool = False) -> None:
    """Replace the selection. A real last key reaches pages that listen for keys alone."""
    if not text:
        await press(act, "Delete")
    elif last_by_key and text[-1].isprintable():
        start = [act.tab.session.send("Input.insertText", text=text[:-1])] if text[:-1] else []
        await act.send(start + act.keyboard.press(keys.for_character(text[-1])))
    else:
        await act.send(act.keyboard.insert(text))


async def insert_after_probe(act: Act, text: str) -> None:
    """Insert the text while a key is down that types nothing. A mask that works by keys cancels that key."""
    key = keys.for_character(next(filter(str.isalnum, text), "a"))
    down, inserted = act.keyboard.down(key), act.tab.session.send("Input.insertText", text=text)
    await act.send([*down, inserted, *act.keyboard.up(key)])


async def type_keys(element: Element, act: Act, text: str) -> None:
    """One key a frame, since a mask may move the caret after each."""
    for character in text:
        await act.send(act.keyboard.press(keys.for_character(character)))
        await act.ask(element.world.call("nextFrame"))
