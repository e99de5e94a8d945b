"""`fill`: work out what kind of control each target is, and hand it to the module for that kind."""

import functools
from collections.abc import Awaitable, Callable

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Fill
from seedb.protocol.vault import StoredSecret
from seedb_daemon.core.locate import found_again
from seedb_daemon.interact.actions import upload
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.controls import dates, secret, segments, times
from seedb_daemon.interact.actions.controls.cell import fill_cell
from seedb_daemon.interact.actions.controls.checkbox import choose_radio, radio_for, set_checked
from seedb_daemon.interact.actions.controls.combobox import fill_combobox
from seedb_daemon.interact.actions.controls.date_picker import fill_date
from seedb_daemon.interact.actions.controls.dropdown import Dropdown
from seedb_daemon.interact.actions.controls.editor import fill_editor
from seedb_daemon.interact.actions.controls.field import Field, read_only
from seedb_daemon.interact.actions.controls.native_select import fill_select
from seedb_daemon.interact.actions.controls.parts import click_opener
from seedb_daemon.interact.actions.controls.probe import note_if_tags_are_likely, probe
from seedb_daemon.interact.actions.controls.slider import fill_slider
from seedb_daemon.interact.actions.controls.text import TextBox
from seedb_daemon.interact.actions.controls.time_picker import respell_time
from seedb_daemon.interact.actions.controls.when import When
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.interact.actions.submit import submit, watch_form
from seedb_daemon.tabs.model import locators
from seedb_daemon.tabs.model.element import Element, PermanentError, resolve

Value = str | StoredSecret

_SWITCH_WORDS = {
    **dict.fromkeys(["true", "on", "yes", "1", "checked"], True),
    **dict.fromkeys(["false", "off", "no", "0", "unchecked"], False),
}
# These are set with clicks or by script, each of which makes its own test of reach.
_NOT_TYPED_IN = ("check", "radios", "select", "file", "dropdown", "cell", "calendar", "closed")


@action(Fill)
async def fill(request: Fill, act: Act) -> str:
    places = act.call.daemon.places
    pairs: list[tuple[str, Value]] = [*request.plain_pairs()]
    pairs += [(target, StoredSecret.named(places, name)) for target, name in request.secret_pairs()]
    for target, value in pairs:
        locators.parse(target)
        if isinstance(value, str) and len(value) > limits.FILL_BYTES:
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


async def _refuse_bad_values(pairs: list[tuple[str, Value]], act: Act) -> None:
    """Check every value first, so that a mistake in the last leaves the first field untouched."""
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
            await _field_for(element, value, act)
        except Error as error:
            error.message += "; no field was filled"
            raise


async def _field_for(element: Element, given: Value, act: Act) -> Field:
    """Raises if the element is no field, or cannot hold the value."""
    value = given if isinstance(given, str) else await secret.value_for(given, element, act)
    field = await Field.of(element, value)
    for frame, world in act.worlds.items():
        if frame.id == field.frame and (editor := await world.call("editorOfFrame")):
            return await _field_for(Element(frame, world, **editor), given, act)
    if isinstance(given, StoredSecret):
        await secret.conceal(field)
    elif field.element.sensitive:
        act.tab.emit("secret", value)
    if not _suits_date_field(field):
        hint = "write a date like 2031-03-09, and a time like 18:45"
        raise Error(Code.BAD_VALUE, f"{field} cannot hold {value[:80]!r}", hint)
    if field.kind in ("none", "frame"):
        hint = "fill takes a text box, list, checkbox or editor: see `seedb snapshot -i`"
        if element.sketch.startswith("clickable"):
            hint = f"if a click opens its editor, do that first: seedb click {element.ref}"
        raise PermanentError(Code.NOT_EDITABLE, f"{field} is not a field", hint)
    if field.kind == "check" and value.strip().lower() not in _SWITCH_WORDS:
        if not field.radio:
            raise Error(Code.BAD_VALUE, f"{field} cannot hold {value[:80]!r}", "give true or false")
        return await Field.of(field.element.sibling((await radio_for(field, value))["element"]), "true")
    if field.kind == "file":
        upload.existing_files([value], act)
    return field


