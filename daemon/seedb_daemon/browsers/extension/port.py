"""The loopback port that paired extensions connect to."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from websockets.asyncio.server import Server, ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed
from websockets.typing import Origin

from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Session
from seedb_daemon.browsers.extension import folder
from seedb_daemon.browsers.extension.handshake import is_paired
from seedb_daemon.browsers.extension.refusals import Relay
from seedb_daemon.util.tasks import spawn

_STRANGER_BYTES = 4096
# The extension asks with a plain request whether anyone listens, which is no fault worth logging.
_QUIET = logging.Logger("extension port", logging.CRITICAL)


class Port:
    """Calls `greet` with the root session of each extension that proves the secret."""

    def __init__(self, pairing_file: Path, greet: Callable[[Session], Coroutine[Any, Any, None]]) -> None:
        self._file = pairing_file
        self._greet = greet
        self._pairing = folder.Pairing(port=0, secret=secrets.token_hex(32))
        self._server: Server | None = None

    async def open(self) -> None:
        """Start listening. A lost secret or taken port is replaced: the extension rereads the file."""
        with contextlib.suppress(Error):
            self._pairing = files.load(self._file, folder.Pairing) or self._pairing
        try:
            self._server = await self._listen(self._pairing.port)
        except (OSError, OverflowError):
            self._server = await self._listen(0)
        self._pairing.port = next(iter(self._server.sockets)).getsockname()[1]
        self.publish()

    def publish(self) -> None:
        files.save(self._file, self._pairing)

    async def close(self) -> None:
        if self._server:
            self._server.close()
            # A connection that never says anything must not hold up the daemon's end.
            await asyncio.wait([spawn(self._server.wait_closed())], timeout=1)

    async def _listen(self, port: int) -> Server:
        return await serve(
            self._converse,
            "127.0.0.1",
            port,
            origins=[Origin(folder.origin())],
            compression=None,
            max_size=_STRANGER_BYTES,
            # The kernel reports a dead peer on loopback, and a sleeping laptop would miss its pings.
            ping_interval=None,
            server_header=None,
            logger=_QUIET,
        )

    async def _converse(self, socket: ServerConnection) -> None:
        relay = Relay(lambda message: broadcast([socket], message))
        with contextlib.suppress(ConnectionClosed):
            if not await is_paired(socket, self._pairing):
                logging.warning("refused a connection to the extension's port: it did not prove the secret")
                return
            socket.protocol.max_message_size = limits.BROWSER_MESSAGE_BYTES
            relay.root.on("closed", lambda: spawn(socket.close()))
            spawn(self._greet(relay.root))
            while True:
                relay.receive(await socket.recv(decode=False))
        hint = "once it is open again, see what is left: seedb tab list"
        relay.close(Error(Code.BROWSER_GONE, "the browser was closed, or its extension disconnected", hint))
