"""`select`: choose options in a native list, a custom dropdown or a group of radio buttons."""

from seedb.common.errors import Code
from seedb.protocol.actions import Select
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.controls.checkbox import choose_radio
from seedb_daemon.interact.actions.controls.dropdown import Dropdown
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.native_select import choose_in_select
from seedb_daemon.interact.actions.controls.options import listed
from seedb_daemon.tabs.model.element import PermanentError


@action(Select)
async def select(request: Select, act: Act) -> str:
    field = await act.ready(request.target, Field.of)
    if field.kind in ("check", "file", "picker", "editor", "slider", "segment") and not field.radio:
        raise PermanentError(Code.NOT_EDITABLE, f"{field} has no options", "set it with `seedb fill`")
    if field.suggests:
        hint = f"fill it with one of them: seedb fill {field.element.ref} TEXT"
        raise PermanentError(Code.NOT_EDITABLE, f"{field} is a text box whose options only suggest", hint)
    if field.kind == "select":
        labels = await choose_in_select(field, request.options, act)
    elif field.kind == "radios" or field.radio:
        labels = await choose_radio(field, request.options, act)
    else:
        labels = await Dropdown(field, act).choose(request.options)
    return f"selected {listed(labels)} in {field}"
