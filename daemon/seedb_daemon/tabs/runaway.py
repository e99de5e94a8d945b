"""Stops a caller's script or regex that still runs after its command has ended, to free the tab."""

import asyncio
import contextlib
from collections.abc import Iterator

from seedb_daemon.browsers.cdp import Session
from seedb_daemon.util.tasks import spawn

_ANSWER_SECONDS = 1


@contextlib.contextmanager
def stopped_if_cancelled(session: Session) -> Iterator[None]:
    """Use it just after the page has answered something, so that what blocks it is the caller's code."""
    try:
        yield
    except asyncio.CancelledError:
        spawn(_stop_if_stuck(session))
        raise


async def _stop_if_stuck(session: Session) -> None:
    probe = session.send("Runtime.evaluate", expression="0")
    if not (await asyncio.wait([probe], timeout=_ANSWER_SECONDS))[0]:
        await session.send("Runtime.terminateExecution")
