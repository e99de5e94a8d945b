"""Answers alerts, confirms, prompts and leave-page questions, so that none blocks a command."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from seedb.common import limits
from seedb.protocol.actions import Dialog
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.tab import USER, Part, Tab
from seedb_daemon.util.tasks import spawn

_LONGEST_MESSAGE = 1000


class DialogAnswer(NamedTuple):
    accept: bool
    text: str | None = None
    # Whether a confirm or prompt of this frame may be accepted, which can change something on its site.
    may_accept: Callable[[Frame | None, str], bool] = lambda frame, url: True


class Dialogs(Part):
    """Makes the tab emit "dialog" with each `Dialog`."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        # Each with the addresses of its frame and its page.
        self._log: deque[tuple[Dialog, list[str]]] = deque(maxlen=limits.LOGGED_ENTRIES)
        # Set while an action runs.
        self.answer: DialogAnswer | None = None
        self._left_open: tuple[Dialog, Session] | None = None
        # What the prompt that is left open proposes.
        self.default_text = ""
        tab.on("Page.javascriptDialogOpening", self._opened)
        tab.on("Page.javascriptDialogClosed", self._closed)
        tab.on("used", lambda: self.answer_open(False))
        tab.on("opened", self._follow)

    @contextlib.contextmanager
    def answering(self, answer: DialogAnswer | None) -> Iterator[None]:
        self.answer = answer
        try:
            yield
        finally:
            self.answer = None

    @property
    def log(self) -> list[Dialog]:
        return [dialog for dialog, urls in self._log if not self._is_denied(urls)]

    def _is_denied(self, urls: list[str]) -> bool:
        return any(self.tab.rule_for(url) == "deny" for url in urls)

    @property
    def open(self) -> Dialog | None:
        """The dialog that is left for the user to answer."""
        return self._left_open[0] if self._left_open else None

    def _follow(self, popup: Tab) -> None:
        """Attach to a popup, to answer its dialogs. It may share this tab's process, and would block both."""
        if self.tab.sessions and (self.tab.users or self.tab.owner != USER or self.tab.taken):
            spawn(popup.attach(self.tab.settings))

    def _opened(self, event: Json, session: Session) -> None:
        dialog = Dialog(type=event["type"], message=event["message"][:_LONGEST_MESSAGE], answer="open")
        frame = self.tab.part(Frames).by_id.get(event.get("frameId", ""))
        urls = [event["url"], *(_addresses_from(frame) or [self.tab.target.url])]
        self._log.append((dialog, [url[: limits.ADDRESS_CHARACTERS] for url in urls]))
        if self.tab.is_in_users_hands:
            self._left_open, self.default_text = (dialog, session), event.get("defaultPrompt", "")
        else:
            answer = self.answer or DialogAnswer(accept=False)
            text = event.get("defaultPrompt", "") if answer.text is None else answer.text
            asks = dialog.type in ("confirm", "prompt")
            _answer(
                dialog, session, answer.accept and (not asks or answer.may_accept(frame, event["url"])), text
            )
        if not self._is_denied(urls):
            self.tab.emit("dialog", dialog)

    def _closed(self, event: Json, session: Session) -> None:
        if self._left_open:
            self._left_open[0].answer = "accepted" if event["result"] else "dismissed"
            self._left_open = None

    def answer_open(self, accept: bool, text: str = "") -> None:
        if self._left_open:
            _answer(*self._left_open, accept, text)
            self._left_open = None


def _addresses_from(frame: Frame | None) -> list[str]:
    return [frame.url, *_addresses_from(frame.parent)] if frame else []


def _answer(dialog: Dialog, session: Session, accept: bool, text: str) -> None:
    dialog.answer = "accepted" if accept else "dismissed"
    session.send("Page.handleJavaScriptDialog", accept=accept, promptText=text)
