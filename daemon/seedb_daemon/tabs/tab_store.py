"""What is known of tabs and agents from one daemon to the next."""

import contextlib
import logging
from pathlib import Path

from msgspec import Struct

from seedb.common import files
from seedb_daemon.tabs.tab import USER

_MARK = "last-tab-"


class Agent(Struct, omit_defaults=True):
    browser: str | None = None
    # It asked for that browser, and did not just come to it for want of another.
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
    """The last tab's number is also the name of an empty file, which no damage or full disk can lose."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "tabs.json"
        self.saved = files.load_or_set_aside(self._file, StoredTabs) or StoredTabs()
        marks = (mark.name.removeprefix(_MARK) for mark in folder.glob(f"{_MARK}*"))
        self._marked = max((int(mark) for mark in marks if mark.isdecimal()), default=0)
        self._failing = False
        if self._marked > self.saved.last_tab:
            # The file missed some changes, so a tab that it calls current may be the wrong one.
            self.saved.last_tab = self._marked
            self.saved.runs.clear()
            for agent in self.saved.agents.values():
                agent.tabs.clear()

    def save(self) -> None:
        """Tabs go on working where nothing can be written."""
        try:
            files.save(self._file, self.saved)
            self._failing = False
        except OSError as fault:
            if not self._failing:
                logging.warning("%s cannot be written: %s", self._file, fault)
                self._failing = True
                # Puts the mark ahead of the file.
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
