"""Answers alerts, confirms, prompts and leave-page questions, so that none blocks a command."""

import contextlib
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from seedb.common import limits
from seedb.protocol.actions import Dialog
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.tabs.tab import USER, Part, Tab
from seedb_daemon.util.tasks import spawn

_LONGEST_MESSAGE = 1000


class DialogAnswer(NamedTuple):
    accept: bool
    text: str | None = None


class Dialogs(Part):
    """Makes the tab emit "dialog" with each `Dialog`."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.log: deque[Dialog] = deque(maxlen=limits.LOGGED_ENTRIES)
        # Set while an action runs.
        self.answer: DialogAnswer | None = None
        self._left_open: tuple[Dialog, Session] | None = None
        tab.on("Page.javascriptDialogOpening", self._opened)
        tab.on("Page.javascriptDialogClosed", self._closed)
        tab.on("used", self._clear_the_way)
        tab.on("opened", self._follow)

    @contextlib.contextmanager
    def answering(self, answer: DialogAnswer | None) -> Iterator[None]:
        self.answer = answer
        try:
            yield
        finally:
            self.answer = None

    @property
    def awaits_user(self) -> bool:
        return bool(self._left_open)

    def _follow(self, popup: Tab) -> None:
        """Attach to a popup, to answer its dialogs. It may share this tab's process, and would block both."""
        if self.tab.sessions and (self.tab.users or self.tab.owner != USER):
            spawn(popup.attach(self.tab.settings))

    def _opened(self, event: Json, session: Session) -> None:
        dialog = Dialog(type=event["type"], message=event["message"][:_LONGEST_MESSAGE], answer="open")
        self.log.append(dialog)
        if self.tab.owner == USER and not self.tab.users:
            self._left_open = dialog, session
        else:
            answer = self.answer or DialogAnswer(accept=False)
            text = event.get("defaultPrompt", "") if answer.text is None else answer.text
            _answer(dialog, session, answer.accept, text)
        self.tab.emit("dialog", dialog)

    def _closed(self, event: Json, session: Session) -> None:
        if self._left_open:
            self._left_open[0].answer = "accepted" if event["result"] else "dismissed"
            self._left_open = None

    def _clear_the_way(self) -> None:
        if self._left_open:
            _answer(*self._left_open, False, "")
            self._left_open = None


def _answer(dialog: Dialog, session: Session, accept: bool, text: str) -> None:
    dialog.answer = "accepted" if accept else "dismissed"
    session.send("Page.handleJavaScriptDialog", accept=accept, promptText=text)
