"""A response that `Fetch.requestPaused` holds, before Chrome has shown or saved it."""

import base64
from collections.abc import AsyncIterator

from seedb_daemon.browsers.cdp import Json, Session

DOCUMENT_RESPONSES = [{"resourceType": "Document", "requestStage": "Response"}]
_PIECE_BYTES = 1 << 20


def headers_of(event: Json) -> dict[str, str]:
    return {header["name"].lower(): header["value"] for header in event.get("responseHeaders", [])}


def is_failure_or_redirect(event: Json) -> bool:
    redirects = 300 <= event.get("responseStatusCode", 0) < 400 and "location" in headers_of(event)
    return redirects or "responseErrorReason" in event


async def body_pieces(event: Json, session: Session) -> AsyncIterator[bytes]:
    stream = await session.send("Fetch.takeResponseBodyAsStream", requestId=event["requestId"])
    piece = Json()
    while not piece.get("eof"):
        piece = await session.send("IO.read", handle=stream["stream"], size=_PIECE_BYTES)
        yield base64.b64decode(piece["data"]) if piece.get("base64Encoded") else piece["data"].encode()
