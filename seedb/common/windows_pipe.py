"""The caller's end of the daemon's named pipe, and who may own that pipe.

The launcher imports this, so it imports little.
"""

import sys

assert sys.platform == "win32"

import _winapi
import ctypes

_security = ctypes.WinDLL("advapi32", use_last_error=True)
_TOKEN_QUERY, _TOKEN_USER = 0x8, 1
_KERNEL_OBJECT, _OWNER = 6, 1
# The server may learn who calls, but may not act as them.
_IDENTIFY_ONLY = 0x110000
_BUSY_MS = 5000


class ForeignPipe(OSError):
    """Another user made a pipe of the daemon's name."""


def own_sid() -> str:
    """This user's security id. It is the same in an elevated process."""
    token, size = ctypes.c_void_p(), ctypes.c_ulong()
    process = ctypes.c_void_p(_winapi.GetCurrentProcess())
    check(_security.OpenProcessToken(process, _TOKEN_QUERY, ctypes.byref(token)))
    try:
        user = (ctypes.c_void_p * 64)()
        check(
            _security.GetTokenInformation(token, _TOKEN_USER, user, ctypes.sizeof(user), ctypes.byref(size))
        )
        return _sid_text(ctypes.c_void_p(user[0]))
    finally:
        _winapi.CloseHandle(token.value or 0)


def open_pipe(address: str) -> int:
    """An overlapped handle to this user's daemon. Calls carry the environment, so no other may get one."""
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    flags = _winapi.FILE_FLAG_OVERLAPPED | _IDENTIFY_ONLY
    while True:
        try:
            handle = _winapi.CreateFile(address, access, 0, 0, _winapi.OPEN_EXISTING, flags, 0)
            break
        except OSError as fault:
            if fault.winerror != _winapi.ERROR_PIPE_BUSY:
                raise
            _winapi.WaitNamedPipe(address, _BUSY_MS)
    if _owner_of(handle) != own_sid():
        _winapi.CloseHandle(handle)
        raise ForeignPipe(address)
    return handle


class PipeClient:
    """The two methods of a socket that the launcher uses. One thread can write while another reads."""

    def __init__(self, address: str) -> None:
        self._handle = open_pipe(address)

    def sendall(self, data: bytes) -> None:
        _wait(_winapi.WriteFile(self._handle, data, overlapped=True)[0])

    def recv(self, size: int) -> bytes:
        reading, _ = _winapi.ReadFile(self._handle, size, overlapped=True)
        _wait(reading)
        return reading.getbuffer() or b""


def _wait(operation: _winapi.Overlapped) -> None:
    # Unlike `GetOverlappedResult`, this wait ends on Ctrl-C.
    _winapi.WaitForMultipleObjects([operation.event], False, _winapi.INFINITE)
    operation.GetOverlappedResult(True)


def _owner_of(handle: int) -> str | None:
    owner, descriptor = ctypes.c_void_p(), ctypes.c_void_p()
    wanted = (ctypes.byref(owner), None, None, None, ctypes.byref(descriptor))
    if _security.GetSecurityInfo(ctypes.c_void_p(handle), _KERNEL_OBJECT, _OWNER, *wanted):
        return None
    try:
        return _sid_text(owner)
    finally:
        ctypes.windll.kernel32.LocalFree(descriptor)


def _sid_text(sid: ctypes.c_void_p) -> str:
    text = ctypes.c_wchar_p()
    check(_security.ConvertSidToStringSidW(sid, ctypes.byref(text)))
    try:
        return text.value or ""
    finally:
        ctypes.windll.kernel32.LocalFree(text)


def check(succeeded: int) -> None:
    """Raise the error of a Windows function that returned false."""
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
