"""Reads files on a remote browser's machine, by giving them to a file field in a hidden page."""

import base64
import contextlib
import secrets
from collections.abc import AsyncIterator
from pathlib import Path

from seedb.common.files import private_folder
from seedb_daemon.browsers.cdp import CdpError, Session

_NEW_FIELD = "Object.assign(document.createElement('input'), {type: 'file'})"
_PIECE_BYTES = 1 << 20


async def shares_disk(root: Session, folder: Path) -> bool:
    """True if the browser sees this machine's files. One in a container or behind a tunnel does not."""
    probe = private_folder(folder) / f".probe-{secrets.token_hex(8)}"
    probe.write_bytes(b"seedb")
    try:
        async with _file(root, str(probe)) as (page, file):
            size = await page.send(
                "Runtime.callFunctionOn",
                objectId=file,
                functionDeclaration="function () { return this.size }",
            )
        return bool(size["result"].get("value"))
    except CdpError:
        # Electron opens no pages, and runs on this machine.
        return True
    finally:
        probe.unlink()


async def read_remote(root: Session, path: str) -> AsyncIterator[bytes]:
    async with _file(root, path) as (page, file):
        blob = await page.send("IO.resolveBlob", objectId=file)
        while True:
            piece = await page.send("IO.read", handle=f"blob:{blob['uuid']}", size=_PIECE_BYTES)
            yield base64.b64decode(piece["data"]) if piece.get("base64Encoded") else piece["data"].encode()
            if piece["eof"]:
                return


@contextlib.asynccontextmanager
async def _file(root: Session, path: str) -> AsyncIterator[tuple[Session, str]]:
    """A hidden page, and the object id of a `File` in it."""
    made = await root.send("Target.createTarget", url="about:blank", hidden=True, background=True)
    try:
        attached = await root.send("Target.attachToTarget", targetId=made["targetId"], flatten=True)
        page = root.child(attached["sessionId"], "page")
        field = (await page.send("Runtime.evaluate", expression=_NEW_FIELD))["result"]["objectId"]
        await page.send("DOM.setFileInputFiles", files=[path], objectId=field)
        first = "function () { return this.files[0] }"
        file = await page.send("Runtime.callFunctionOn", objectId=field, functionDeclaration=first)
        yield page, file["result"]["objectId"]
    finally:
        root.send("Target.closeTarget", targetId=made["targetId"])
