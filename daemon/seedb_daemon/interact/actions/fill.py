"""`fill`: set a field, then read it back."""

import contextlib
import functools
import re
from collections.abc import Awaitable, Callable

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Fill, fill_pairs
from seedb_daemon.core.locate import found_again
from seedb_daemon.interact.actions import keys, select, transfer
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.check import set_checked
from seedb_daemon.interact.actions.fields import Field, take_focus
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.interact.actions.readback import judge
from seedb_daemon.interact.actions.submit import submit, watch_form
from seedb_daemon.tabs.model import locators
from seedb_daemon.tabs.model.element import Element, PermanentError, resolve, unless_gone

_SWITCH_WORDS = {
    **dict.fromkeys(["true", "on", "yes", "1", "checked"], True),
    **dict.fromkeys(["false", "off", "no", "0", "unchecked"], False),
}
# With a year of at least two digits at one end, which a version such as 2.4.0 lacks.
_DATE = re.compile(r"\d{2,4}[-/.年]\d\d?[-/.月]\d|\d[-/.]\d\d?[-/.]\d\d")
_SLIDER_STEPS = 1000
# Chrome's time to insert a text grows with the square of its lines, so a longer one is set by script.
_INSERTED_LINES = 500


@action(Fill)
async def fill(request: Fill, act: Act) -> str:
    pairs = request.fields or fill_pairs(request.words)
    for target, value in pairs:
        locators.parse(target)
        if len(value) > limits.FILL_BYTES:
            raise Error(
                Code.TOO_LARGE, f"a value is at most {limits.FILL_BYTES // limits.MIB} MiB", "upload it"
            )
    if len(pairs) > 1:
        await _refuse_bad_values(pairs, act)
    filled: list[Field] = []
    submitted = False
    try:
        for target, value in pairs:
            filled.append(await _fill_one(target, value, act, submits=request.submit))
        if request.submit:
            await act.rest()
            while act.checks:
                await act.checks.pop(0)()
            submitted = await submit(filled[-1].element, act)
    except Error as error:
        if filled and len(pairs) > 1:
            error.message += (
                f"\n{', '.join(target for target, _ in pairs[: len(filled)])}: filled before that"
            )
        raise
    if len(pairs) > 1:
        act.checks = [functools.partial(_one_of_several, check) for check in act.checks]
    what = str(filled[0].element) if len(filled) == 1 else f"{len(filled)} fields"
    return f"filled {what}" + " and submitted" * submitted


async def _one_of_several(check: Callable[[], Awaitable[None]]) -> None:
    try:
        await check()
    except Error as error:
        error.message += "\nthe other fields were filled too"
        raise


async def _refuse_bad_values(pairs: list[tuple[str, str]], act: Act) -> None:
    """So that a mistake in the last pair leaves the first untouched. A field may yet appear or be enabled."""
    view = await act.look()
    for target, value in pairs:
        try:
            element = await resolve(act.tab, view, target)
        except Error as error:
            if error.code == Code.NO_ELEMENT and not isinstance(error, PermanentError):
                continue
            raise
        if element.found_again:
            act.notes.append(found_again(element))
        try:
            await _holdable(await Field.of(element), value, act)
        except Error as error:
            error.message += "; no field was filled"
            raise


async def _holdable(field: Field, value: str, act: Act) -> str:
    if field.kind == "none":
        hint = "fill takes a text box, list, checkbox or editor: see `seedb snapshot -i`"
        raise PermanentError(Code.NOT_EDITABLE, f"{field.element} is not a field", hint)
    if field.kind == "check" and value.strip().lower() not in _SWITCH_WORDS:
        raise Error(Code.BAD_VALUE, f"{field.element} cannot hold {value[:80]!r}", "give true or false")
    if field.kind == "file":
        transfer.existing_files([value], act)
    return str(await field.element.call("normalizeValue", value))


async def _fill_one(target: str, given: str, act: Act, *, submits: bool) -> Field:
    aim = HitTest(act)

    async def prepare(element: Element) -> tuple[Field, str]:
        field = await Field.of(element)
        value = await _holdable(field, given, act)
        if field.disabled:
            raise Error(Code.DISABLED, f"{field.element} is disabled", "do what the page needs first")
        if field.readonly:
            hint = f"if it opens a picker, click it: seedb click {field.element.ref}"
            raise Error(Code.NOT_EDITABLE, f"{field.element} is read-only", hint)
        if field.kind in ("text", "editor", "picked", "slider"):
            await aim.reach(field.element, keyboard=True)
            await act.begin(field.element)
            await take_focus(field.element, "all")
        return field, value

    field, value = await act.ready(target, prepare)
    if submits:
        await watch_form(field.element)
    match field.kind:
        case "check":
            await set_checked(field, _SWITCH_WORDS[value.strip().lower()], act)
        case "select" | "dropdown":
            await select.choose(field.element, [value], act)
        case "file":
            await transfer.give_files(field.element, transfer.existing_files([value], act), act)
            act.checks.append(functools.partial(_note_if_emptied, field.element, act))
        case "slider":
            await _slide(field.element, value, act)
        case _:
            await _replace(field, value, act, not submits and await _awaits_change(field))
    return field


