"""The Unix socket or named pipe, which only its owner can open."""

import asyncio
import os
import socket
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import is_same_file, private_folder
from seedb.protocol.transport import SANDBOX_HINT

Serve = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


class Listener:
    def __init__(self, address: str, serve: Serve) -> None:
        self._address = address
        self._serve = serve
        self._servers: list[Any] = []
        self._made: os.stat_result | None = None

    async def open(self) -> None:
        if sys.platform == "win32":
            from seedb_daemon.server.windows_pipe import serve_pipe

            self._servers = await serve_pipe(self._address, self._serve)
        else:
            listening = _bind(Path(self._address))
            self._made = os.stat(self._address)
            server = await asyncio.start_unix_server(
                self._serve, sock=listening, limit=limits.MESSAGE_BYTES, backlog=1024
            )
            self._servers = [server]

    async def mend(self) -> None:
        """Listen again if the socket was deleted, as cleaners of /tmp do."""
        if sys.platform != "win32" and not os.path.exists(self._address):
            self.close()
            await self.open()

    def close(self) -> None:
        for server in self._servers:
            server.close()
        # After its home was deleted, the socket there may be the next daemon's.
        if self._made and is_same_file(self._address, self._made):
            Path(self._address).unlink(missing_ok=True)


if sys.platform != "win32":

    def _bind(path: Path) -> socket.socket:
        if private_folder(path.parent).stat().st_uid not in (os.getuid(), 0):
            raise Error(Code.DAEMON, f"{path.parent} belongs to another user")
        # This daemon holds the lock, so a socket that is there is a dead one's.
        path.unlink(missing_ok=True)
        listening = socket.socket(socket.AF_UNIX)
        try:
            listening.bind(str(path))
        except PermissionError as fault:
            raise Error(Code.DAEMON, f"a sandbox refuses the socket {path}; {SANDBOX_HINT}") from fault
        # Safe after `bind`, since nobody can connect before `listen`.
        path.chmod(0o600)
        return listening
