"""The secrets that the daemon has come across, known by where they were typed and not by a name."""

from collections.abc import Callable

from seedb.common import limits
from seedb.web.redact import Redactor
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.core.call import Call
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.tab import Tab

# A shorter value, such as one box of a code, would be found in all ordinary text.
_SHORTEST = 3


class KnownSecrets(Service):
    """A tab emits "secret" with each value that it finds. None is ever dropped, or written to disk."""

    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._values: dict[str, None] = {}
        self._listeners: list[Callable[[str], None]] = []

    async def start(self) -> None:
        self.daemon.tabs.on("added", self._watch)
        for tab in self.daemon.tabs.all.values():
            self._watch(tab)

    def add(self, value: str) -> None:
        if _SHORTEST <= len(value) <= limits.SECRET_BYTES and value not in self._values:
            self._values[value] = None
            for listener in self._listeners:
                listener(value)

    def redactor(self) -> Redactor:
        """A redactor that knows them all, for the request log."""
        return Redactor(self._values)

    def subscribe(self, listener: Callable[[str], None]) -> Callable[[], None]:
        """Call the listener with each secret, now and later. Returns the function that ends that."""
        for value in self._values:
            listener(value)
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def _watch(self, tab: Tab) -> None:
        tab.on("secret", self.add)
        tab.on("acting", self._typed_into)
        tab.on("Page.javascriptDialogClosed", self._answered)

    def _typed_into(self, call: Call, element: Element) -> None:
        if element.sensitive:
            self.add(getattr(call.request, "text", ""))

    def _answered(self, event: Json, session: Session) -> None:
        self.add(event["userInput"])
