"""Waits until no Chrome uses a profile's folder."""

import asyncio
import contextlib
import os
import sys
from pathlib import Path

from seedb.common.errors import Code, Error
from seedb_daemon.browsers import pipe

_EXIT_SECONDS = 10
_IN_USE_HINT = "close that Chrome, or use another: --browser NAME"


async def wait_for_profile(name: str, data: Path) -> None:
    """Wait for a dead daemon's Chrome to release the profile. Any other Chrome in it is an error."""
    if sys.platform == "win32":
        await _wait_for_lock_file(name, data / "lockfile")
        return
    lock = data / "SingletonLock"
    if not lock.is_symlink():
        return
    import psutil

    with contextlib.suppress(psutil.Error, ValueError, OSError):
        holder = psutil.Process(int(os.readlink(lock).rpartition("-")[2]))
        if holder.status() == psutil.STATUS_STOPPED and all(
            part in " ".join(holder.cmdline()) for part in (str(data), pipe.FLAG)
        ):
            # A frozen Chrome of ours cannot see that its daemon has gone. Once it runs, it ends by itself.
            holder.resume()
        deadline = asyncio.get_running_loop().time() + _EXIT_SECONDS
        # Polled: it is not our child, and it may linger as a zombie, which has no command line.
        while str(data) in " ".join(holder.cmdline()):
            if asyncio.get_running_loop().time() > deadline:
                message = f"the profile {name} is in use by another Chrome (pid {holder.pid})"
                raise Error(Code.PROFILE, message, _IN_USE_HINT)
            await asyncio.sleep(0.05)
    lock.unlink(missing_ok=True)


async def _wait_for_lock_file(name: str, lock: Path) -> None:
    """On Windows, Chrome holds this file open, so that it cannot be deleted."""
    for _ in range(_EXIT_SECONDS * 20):
        with contextlib.suppress(PermissionError):
            return lock.unlink(missing_ok=True)
        await asyncio.sleep(0.05)
    raise Error(Code.PROFILE, f"the profile {name} is in use by another Chrome", _IN_USE_HINT)
