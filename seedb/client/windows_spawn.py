"""Starts the daemon on Windows so that it outlives its caller's job object.

An MCP host keeps its servers in a job that it kills on exit, and that no child may leave. The daemon serves
other agents too, so it is made the child of the nearest ancestor that is in no job.
"""

import sys

assert sys.platform == "win32"

import _winapi
import contextlib
import ctypes
import msvcrt
import os
import subprocess
from ctypes import wintypes
from typing import IO

import psutil

from seedb.common.windows_pipe import check

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_CREATE_PROCESS, _DUP_HANDLE, _QUERY = 0x80, 0x40, 0x400
_PARENT_PROCESS, _HANDLE_LIST = 0x20000, 0x20002
_UNICODE_ENVIRONMENT, _EXTENDED_STARTUPINFO = 0x400, 0x80000
_DETACHED = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP


class _StartupInfo(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("names", wintypes.LPWSTR * 3),
        ("window", wintypes.DWORD * 7),
        ("flags", wintypes.DWORD),
        ("show", wintypes.WORD * 2),
        ("reserved", wintypes.LPVOID),
        ("streams", wintypes.HANDLE * 3),
        ("attributes", wintypes.LPVOID),
    )


def spawn_detached(command: list[str], env: dict[str, str], cwd: str, log: IO[bytes]) -> IO[bytes]:
    """Run the command with `log` as its stderr, and return its stdout."""
    reading, writing = os.pipe()
    with open(os.devnull, "rb") as nothing, open(writing, "wb") as output:
        streams = [msvcrt.get_osfhandle(file.fileno()) for file in (nothing, output, log)]
        parent = _ancestor_in_no_job()
        try:
            _create(command, env, cwd, streams, parent or _winapi.GetCurrentProcess())
        finally:
            if parent:
                _winapi.CloseHandle(parent)
    return open(reading, "rb")


def _is_in_job(process: int) -> bool:
    answer = wintypes.BOOL()
    check(_kernel.IsProcessInJob(wintypes.HANDLE(process), None, ctypes.byref(answer)))
    return bool(answer.value)


def _ancestor_in_no_job() -> int | None:
    """A handle to it. None if this process is in no job, or if no ancestor of this user's is outside one."""
    if not _is_in_job(_winapi.GetCurrentProcess()):
        return None
    me = psutil.Process()
    with contextlib.suppress(psutil.Error, OSError):
        for ancestor in me.parents():
            # The daemon gets its parent's account, which must be ours.
            if ancestor.username() != me.username():
                break
            handle = _winapi.OpenProcess(_CREATE_PROCESS | _DUP_HANDLE | _QUERY, False, ancestor.pid)
            if not _is_in_job(handle):
                return handle
            _winapi.CloseHandle(handle)
    return None


def _create(command: list[str], env: dict[str, str], cwd: str, streams: list[int], parent: int) -> None:
    """`subprocess` cannot name a parent. A child inherits its parent's handles, so they are lent to that."""
    ours, same = _winapi.GetCurrentProcess(), _winapi.DUPLICATE_SAME_ACCESS
    lent = [_winapi.DuplicateHandle(ours, stream, parent, 0, True, same) for stream in streams]
    try:
        handles, parent_handle = (wintypes.HANDLE * 3)(*lent), wintypes.HANDLE(parent)
        size = ctypes.c_size_t()
        _kernel.InitializeProcThreadAttributeList(None, 2, 0, ctypes.byref(size))
        attributes = ctypes.create_string_buffer(size.value)
        check(_kernel.InitializeProcThreadAttributeList(attributes, 2, 0, ctypes.byref(size)))
        for key, value in ((_PARENT_PROCESS, parent_handle), (_HANDLE_LIST, handles)):
            length = ctypes.c_size_t(ctypes.sizeof(value))
            update = _kernel.UpdateProcThreadAttribute
            check(update(attributes, 0, ctypes.c_size_t(key), ctypes.byref(value), length, None, None))
        startup = _StartupInfo(
            size=ctypes.sizeof(_StartupInfo),
            flags=_winapi.STARTF_USESTDHANDLES,
            streams=handles,
            attributes=ctypes.addressof(attributes),
        )
        line = ctypes.create_unicode_buffer(subprocess.list2cmdline(command))
        variables = "".join(f"{name}={value}\0" for name, value in sorted(env.items())) + "\0"
        flags = _DETACHED | _UNICODE_ENVIRONMENT | _EXTENDED_STARTUPINFO
        # Its process and thread, and then their ids.
        made = (wintypes.HANDLE * 4)()
        block = variables.encode("utf-16-le", "surrogatepass")
        check(
            _kernel.CreateProcessW(
                None, line, None, None, True, flags, block, cwd, ctypes.byref(startup), made
            )
        )
        for handle in made[:2]:
            _winapi.CloseHandle(handle or 0)
    finally:
        for handle in lent:
            taken_back = _winapi.DuplicateHandle(
                parent, handle, ours, 0, False, _winapi.DUPLICATE_CLOSE_SOURCE
            )
            _winapi.CloseHandle(taken_back)
