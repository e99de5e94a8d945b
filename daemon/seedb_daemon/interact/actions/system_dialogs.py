"""Keeps the system's print and file dialogs from opening. They would block the page, on the user's screen."""

import asyncio
import contextlib
import functools
from collections.abc import Iterator

import msgspec

from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.tabs.world import own_world_function

# What js/own/system_dialogs.js logs when the page calls print().
PRINT_NOTE = "seedb answered print() without a dialog"
# A page may fetch what it prints or saves first. After this long, a person gets the real dialogs again.
_ANSWERING_MS = 30_000


@contextlib.contextmanager
def catching_choosers(tab: Tab) -> Iterator[None]:
    """Meanwhile a file chooser is only an event."""

    def intercept(enabled: bool) -> None:
        for session in _pages(tab):
            session.send("Page.setInterceptFileChooserDialog", enabled=enabled)

    intercept(True)
    try:
        yield
    finally:
        intercept(False)


@contextlib.contextmanager
def answering_calls(tab: Tab, *, uploading: bool = False) -> Iterator[None]:
    """Answer print() and the file pickers in the tab's documents, and in those that load meanwhile."""
    options = {"milliseconds": _ANSWERING_MS, "printNote": PRINT_NOTE, "uploading": uploading}
    call = f"({own_world_function('system_dialogs').strip()})({msgspec.json.encode(options).decode()})"
    # On a page that has replaced the built-ins it needs, it must not show up as the page's error.
    source = f"try {{ {call} }} catch {{}}"
    added = {
        session: session.send("Page.addScriptToEvaluateOnNewDocument", source=source, runImmediately=True)
        for session in _pages(tab)
    }
    try:
        yield
    finally:
        for session, reply in added.items():
            reply.add_done_callback(functools.partial(_remove_script, session))


def _remove_script(session: Session, reply: asyncio.Future[Json]) -> None:
    if not reply.cancelled() and not reply.exception():
        session.send("Page.removeScriptToEvaluateOnNewDocument", **reply.result())


def _pages(tab: Tab) -> list[Session]:
    return [session for session in tab.sessions if session.kind in ("page", "iframe")]
