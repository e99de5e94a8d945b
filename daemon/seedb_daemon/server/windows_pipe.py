"""A named pipe for its owner alone. asyncio's own lets everyone read, and takes remote clients."""

import sys

assert sys.platform == "win32"

import _winapi
import asyncio
import ctypes
from asyncio import windows_events, windows_utils
from ctypes import wintypes
from typing import Any

from seedb.common import limits
from seedb.common.windows_pipe import own_sid
from seedb_daemon.server.listener import Serve

_REJECT_REMOTE_CLIENTS = 0x8


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("size", wintypes.DWORD), ("descriptor", wintypes.LPVOID), ("inherit", wintypes.BOOL))


def _owner_only() -> _SecurityAttributes:
    descriptor = wintypes.LPVOID()
    convert = ctypes.windll.advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW
    # By the user's own id, since what an elevated process makes belongs to the administrators.
    if not convert("O:{0}D:P(A;;GA;;;{0})".format(own_sid()), 1, ctypes.byref(descriptor), None):
        raise ctypes.WinError()
    return _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)


async def serve_pipe(address: str, serve: Serve) -> list[Any]:
    security = _owner_only()

    def make_handle(server: Any, first: bool) -> windows_utils.PipeHandle | None:
        if server.closed():
            return None
        access = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED
        access |= _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE if first else 0
        mode, size = _winapi.PIPE_WAIT | _REJECT_REMOTE_CLIENTS, windows_utils.BUFSIZE
        instances, attributes = _winapi.PIPE_UNLIMITED_INSTANCES, ctypes.addressof(security)
        handle = _winapi.CreateNamedPipe(address, access, mode, instances, size, size, 0, attributes)
        pipe = windows_utils.PipeHandle(handle)
        server._free_instances.add(pipe)
        return pipe

    # asyncio has no parameter for security attributes, so the method that makes each handle is replaced.
    windows_events.PipeServer._server_pipe_handle = make_handle  # type: ignore[attr-defined]
    loop = asyncio.get_running_loop()
    assert isinstance(loop, asyncio.ProactorEventLoop)

    def protocol() -> asyncio.StreamReaderProtocol:
        return asyncio.StreamReaderProtocol(asyncio.StreamReader(limit=limits.MESSAGE_BYTES), serve)

    return await loop.start_serving_pipe(protocol, address)
