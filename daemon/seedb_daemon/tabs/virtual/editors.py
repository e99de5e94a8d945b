"""The whole text of a code editor, which draws only the lines in sight."""

import secrets

from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.world import own_world_function


async def editor_text(element: Element) -> str | None:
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
    return str(model["text"]) if model else None
