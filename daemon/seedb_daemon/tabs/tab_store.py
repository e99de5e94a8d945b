"""Stores tab ids and each agent's current tab, so that they survive a daemon restart."""

import contextlib
import logging
from pathlib import Path

from msgspec import Struct

from seedb.common import files
from seedb_daemon.tabs.tab import USER

_MARK = "last-tab-"


class Agent(Struct, omit_defaults=True):
    browser: str | None = None
    # True if the agent asked for this browser, and did not just get it as the default.
    chose: bool = False
    # Its current tab in each browser. One that has gone stays, so that the next command can say so.
    tabs: dict[str, str] = {}


class StoredTab(Struct, omit_defaults=True):
    id: str
    owner: str = USER
    last_ref: int = 0


class BrowserRun(Struct):
    """The tabs of a browser that outlives the daemon, by key."""

    run: str
    tabs: dict[str, StoredTab] = {}


class StoredTabs(files.Stored):
    last_tab: int = 0
    agents: dict[str, Agent] = {}
    runs: dict[str, BrowserRun] = {}


class TabStore:
    """The stored tabs. The last tab number is also an empty file's name, which survives a full disk."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "tabs.json"
        self.saved = files.load_or_set_aside(self._file, StoredTabs) or StoredTabs()
        marks = (mark.name.removeprefix(_MARK) for mark in folder.glob(f"{_MARK}*"))
        self._marked = max((int(mark) for mark in marks if mark.isdecimal()), default=0)
        self._failing = False
        if self._marked > self.saved.last_tab:
            # The file is out of date, so its current tabs cannot be trusted.
            self.saved.last_tab = self._marked
            self.saved.runs.clear()
            for agent in self.saved.agents.values():
                agent.tabs.clear()

    def save(self) -> None:
        """Write the file. If that fails, tabs go on working."""
        try:
            files.save(self._file, self.saved)
            self._failing = False
        except OSError as fault:
            if not self._failing:
                logging.warning("%s cannot be written: %s", self._file, fault)
                self._failing = True
                # Advance the number in the marker file, so that the next daemon sees that the file is stale.
                self.saved.last_tab += 1
        if self.saved.last_tab > self._marked:
            with contextlib.suppress(OSError):
                self._move_mark()

    def _move_mark(self) -> None:
        old, new = (self._file.with_name(f"{_MARK}{n}") for n in (self._marked, self.saved.last_tab))
        try:
            old.rename(new)
        except FileNotFoundError:
            new.touch(0o600)
        self._marked = self.saved.last_tab
