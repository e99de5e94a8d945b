"""What a caller is told when its call ends in an exception."""

import asyncio
import logging

from seedb.common.errors import Code, Error
from seedb_daemon.core.daemon import Daemon


def as_error(fault: Exception | asyncio.CancelledError, daemon: Daemon) -> Error:
    if isinstance(fault, Error):
        return fault
    if isinstance(fault, ConnectionError):
        # Usually the caller has hung up. If a worker's connection broke, the caller needs an answer.
        return Error(Code.DAEMON, f"a connection broke: {fault}", "try again")
    if isinstance(fault, Exception):
        logging.error("a call failed", exc_info=fault)
        return Error.unexpected(fault, "please report it")
    if daemon.stopping.is_set():
        message = "the daemon was stopped during the command, so its outcome is unknown"
        return Error(Code.DAEMON, message, "check what happened before repeating it")
    return Error(Code.DAEMON, "the command was cancelled")
