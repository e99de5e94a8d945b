"""The parts of a popup that set a time: lists of hours and minutes, one list of times, boxes or buttons."""

import datetime

from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import segments, times
from seedb_daemon.interact.actions.controls.entry import enter, insert
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.parts import click_part, set_options, wait_out_slide
from seedb_daemon.tabs.model.element import Element


async def pick_time(field: Field, time: datetime.time, act: Act, *, opens: bool = True) -> Element | None:
    """Set it in the open popup, and give the part that was used last. None if it has no known way to."""
    if picked := await _pick_in_columns(field, time, act):
        return picked
    await act.look()
    if not (found := await field.ask(act, "timeControls")):
        return None
    if options := [one for one in found["options"] if times.parse(one["label"]) == time]:
        await click_part(picked := field.element.sibling(options[0]["element"]), act)
    elif len(found["selects"]) > 1:
        picked = await _choose_in_selects([*map(field.element.sibling, found["selects"])], time, act)
    elif found["box"]:
        await _set_box(
            await Field.of(picked := field.element.sibling(found["box"]), f"{time:%H:%M}"), time, act
        )
    elif found["hour"] and found["minute"]:
        picked = await _step_to(field, time, act)
    elif found["opener"] and opens:
        await click_part(field.element.sibling(found["opener"]), act)
        picked = await pick_time(field, time, act, opens=False)
    return picked


async def _pick_in_columns(field: Field, time: datetime.time, act: Act) -> Element | None:
    picked = None
    for column, label in enumerate(times.labels(time, await field.ask(act, "timeColumns") or [])):
        # Each choice may draw the lists anew.
        await act.look()
        if not (option := await field.ask(act, "timeOption", column, label)):
            break
        picked = field.element.sibling(option)
        await click_part(picked, act)
    return picked


async def _choose_in_selects(selects: list[Element], time: datetime.time, act: Act) -> Element | None:
    lists = [(await select.call("optionsOf"))["options"] for select in selects]
    columns = [{one["label"]: n for n, one in enumerate(options) if not one["disabled"]} for options in lists]
    labels = times.labels(time, [list(column) for column in columns]) if all(columns) else []
    for select, column, label in zip(selects, columns, labels, strict=False):
        await set_options(select, [column[label]], act)
        await act.rest()
    return selects[-1] if labels else None


async def _step_to(field: Field, time: datetime.time, act: Act) -> Element | None:
    """Minutes come first, since they may carry over."""
    button = None
    for unit, wanted, turn in (("minute", time.minute, 60), ("hour", time.hour, 24)):
        if not (before := await _controls_once_still(field, act)) or not before[unit]:
            return None
        # One press shows the size of a step, and makes a picker that is still empty hold a time.
        await click_part(button := field.element.sibling(before[unit]["element"]), act)
        if not (now := await _controls_once_still(field, act)) or not now[unit]:
            return None
        turn = 12 if unit == "hour" and now["half"] else turn
        step = (now[unit]["value"] - before[unit]["value"]) % turn
        for _ in range((wanted - now[unit]["value"]) % turn // step if step else 0):
            await click_part(button, act, rests=False)
    half = ((await _controls_once_still(field, act)) or {}).get("half")
    if half and half["label"] != ("am", "pm")[time.hour >= 12]:
        await click_part(field.element.sibling(half["element"]), act)
    return button


async def _controls_once_still(field: Field, act: Act) -> Json | None:
    await wait_out_slide(field, act)
    found: Json | None = await field.ask(act, "timeControls")
    return found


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
    text = next(iter(like), None) or await hinted_time(field)
    if text and text != field.value and times.parse(text) == time:
        field.value = text
        field.reformatted(act, text)


async def hinted_time(field: Field) -> str | None:
    """The value as the field's hint spells a time. None if the value is no time, or there is no hint."""
    time = times.parse(field.value)
    return times.spelled(await field.element.call("dateHints"), time) if time else None
