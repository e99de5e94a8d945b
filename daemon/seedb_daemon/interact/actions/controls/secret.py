"""A field that `fill --secret` fills from the vault."""

from seedb.common.errors import Code
from seedb.protocol.vault import StoredSecret
from seedb_daemon.guard.vault import VaultAccess
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.tabs.model.element import Element, PermanentError


async def value_for(secret: StoredSecret, element: Element, act: Act) -> str:
    """The text to type. Raises DENIED unless the element's own document is on the secret's site."""
    return await act.call.daemon.service(VaultAccess).value_for(secret, await element.call("originOf"))


async def conceal(field: Field) -> None:
    """Keep the field's value out of snapshots, where the boxes of a code would spell it out."""
    if field.kind not in ("text", "boxes", "combobox", "editor") or field.readonly:
        message = f"{field} is not a text field, so it takes no secret"
        raise PermanentError(Code.NOT_EDITABLE, message, "see the fields: seedb snapshot -i")
    field.secret = True
    for element in field.parts or [field.element]:
        await element.call("markSecret")
