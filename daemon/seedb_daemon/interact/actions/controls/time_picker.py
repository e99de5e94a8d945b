"""The parts of a popup that set a time: lists of hours and minutes, one list of times, boxes or buttons."""

import datetime

from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import segments, times
from seedb_daemon.interact.actions.controls.entry import enter, insert
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.parts import click_part
from seedb_daemon.tabs.model.element import Element

_MOST_STEPS = 61


async def pick_time(field: Field, time: datetime.time, act: Act) -> Element | None:
    """Click in each list of the open popup, and give the last option. None if the lists lack that time."""
    picked = None
    for column, label in enumerate(times.labels(time, await field.ask(act, "timeColumns") or [])):
        # Each choice may draw the lists anew.
        await act.look()
        if not (option := await field.ask(act, "timeOption", column, label)):
            break
        picked = field.element.sibling(option)
        await click_part(picked, act)
    return picked


async def set_time_beside_calendar(field: Field, time: datetime.time, act: Act) -> None:
    """Does nothing if the popup has no known way to set it. The field is read afterwards in any case."""
    await act.look()
    if await pick_time(field, time, act) or not (found := await field.ask(act, "timeControls")):
        return
    if options := [one for one in found["options"] if times.parse(one["label"]) == time]:
        await click_part(field.element.sibling(options[0]["element"]), act)
    elif found["box"]:
        await _set_box(await Field.of(field.element.sibling(found["box"]), f"{time:%H:%M}"), time, act)
    elif not await step_to_time(field, time, act) and len(found["options"]) == 1:
        # The popup shows its time on a button that brings up the lists.
        await click_part(field.element.sibling(found["options"][0]["element"]), act)
        await pick_time(field, time, act)


async def step_to_time(field: Field, time: datetime.time, act: Act) -> Element | None:
    """Press the buttons that add a minute and an hour. Gives the last, if the field then shows the time."""
    found, button, shown = await field.ask(act, "timeControls"), None, None
    for facts, unit in zip(found["steppers"] if found else [], ("minute", "hour"), strict=False):
        button, seen = field.element.sibling(facts), []
        if unit == "minute":
            # Until a press, the field may show text that was only typed.
            await click_part(button, act)
        # It ends once a press brings no new time.
        while (shown := await _time_shown(field, act)) not in seen:
            if shown and getattr(shown, unit) == getattr(time, unit):
                break
            seen.append(shown)
            if len(seen) <= _MOST_STEPS:
                await click_part(button, act)
    return button if shown == time else None


async def _time_shown(field: Field, act: Act) -> datetime.time | None:
    return next(iter(times.within(await field.ask(act, "dateShown", 1) or "")), None)


async def _set_box(box: Field, time: datetime.time, act: Act) -> None:
    element = box.element
    if box.kind == "segments":
        await segments.type_parts(box, None, time, act)
    elif box.kind == "picker":
        await act.begin(element)
        await act.send([element.world.send("setValue", element.id, box.value, True)])
    elif text := times.replaced(await element.call("readField"), time):
        await enter(element, act, lambda: insert(act, text, last_by_key=True))
    await act.ask(element.world.call("leaveField", None))
    await act.rest()


async def respell_time(field: Field, act: Act, samples: list[str]) -> None:
    """A box for times may keep one in another spelling as mere text, so the value gets the box's own."""
    if not (time := times.parse(field.value)):
        return
    like = [times.replaced(sample, time) for sample in samples if times.parse(sample)]
    text = next(iter(like), None) or times.spelled(await field.element.call("dateHints"), time)
    if text and text != field.value and times.parse(text) == time:
        field.value = text
        field.reformatted(act, text)
