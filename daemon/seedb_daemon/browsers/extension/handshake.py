"""Both ends prove that they know the pairing secret, and neither sends it."""

import asyncio
import hmac
import secrets
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from websockets.asyncio.server import ServerConnection

from seedb_daemon.browsers.extension.folder import Pairing

_SECONDS = 10
_Hex = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$")]


class _Challenge(Struct):
    nonce: _Hex


class _ChallengeAnswer(Struct):
    proof: _Hex


async def is_paired(socket: ServerConnection, pairing: Pairing) -> bool:
    """Run the handshake. A proof names its sender and the port, so it cannot be reflected or relayed."""
    ours = secrets.token_hex(32)

    def proof(role: str) -> str:
        said = f"{role} {pairing.port} {theirs} {ours}"
        return hmac.new(pairing.secret.encode(), said.encode(), "sha256").hexdigest()

    try:
        async with asyncio.timeout(_SECONDS):
            theirs = msgspec.json.decode(await socket.recv(), type=_Challenge).nonce
            await socket.send(msgspec.json.encode({"nonce": ours, "proof": proof("daemon")}))
            answer = msgspec.json.decode(await socket.recv(), type=_ChallengeAnswer)
    except (TimeoutError, msgspec.DecodeError, UnicodeError):
        return False
    return hmac.compare_digest(answer.proof, proof("extension"))
