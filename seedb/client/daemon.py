"""Finds, starts, replaces and stops the daemon.

`daemon.status` and `daemon.stop` keep their form in every version, so any seedb can replace any other.
"""

import asyncio
import contextlib
import errno
from typing import Any

from seedb.client.spawn import spawn
from seedb.common.build import BUILD
from seedb.common.errors import Code, Error
from seedb.common.files import private_folder
from seedb.common.places import Places
from seedb.protocol import rpc, transport
from seedb.protocol.caller import Caller
from seedb.protocol.daemon import Status

_START_SECONDS = 60
_ANSWER_SECONDS = 30


async def status(places: Places) -> Status:
    answer = await _ask(places, "daemon.status")
    return rpc.decode(answer.result, Status) if answer and not answer.error else Status(running=False)


async def is_ready(places: Places) -> bool:
    """True if a daemon runs that takes this code's calls, so that a call would start or replace none."""
    with contextlib.suppress(Error):
        answer = await _ask(places, "daemon.ping", version=BUILD)
        return bool(answer and not answer.error)
    return False


async def stop(places: Places, *, when_idle: bool = False) -> bool:
    """Stop the daemon and wait until its browsers are closed. False if none was running."""
    answer = await _ask(places, "daemon.stop", when_idle=when_idle)
    if answer and answer.error:
        raise Error(**answer.error.data or {})
    return answer is not None


async def ensure_daemon(caller: Caller) -> Status:
    """Make sure that a daemon with this code listens. A lock makes concurrent callers share one."""
    from filelock import AsyncFileLock, Timeout

    places = caller.places
    try:
        lock = AsyncFileLock(private_folder(places.state) / "start.lock", timeout=2 * _START_SECONDS)
        async with lock:
            answer = await _ask(places, "daemon.ping", version=BUILD)
            if answer and not answer.error:
                return await status(places)
            if answer:
                await stop(places, when_idle=True)
            return await _start(caller)
    except Timeout as fault:
        raise Error(Code.DAEMON, "another command is stuck starting the daemon", _SEE_LOGS) from fault
    except OSError as fault:
        hint = "point SEEDB_HOME at a folder that you can write to"
        if isinstance(fault, PermissionError) or fault.errno == errno.EROFS:
            hint += f"; if this agent is in a sandbox, {transport.SANDBOX_HINT}"
        raise Error(Code.DAEMON, f"cannot start the daemon: {fault}", hint) from fault


_SEE_LOGS = "see `seedb daemon logs`"


async def _start(caller: Caller) -> Status:
    places = caller.places
    complaint = await asyncio.to_thread(spawn, caller.env, places)
    found = await status(places)
    if not found.running:
        raise Error(Code.DAEMON, f"the daemon did not start: {complaint or 'it crashed'}", _SEE_LOGS)
    return found


async def _ask(places: Places, method: str, **params: Any) -> rpc.Message | None:
    connection = await transport.connect(places.address)
    if not connection:
        return None
    reader, writer = connection
    try:
        with contextlib.suppress(ConnectionError, asyncio.IncompleteReadError):
            writer.write(rpc.line(id=1, method=method, params=params))
            async with asyncio.timeout(_ANSWER_SECONDS):
                return rpc.decode(await reader.readuntil(b"\n"), rpc.Message)
        return None
    except TimeoutError as fault:
        hint = "end its process; `seedb daemon logs` has its pid"
        raise Error(Code.DAEMON, "the daemon does not answer", hint) from fault
    finally:
        writer.close()
