"""Turns what a person does in a tab into steps. The page's side is tabs/js/recorder.js."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from seedb.web.redact import is_secret_name
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.network.raw import Scripts
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.tab import Part, Tab
from seedb_daemon.tabs.world import WORLD_NAME, bundle
from seedb_daemon.tracing.events import TraceStep
from seedb_daemon.tracing.writer import Writer
from seedb_daemon.util.tasks import spawn

_BINDING = "seedbStep"
# Typing is written once it pauses for this long.
_PAUSE_SECONDS = 0.5


class _Binding(Part):
    """Gives seedb's world in each document, and not the page's, a function that reaches the daemon."""

    wanted = False

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        if not self.wanted or session.kind not in ("page", "iframe"):
            return []
        return [session.send("Runtime.addBinding", name=_BINDING, executionContextName=WORLD_NAME)]


class InputRecorder:
    def __init__(
        self, tab: Tab, writer: Writer, new_step: Callable[..., TraceStep], acted: Callable[[], None]
    ) -> None:
        # How many of seedb's own commands are at work. Their input is trusted too.
        self.muted = 0
        self._tab = tab
        self._writer = writer
        self._new_step = new_step
        self._acted = acted
        self._last: TraceStep | None = None
        self._unwritten: asyncio.TimerHandle | None = None
        self._page_asked = False

    def listeners(self) -> dict[str, Callable[..., None]]:
        return {
            "Runtime.bindingCalled": self._told,
            "Page.frameRequestedNavigation": self._requested,
            "Page.frameStartedNavigating": self._navigating,
            "Page.javascriptDialogClosed": self._dialog_closed,
        }

    def install(self) -> Awaitable[None]:
        binding = self._tab.part(_Binding)
        binding.wanted = True
        for session in self._tab.sessions:
            binding.prepare(session)
        return self._tab.part(Scripts).add(
            "trace", f"{bundle()}; seedb.startRecording()", worldName=WORLD_NAME
        )

    def uninstall(self) -> None:
        self._tab.part(_Binding).wanted = False
        self._tab.part(Scripts).remove("trace")
        for frame in self._tab.part(Frames).by_id.values():
            spawn(frame.call("stopRecording"))

    def flush(self, *, ends_scroll: bool = False) -> None:
        """Write the step that is under way, so that a password is known before a request carries it."""
        step = self._last
        if step and self._unwritten:
            self._unwritten.cancel()
            self._unwritten = None
            if step.typed:
                self._writer.typed(step.typed, secret=step.secret)
            self._writer.add(step)
            self._acted()
        if step and ends_scroll and step.command == "scroll":
            self._last = None

    def interrupt(self) -> None:
        """Whatever the person does next is a new step."""
        self.flush()
        self._last = None

    def _told(self, event: Json, session: Session) -> None:
        if event["name"] == _BINDING and not self.muted:
            told = msgspec.json.decode(event["payload"].encode(errors="replace"))
            field = told.get("field", "")
            secret = told["action"]["command"] == "fill" and (told["secret"] or is_secret_name(field))
            control = {name: told[name] for name in ("control", "choice") if name in told}
            self._add(told["action"], field=field, secret=secret, **control)

    def _add(self, action: dict[str, Any], **facts: Any) -> None:
        frames = self._tab.part(Frames)
        shown = [action["url"]] if "url" in action else [frame.url for frame in frames.by_id.values()]
        if any(self._tab.rule_for(url) == "deny" for url in shown):
            return
        last = self._last
        goes_on = action["command"] in ("fill", "select", "scroll")
        if (
            last
            and goes_on
            and all(last.action.get(k) == action.get(k) for k in ("command", "target", "to", "within"))
        ):
            if "px" in action:
                action["px"] += last.action["px"]
            self._last = replace(last, action=action, until=time.time())
        else:
            self.flush()
            self._last = self._new_step(self._tab, "person", action, **facts)
        if self._unwritten:
            self._unwritten.cancel()
        self._unwritten = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self.flush)
        if not goes_on:
            self.flush()

    def _is_top(self, event: Json) -> bool:
        frame = self._tab.part(Frames).by_id.get(event["frameId"])
        return bool(frame and not frame.parent_id)

    def _requested(self, event: Json, session: Session) -> None:
        if self._is_top(event) and event["disposition"] == "currentTab":
            self._page_asked = True

    def _navigating(self, event: Json, session: Session) -> None:
        """One that neither the page nor seedb asked for came from the address bar or its buttons."""
        if not self._is_top(event):
            return
        asked, self._page_asked = self._page_asked, False
        opening = self._tab.opener and self._tab.part(Frames).main.url in ("", "about:blank")
        if not (asked or opening or self.muted) and event["url"].startswith(("http", "file")):
            reloads = event["navigationType"].startswith("reload")
            self._add({"command": "reload"} if reloads else {"command": "goto", "url": event["url"]})

    def _dialog_closed(self, event: Json, session: Session) -> None:
        if self._last and not self.muted:
            text = {"dialog_text": event["userInput"]} if event["userInput"] else {}
            answer = text if event["result"] else {"dialog": "dismiss"}
            self._last = replace(self._last, action=self._last.action | answer)
            self._writer.add(self._last)