async def _note_if_emptied(file_field: Element, act: Act) -> None:
    if await act.ask(_read(file_field)) == "":
        act.notes.append(f"the page then emptied {file_field}: it has taken the file, or dropped it")


async def _awaits_change(field: Field) -> bool:
    """Whether the page hears of the value only once the field is left, and leaving closes nothing."""
    world = field.element.world
    if field.kind != "text" or not world.awaiting_change:
        return False
    found = await world.session.send("DOM.describeNode", objectId=(await field.element.handle()).object_id)
    return found["node"]["backendNodeId"] in world.awaiting_change


async def _replace(field: Field, value: str, act: Act, commits: bool) -> None:
    element = field.element
    old = await element.call("readField")
    await _write(field, value, act)
    held = await act.ask(_read(element))
    if commits and held is not None:
        await act.send([element.world.send("commitField", element.id)])
    if field.kind == "text" and _DATE.match(value):
        await act.rest()
        with contextlib.suppress(Error):
            await act.ask(element.call("closeCalendar"))

    async def check() -> None:
        nonlocal held
        if (now := await act.ask(_read(element))) is None and held is not None:
            # It was re-rendered, or the page has moved on and what it held a moment ago stands.
            with contextlib.suppress(Error):
                now = await _read(await resolve(act.tab, await act.look(), element.ref))
        if commits and value and held == value and now == "":
            act.notes.append(f"the page then emptied {element}: it has taken the value, or refused it")
            return
        held = held if now is None else now
        if held is None or (field.kind == "editor" and held.strip() == value.strip()):
            return
        verdict = judge(value, held)
        shown = "something else" if field.secret else repr(held if len(held) < 200 else f"{held:.200}…")
        if verdict == "lost":
            message = f"{element} did not keep the value: it held {shown}"
            message += await _restore(field, old, act, commits)
            raise Error(Code.BAD_VALUE, message, "give what the field allows, or try `seedb type`")
        if verdict == "reformatted":
            act.notes.append(f"{element} reformatted the value to {shown}")

    act.checks.append(check)
    act.verified(element)


async def _read(element: Element) -> str | None:
    value = await unless_gone(element.call("readField"))
    return None if value is None else str(value)


async def _write(field: Field, value: str, act: Act) -> None:
    if field.kind == "picked" or (field.kind == "text" and value.count("\n") > _INSERTED_LINES):
        await act.send([field.element.world.send("setPickerValue", field.element.id, value)])
    elif value:
        await act.send(act.keyboard.insert(value))
    elif await field.element.call("readField"):
        await act.send(act.keyboard.press(*keys.chord("Delete")))


async def _restore(field: Field, old: str, act: Act, commits: bool) -> str:
    """Put the old text back. A rich editor's formatting would be lost that way, so it is undone instead."""
    with contextlib.suppress(Error):
        if await _read(field.element) != old:
            await take_focus(field.element, "all")
            if field.kind == "editor":
                await act.send(act.keyboard.press(*keys.chord("ControlOrMeta+z")))
            else:
                await _write(field, old, act)
            if commits:
                await act.send([field.element.world.send("commitField", field.element.id)])
        if await _read(field.element) == old:
            return "; it has its old value again"
    return ""


async def _slide(element: Element, value: str, act: Act) -> None:
    """A custom slider moves by its arrow keys."""
    try:
        goal = float(value)
    except ValueError as fault:
        raise Error(
            Code.BAD_VALUE, f"{element} takes a number, not {value[:80]!r}", "give a number"
        ) from fault
    now, least, most = await element.call("sliderRange")
    if not least <= goal <= most:
        raise Error(
            Code.BAD_VALUE, f"{element} goes from {least:g} to {most:g}", "give a number in that range"
        )
    rising = goal > now
    for _ in range(_SLIDER_STEPS):
        if now == goal or (goal > now) != rising:
            break
        await act.send(act.keyboard.press(*keys.chord("ArrowRight" if rising else "ArrowLeft")))
        before, (now, _, _) = now, await element.call("sliderRange")
        if now == before:
            break
    if now != goal:
        raise Error(
            Code.BAD_VALUE, f"{element} stopped at {now:g}, not {goal:g}", "give a value on its steps"
        )
    act.verified(element)