def _suits_date_field(field: Field) -> bool:
    if field.kind not in ("segments", "calendar"):
        return True
    when = When.of(field.value)
    # A calendar that is always in sight shows days.
    return (
        bool(when and not when.is_month)
        if field.kind == "calendar"
        else bool(when or times.parse(field.value))
    )


async def _fill_one(target: str, value: Value, act: Act, *, submits: bool) -> Field:
    aim = HitTest(act)

    async def prepare(element: Element) -> Field:
        field = await _field_for(element, value, act)
        if field.disabled:
            raise Error(Code.DISABLED, f"{field} is disabled", "do what the page needs first")
        if field.readonly and not (field.kind == "text" and (field.clickable or When.of(field.value))):
            raise read_only(field.element)
        if field.kind not in _NOT_TYPED_IN:
            await aim.reach(field.surface, keyboard=True)
            await act.begin(field.element)
        return field

    field = await act.ready(target, prepare)
    if field.kind == "closed":
        await click_opener(field, act)
        await act.look()
        if (field := await prepare(field.element)).kind == "closed":
            hint = "see what it did: seedb snapshot --diff"
            raise Error(Code.NOT_EDITABLE, f"a click on {field} showed no field", hint)
    if submits:
        await watch_form(field.element)
    await _set(field, act, leaves=not submits)
    return field


async def _set(field: Field, act: Act, *, leaves: bool) -> None:
    """With `leaves`, a field that is typed in is then left, so that the page takes its value."""
    value, element = field.value, field.element
    when = When.of(value)
    may_be_date = field.kind in ("combobox", "dropdown", "calendar", "tags") or (
        field.kind == "text" and field.one_line
    )
    if when and may_be_date and await fill_date(field, when, act):
        return
    if field.kind == "text" and field.one_line and field.typeable:
        await respell_time(field, act, [])
    await probe(field, act)
    match field.kind:
        case "check":
            await set_checked(field, _SWITCH_WORDS[value.strip().lower()], act)
        case "radios":
            await choose_radio(field, [value], act)
        case "select":
            await fill_select(field, act)
        case "dropdown":
            await Dropdown(field, act).fill()
        case "combobox" | "tags":
            await fill_combobox(field, act)
        case "editor":
            await fill_editor(field, act, leaves=leaves)
        case "slider":
            await fill_slider(field, act)
        case "boxes":
            await segments.fill_boxes(field, act)
        case "segments":
            await segments.fill_date_segments(field, act)
        case "segment":
            await segments.fill_segment(field, act)
        case "cell":
            await fill_cell(field, act, functools.partial(_set_cell_editor, act=act))
        case "file":
            await upload.give_files(element, upload.existing_files([value], act), act)
            act.checks.append(functools.partial(_note_if_emptied, field, act))
        case "calendar":
            raise field.refused("its months could not be read", "click the day: see `seedb snapshot -i`")
        case _:
            await _set_text(field, act, leaves)


async def _set_text(field: Field, act: Act, leaves: bool) -> None:
    box = TextBox(field, act, field.value)
    if field.readonly:
        await _choose_in_picker(field, act)
    elif field.kind == "text" and field.one_line and leaves and dates.looks_like_date(field.value):
        await box.fill_and_leave()
    else:
        may_choose = field.may_be_widget or (field.may_leave and field.one_line)
        chooses = leaves and may_choose and field.value and not field.searches
        await box.fill(leaves=leaves, on_suggestions=(lambda: fill_combobox(field, act)) if chooses else None)
        if leaves:
            act.checks.append(functools.partial(note_if_tags_are_likely, field, act))


async def _choose_in_picker(field: Field, act: Act) -> None:
    dropdown = Dropdown(field, act)
    try:
        await dropdown.fill()
    except Error as error:
        raise (error if dropdown.offered else read_only(field.element)) from None


async def _set_cell_editor(editor: Field, act: Act) -> None:
    if editor.kind in ("text", "picker"):
        await TextBox(editor, act, editor.value).fill(leaves=False)
    else:
        await _set(editor, act, leaves=False)


async def _note_if_emptied(field: Field, act: Act) -> None:
    if await field.ask(act, "readField") == "":
        act.notes.append(f"the page then emptied {field}: it has taken the file, or dropped it")
