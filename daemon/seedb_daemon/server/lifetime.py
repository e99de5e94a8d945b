"""The daemon's main loop: take the lock, listen, and shut down."""

import asyncio
import contextlib
import gc
import logging
import logging.handlers
import os
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from seedb import __version__
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import is_same_file, private_folder
from seedb.common.places import Places
from seedb.protocol import transport
from seedb.protocol.caller import Caller
from seedb_daemon.core.daemon import Daemon
from seedb_daemon.server.listener import Listener

if TYPE_CHECKING:
    from seedb_daemon.server.peer import Peers

_HANDOVER_SECONDS = 20
_CHECK_SECONDS = 1


async def serve(places: Places, ready: Callable[[], None], *, for_open: bool) -> None:
    lock = FileLock(private_folder(places.state) / "daemon.lock")
    if not await _take_over(lock, places):
        return
    held = os.stat(lock.lock_file)
    _log_to(places)
    daemon, started = Daemon(places), asyncio.Event()
    if for_open:
        _launch_early(daemon, started)
        # One turn of the loop starts Chrome. Beside the thread, each system call would wait for the GIL.
        await asyncio.sleep(0)
    # In a thread, so that the loop can see to the browser meanwhile.
    peers = await asyncio.to_thread(_wire, daemon)
    listener = Listener(places.address, peers.serve)
    await daemon.start()
    started.set()
    await listener.open()
    logging.info("started: pid %d, version %s", os.getpid(), __version__)
    ready()
    # What is loaded now lives for ever, so collections need not look at it.
    gc.freeze()
    gc.enable()
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, daemon.stopping.set)
    try:
        await _run_until_stopped(daemon, listener, lambda: is_same_file(lock.lock_file, held))
    finally:
        daemon.stopping.set()
        listener.close()
        await peers.cancel_calls()
        await daemon.close()
        logging.info("stopped")
        lock.release()
        await peers.farewell()


def _launch_early(daemon: Daemon, started: asyncio.Event) -> None:
    # `open` reports settings that are broken.
    with contextlib.suppress(Error):
        caller = Caller.here()
        if not caller.settings.tab:
            name = caller.settings.browser or daemon.tabs.agent(caller.settings.agent).browser
            daemon.browsers.launch_early(name, caller, started)


def _wire(daemon: Daemon) -> "Peers":
    from seedb_daemon.server import wiring
    from seedb_daemon.server.peer import Peers

    wiring.connect(daemon)
    return Peers(daemon)


async def _take_over(lock: FileLock, places: Places) -> bool:
    """Take the daemon's lock. False if another daemon holds it and is listening."""
    for _ in range(_HANDOVER_SECONDS):
        with contextlib.suppress(Timeout):
            lock.acquire(timeout=1)
            return True
        if connection := await transport.connect(places.address):
            connection[1].close()
            return False
    raise Error(Code.DAEMON, f"another daemon holds {lock.lock_file} but does not listen")


async def _run_until_stopped(daemon: Daemon, listener: Listener, has_home: Callable[[], bool]) -> None:
    stopping: asyncio.Future[Any] = asyncio.ensure_future(daemon.stopping.wait())
    # Stop if the home was deleted, since a new daemon may be running. If only the socket was, listen again.
    while not stopping.done() and has_home():
        await listener.mend()
        await asyncio.wait([stopping], timeout=_CHECK_SECONDS)


def _log_to(places: Places) -> None:
    file = logging.handlers.RotatingFileHandler(
        places.log, maxBytes=limits.DAEMON_LOG_BYTES, backupCount=1, encoding="utf-8"
    )
    logging.basicConfig(handlers=[file], level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    logging.raiseExceptions = False
    for library in ("httpx", "websockets", "filelock"):
        logging.getLogger(library).setLevel(logging.WARNING)
