"""How far a command got, for the audit and for `--once`."""

from typing import Literal

from seedb_daemon.tabs.tab import Tab


class CallProgress:
    def __init__(self) -> None:
        self.url: str | None = None
        self.tab: Tab | None = None
        # The elements that it aimed at, or the function that it ran. Never a value.
        self.details: list[str] = []
        self.approval: str | None = None
        self.sent_input = False
        # The policy stopped this very command, rather than one that it ran.
        self.refused = False
        # The audit's outcome, where it is neither `done` nor an error's code.
        self.outcome: Literal["repeat", "withheld"] | None = None

    def reached(self, tab: Tab, url: str, element: str | None = None) -> None:
        self.tab = self.tab or tab
        if not self.url or (element and not url.startswith("about:")):
            self.url = url
        if element and element not in self.details:
            self.details.append(element)
