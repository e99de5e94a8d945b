"""What a tab's pages have logged and thrown."""

from collections import deque
from collections.abc import Awaitable
from typing import Any

from seedb.common import limits
from seedb.protocol.data import ConsoleMessage
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.tab import Part, Tab

_LONGEST_TEXT = 2000


class Console(Part):
    """Makes the tab emit "page error" with the text of each uncaught exception."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        # Each with the addresses of its page and its script.
        self._log: deque[tuple[ConsoleMessage, set[str]]] = deque(maxlen=limits.LOGGED_ENTRIES)
        # The origin of each JavaScript context, by its session's id and its own.
        self._origins: dict[tuple[str | None, int], str] = {}
        self._newest = 0.0
        self._replayed_until = 0.0
        tab.on("Runtime.consoleAPICalled", self._logged)
        tab.on("Runtime.exceptionThrown", self._thrown)
        tab.on("Runtime.executionContextCreated", self._context_created)

    @property
    def log(self) -> list[ConsoleMessage]:
        denied = {url for url in set().union(*(urls for _, urls in self._log)) if self._is_denied(url)}
        return [message for message, urls in self._log if not urls & denied]

    def clear(self) -> None:
        self._log.clear()

    def _is_denied(self, url: str) -> bool:
        return self.tab.rule_for(url) == "deny"

    def _context_created(self, event: Json, session: Session) -> None:
        context = event["context"]
        frame = self.tab.part(Frames).by_id.get(context.get("auxData", {}).get("frameId", ""))
        # A sandboxed frame has no origin.
        origin = context["origin"] if context["origin"].startswith("http") else frame.url if frame else ""
        self._origins.pop((session.id, context["id"]), None)
        self._origins[session.id, context["id"]] = origin
        if len(self._origins) > limits.LOGGED_ENTRIES:
            del self._origins[next(iter(self._origins))]

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        # Chrome tells a new session of all that the page has logged so far.
        if session.kind == "page":
            self._replayed_until = self._newest
        return [] if session.kind in ("page", "iframe") else [session.send("Runtime.enable")]

    def _logged(self, event: Json, session: Session) -> None:
        if event["type"] not in ("endGroup", "clear"):
            self._add(event, event, session, event["type"], " ".join(map(_shown, event["args"])))

    def _thrown(self, event: Json, session: Session) -> None:
        details = event["exceptionDetails"]
        text = _shown(details["exception"]) if "exception" in details else details["text"]
        if entry := self._add(event, details, session, "exception", text):
            self.tab.emit("page error", entry.text[:300])

    def _add(
        self, event: Json, details: Json, session: Session, level: str, text: str
    ) -> ConsoleMessage | None:
        if event["timestamp"] <= self._replayed_until:
            return None
        self._newest = max(self._newest, event["timestamp"])
        top = next(iter(details.get("stackTrace", {}).get("callFrames", [])), None)
        script = top["url"][:300] if top else ""
        origin = self._origins.get((session.id, details.get("executionContextId", 0)), "")
        urls = {url for url in (script, origin) if url and not url.startswith("data:")}
        if any(map(self._is_denied, urls)):
            return None
        source = f"{script}:{top['lineNumber'] + 1}" if top and script else None
        self._log.append((ConsoleMessage(level=level, text=text[:_LONGEST_TEXT], source=source), urls))
        return self._log[-1][0]


def _shown(value: Json) -> str:
    if "value" in value:
        plain = value["value"]
        return plain if isinstance(plain, str) else {None: "null"}.get(plain) or str(plain).lower()
    preview = value.get("preview")
    if not preview or value.get("subtype") not in (None, "array"):
        return str(value.get("description", value["type"])).partition("\n    at ")[0]
    listed = value.get("subtype") == "array"
    items = [("" if listed else f"{one['name']}: ") + one.get("value", "") for one in preview["properties"]]
    inner = ", ".join(items + ["…"] * preview["overflow"])
    return f"[{inner}]" if listed else f"{{{inner}}}"
