"""Values that are spread over several small fields: the boxes of a code, and the parts of a date."""

import datetime
import functools
import re

from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import verdict
from seedb_daemon.interact.actions.controls.entry import enter, type_keys
from seedb_daemon.interact.actions.controls.field import Field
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


async def fill_date_segments(field: Field, day: datetime.date, act: Act) -> None:
    """The year comes first and the day last, since they decide how many days the month has."""
    wanted = [f"{day.year:04}", f"{day.month:02}", f"{day.day:02}"]
    for part, digits in zip(field.parts, wanted, strict=True):
        await _type_into(part, digits, act)
    await act.ask(field.element.world.call("leaveField", None))

    async def check() -> None:
        held = [await act.ask(unless_gone(part.call("segmentValue"))) for part in field.parts]
        if None in held:
            field.unverified(act, "left the page once the date was typed")
        elif [str(one).lstrip("0") for one in held] != [one.lstrip("0") for one in wanted]:
            raise field.refused(f"its year, month and day are {held}", "give a date that the page allows")

    act.checks.append(check)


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
