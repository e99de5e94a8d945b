"""An HTTP server that only this machine can reach."""

import socket

import uvicorn
from starlette.types import ASGIApp

from seedb.common import limits
from seedb.common.errors import Code, Error


def listen(port: int) -> socket.socket:
    try:
        listening = socket.create_server(("127.0.0.1", port))
    except OSError as fault:
        message = f"cannot listen on port {port}: {fault.strerror}"
        raise Error(Code.BAD_VALUE, message, "choose another, or 0 for any free one") from fault
    # asyncio does this only for sockets that it made. Without it each answer waits 40 ms for an ACK.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


async def serve(app: ASGIApp, listening: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_level="critical",
        timeout_graceful_shutdown=1,
        proxy_headers=False,
        ws="websockets-sansio",
        ws_max_size=limits.DASHBOARD_MESSAGE_BYTES,
        ws_per_message_deflate=False,
    )
    await uvicorn.Server(config).serve([listening])
