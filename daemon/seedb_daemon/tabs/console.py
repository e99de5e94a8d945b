"""What a tab's pages have logged and thrown."""

from collections import deque
from collections.abc import Awaitable
from typing import Any

from seedb.common import limits
from seedb.protocol.data import ConsoleMessage
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.tabs.tab import Part, Tab

_LONGEST_TEXT = 2000


class Console(Part):
    """Makes the tab emit "page error" with the text of each uncaught exception."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.log: deque[ConsoleMessage] = deque(maxlen=limits.LOGGED_ENTRIES)
        self._newest = 0.0
        self._replayed_until = 0.0
        tab.on("Runtime.consoleAPICalled", self._logged)
        tab.on("Runtime.exceptionThrown", self._thrown)

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        # Chrome tells a new session of all that the page has logged so far.
        if session.kind == "page":
            self._replayed_until = self._newest
        return [] if session.kind in ("page", "iframe") else [session.send("Runtime.enable")]

    def _logged(self, event: Json, session: Session) -> None:
        if event["type"] not in ("endGroup", "clear"):
            self._add(event, event["type"], " ".join(map(_shown, event["args"])), event.get("stackTrace"))

    def _thrown(self, event: Json, session: Session) -> None:
        details = event["exceptionDetails"]
        text = _shown(details["exception"]) if "exception" in details else details["text"]
        if entry := self._add(event, "exception", text, details.get("stackTrace")):
            self.tab.emit("page error", entry.text[:300])

    def _add(self, event: Json, level: str, text: str, stack: Json | None) -> ConsoleMessage | None:
        if event["timestamp"] <= self._replayed_until:
            return None
        self._newest = max(self._newest, event["timestamp"])
        top = next(iter(stack["callFrames"]), None) if stack else None
        if top and top["url"] and self.tab.rule_for(top["url"]) == "deny":
            return None
        source = f"{top['url'][:300]}:{top['lineNumber'] + 1}" if top and top["url"] else None
        self.log.append(ConsoleMessage(level=level, text=text[:_LONGEST_TEXT], source=source))
        return self.log[-1]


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
