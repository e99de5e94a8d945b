"""The whole text of a code editor, which draws only the lines in sight."""

import secrets
from typing import Any

from msgspec import Struct

from seedb_daemon.browsers.cdp import Json
from seedb_daemon.tabs.heap import all_objects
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
    """The exact text of a Monaco, CodeMirror or Ace editor or an xterm.js terminal, or None.

    The element is the editor's field, any part of it, or a wrapper around one editor.
    The page is not disturbed.
    """
    session, group = element.world.session, secrets.token_hex(8)

    async def ask(own: str, *arguments: Json) -> Any:
        reply = await session.send(
            "Runtime.callFunctionOn",
            functionDeclaration=own_world_function("editor_model"),
            objectId=own,
            arguments=list(arguments),
            returnByValue=True,
        )
        return None if "exceptionDetails" in reply else reply["result"].get("value")

    try:
        own = await element.own_object(group)
        model = await ask(own)
        if model == "heap":
            model = await ask(own, await all_objects(session, own, group))
    finally:
        session.send("Runtime.releaseObjectGroup", objectGroup=group)
    return EditorModel(**model) if model else None
