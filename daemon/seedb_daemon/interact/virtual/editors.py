"""The whole text of a code editor, which draws only the lines in sight."""

import secrets

from msgspec import Struct

from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.world import own_world_function


class EditorModel(Struct):
    text: str
    # How far above the element the editor's root is, or -1.
    levels: int


async def editor_text(element: Element) -> str | None:
    model = await editor_model(element)
    return model.text if model else None


async def editor_model(element: Element) -> EditorModel | None:
    """The exact text of a Monaco, CodeMirror or Ace editor, or None. It does not disturb the page.

    The element is the editor's field, any part of it, or a wrapper around one editor.
    """
    session, group = element.world.session, secrets.token_hex(8)
    try:
        reply = await session.send(
            "Runtime.callFunctionOn",
            functionDeclaration=own_world_function("editor_model"),
            objectId=await element.own_object(group),
            returnByValue=True,
        )
    finally:
        session.send("Runtime.releaseObjectGroup", objectGroup=group)
    model = None if "exceptionDetails" in reply else reply["result"].get("value")
    return EditorModel(**model) if model else None
