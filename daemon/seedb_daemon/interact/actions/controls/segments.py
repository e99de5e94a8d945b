"""Values that are spread over several small fields: the boxes of a code, and the parts of a date or time."""

import datetime
import functools
import re

from seedb.common.errors import Code, Error
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import times, verdict
from seedb_daemon.interact.actions.controls.entry import enter, type_keys
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.parts import click_part, set_options
from seedb_daemon.interact.actions.controls.when import When
from seedb_daemon.tabs.model.element import Element, unless_gone


async def fill_boxes(field: Field, act: Act) -> None:
    """Each box is focused and typed in, so it does not matter when the page moves the focus on."""
    code = rest = re.sub(r"[\W_]", "", field.value)
    for box in field.parts:
        room = await box.call("boxRoom")
        piece, rest = rest[:room], rest[room:]
        if piece:
            await _type_into(box, piece, act)

    async def check() -> None:
        held = [await act.ask(unless_gone(box.call("readField"))) for box in field.parts]
        if None in held:
            field.unverified(act, "left the page once the code was typed")
        elif verdict.content(joined := "".join(map(str, held))) != verdict.content(code):
            if set(joined) <= set("•●*") and len(joined) == len(code):
                return field.unverified(act, "hides the characters that it holds")
            raise field.refused(f"its boxes hold {field.quote(joined)}", "see why: seedb snapshot --diff")
        return None

    act.checks.append(check)


async def fill_date_segments(field: Field, act: Act) -> None:
    when = When.of(field.value)
    typed = await type_parts(field, when, when.time if when else times.parse(field.value), act)
    await act.ask(field.element.world.call("leaveField", None))

    async def check() -> None:
        held = [await act.ask(unless_gone(part.call("segmentValue"))) for part, _ in typed]
        if None in held:
            field.unverified(act, "left the page once the date was typed")
        elif any(_unpadded(str(one)) != _unpadded(text) for one, (_, text) in zip(held, typed, strict=True)):
            raise field.refused(f"its parts hold {held}", "give a date or time that the page allows")

    act.checks.append(check)


def _unpadded(text: str) -> str:
    return verdict.content(text).lstrip("0")


def _texts_of_parts(field: Field, when: When | None, time: datetime.time | None) -> list[tuple[Element, str]]:
    """Raises if it lacks a part. The day comes after year and month, which decide how many days there are."""
    named = [(one["name"], field.element.sibling(one["element"])) for one in field.segments]
    wanted: list[tuple[str, str]] = []
    for day in when.days if when else []:
        wanted += [("year", f"{day.year:04}"), ("month", f"{day.month:02}")]
        wanted += [("day", f"{day.day:02}")] * bool(when and not when.is_month)
    if time:
        has = {name for name, _ in named}
        wanted += [("hour", time.strftime("%I" if "half" in has else "%H")), ("minute", f"{time:%M}")]
        wanted += [("second", f"{time:%S}")] * bool(time.second or "second" in has)
        wanted += [("half", ("AM", "PM")[time.hour >= 12])] * ("half" in has)
    texts = []
    for name, text in wanted:
        if (index := next((n for n, one in enumerate(named) if one[0] == name), None)) is None:
            message = f"{field} cannot hold {field.value[:80]!r}: it has no part for that {name}"
            raise Error(Code.BAD_VALUE, message, "give only what it has parts for")
        texts.append((named.pop(index)[1], text))
    return texts


async def type_parts(
    field: Field, when: When | None, time: datetime.time | None, act: Act
) -> list[tuple[Element, str]]:
    texts = _texts_of_parts(field, when, time)
    for part, text in texts:
        await (_type_into if text.isdigit() else _set_half)(part, text, act)
    return texts


async def _set_half(part: Element, half: str, act: Act) -> None:
    """AM or PM is chosen in a list, or typed by its first letter, or toggled by a click."""
    act.verified(part)
    if native := await part.call("optionsOf"):
        if spelled := [
            n for n, one in enumerate(native["options"]) if _unpadded(one["label"]) == half.lower()
        ]:
            await set_options(part, spelled[:1], act)
        return
    if _unpadded(await part.call("segmentValue")) != half.lower():
        await _type_into(part, half[0], act)
    if _unpadded(await part.call("segmentValue")) != half.lower():
        await click_part(part, act)


async def fill_segment(field: Field, act: Act) -> None:
    """One part of a date or time."""
    await _type_into(field.element, field.value, act)

    async def check() -> None:
        readings = [await field.ask(act, function) for function in ("segmentValue", "readField")]
        if all(one is not None and verdict.judge(field.value, one) == "lost" for one in readings):
            raise field.refused(f"it holds {field.quote(readings[1])}")

    act.checks.append(check)


async def _type_into(part: Element, text: str, act: Act) -> None:
    act.verified(part)
    await enter(part, act, functools.partial(type_keys, part, act, text))
    await act.rest()
