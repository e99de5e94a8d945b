"""The record of what was done, by which agent and where. It holds nothing that was typed or sent."""

import asyncio
import contextlib
import itertools
import logging
import os
import re
from collections import deque
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from seedb.common import files, limits
from seedb.common.errors import Error
from seedb.protocol.actions import Action, Back, Forward
from seedb.protocol.policy import Approval, ApprovalsApprove, ApprovalsDeny, AuditEntry
from seedb.web.redact import MASK
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.guard.pages import address_of
from seedb_daemon.guard.rules import PolicyFile
from seedb_daemon.guard.vault import VaultAccess
from seedb_daemon.tabs.tab import SEEDB, USER, Tab

_WEB = re.compile(r"((?:https?|wss?|file)://)(?:[^/?#]*@)?([^/?#]*)([^?#;]*)", re.I)
# Such as the token in a link that resets a password.
_LONG_ID = re.compile(r"(?=[^/]*\d)[^/]{20,}")
_LONGEST = 200
_MOST_DETAILS = 20


class _AuditLine(files.Stored):
    entry: AuditEntry = msgspec.field(name="deed")


class AuditLog(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._file = daemon.places.state / "audit.jsonl"
        self._older = self._file.with_suffix(".1.jsonl")
        # A file for each command under way. The next daemon adds those that a kill left to the audit.
        self._running = daemon.places.state / "running"
        self._started: dict[Call, tuple[Path, object]] = {}
        self._numbers = itertools.count()
        # Entries that a full disk kept out, to be written with the next.
        self._unwritten: deque[AuditEntry] = deque(maxlen=limits.LOGGED_ENTRIES)

    async def start(self) -> None:
        with contextlib.suppress(OSError, Error):
            for file in sorted(self._running.glob("*.jsonl"), key=lambda one: one.stat().st_mtime):
                self._unwritten += _entries_of(file)[-1:]
                if self._flush():
                    file.unlink()

    def start_of(self, call: Call) -> None:
        """Record a command that is about to act, with the outcome `unknown`. Later calls add what is new."""
        progress = call.progress
        file, known = self._started.get(call, (None, None))
        facts = progress.url, progress.tab, progress.approval, progress.details[:_MOST_DETAILS]
        if facts == known or not _is_notable(call):
            return
        file = file or self._running / f"{os.getpid()}-{next(self._numbers)}.jsonl"
        self._started[call] = file, facts
        try:
            files.private_folder(self._running)
            files.append_line(file, _line(self.entry_of(call, "unknown")))
        except OSError as fault:
            logging.warning("the start of a command could not be written to the audit: %s", fault)

    def end_of(self, call: Call, outcome: str) -> None:
        file, _ = self._started.pop(call, (None, None))
        if _is_notable(call):
            self._unwritten.append(self.entry_of(call, outcome))
            self._flush()
        if file:
            with contextlib.suppress(OSError):
                file.unlink()

    def _flush(self) -> bool:
        """False if the disk refuses. The command has happened, and failing it would invite a repeat."""
        try:
            while self._unwritten:
                size = files.append_line(self._file, _line(self._unwritten[0]))
                self._unwritten.popleft()
                if size > limits.AUDIT_BYTES:
                    self._file.replace(self._older)
        except OSError as fault:
            logging.warning("the audit could not be written: %s", fault)
        return not self._unwritten

    def entry_of(self, call: Call, outcome: str) -> AuditEntry:
        progress, tab = call.progress, call.progress.tab
        chosen = call.caller.settings.browser or call.daemon.tabs.agent(call.agent).browser
        url, details = self.daemon.service(VaultAccess).mask.apply((progress.url, progress.details))
        return self._entry(
            call.agent,
            call.request.command,
            outcome,
            url,
            browser=tab.browser.name if tab else chosen,
            tab=tab.id if tab and tab.owner != SEEDB else None,
            details=[detail[:_LONGEST] for detail in details[:_MOST_DETAILS]],
            approval=progress.approval,
        )

    def _entry(self, agent: str, command: str, outcome: str, url: str | None, **facts: Any) -> AuditEntry:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return AuditEntry(
            time=now, agent=agent, command=command, outcome=outcome, url=self.place(url), **facts
        )

    async def close(self) -> None:
        self._flush()

    def decided(self, approval: Approval) -> None:
        verb = ApprovalsApprove if approval.status == "approved" else ApprovalsDeny
        self._unwritten.append(
            self._entry(USER, verb.command, "done", approval.told_of, tab=approval.tab, approval=approval.id)
        )
        self._flush()

    def user_did(self, what: str, tab: Tab | None = None) -> None:
        url = self.daemon.service(VaultAccess).mask.text(address_of(tab)) if tab else None
        self._unwritten.append(self._entry(USER, what, "done", url, tab=tab and tab.id))
        self._flush()

    def read(self) -> list[AuditEntry]:
        return [*_entries_of(self._older), *_entries_of(self._file), *self._unwritten.copy()]

    def place(self, url: str | None) -> str | None:
        """An address with nothing in it that could be a secret."""
        parts = _WEB.match((url or "")[: 10 * _LONGEST])
        if not url or not parts:
            return url and url.partition(":")[0] + ":"
        hidden = self.daemon.service(PolicyFile).level_of(url) == "deny"
        path = "" if hidden else _LONG_ID.sub(MASK, parts[3])
        return (parts[1] + parts[2] + path)[:_LONGEST]


def _line(entry: AuditEntry) -> bytes:
    return msgspec.json.encode(_AuditLine(entry=entry))


def _entries_of(file: Path) -> list[AuditEntry]:
    entries = []
    for line in file.read_bytes().splitlines() if file.exists() else []:
        # A kill can leave half a line.
        with contextlib.suppress(msgspec.DecodeError, UnicodeError):
            entries.append(files.decode(line, _AuditLine, file).entry)
    return entries


async def audit(call: Call, proceed: Proceed) -> Any:
    fault = None
    try:
        return await proceed()
    except BaseException as raised:
        fault = raised
        raise
    finally:
        progress, tab = call.progress, call.progress.tab
        if tab and isinstance(call.request, Back | Forward):
            progress.url = address_of(tab)
        if call.parent and call.parent.request.address:
            above = call.parent.progress
            above.tab, above.outcome = above.tab or tab, above.outcome or progress.outcome
        call.daemon.service(AuditLog).end_of(call, outcome_of(call, fault))


def outcome_of(call: Call, fault: BaseException | None) -> str:
    if call.progress.outcome or not fault:
        return call.progress.outcome or "done"
    if isinstance(fault, asyncio.CancelledError):
        return "TIMEOUT" if call.remaining <= 0 else "cancelled"
    return fault.code.value if isinstance(fault, Error) else "INTERNAL"


def _is_notable(call: Call) -> bool:
    """True if it acts, navigates or was refused, unless its parent command's entry says the same."""
    request = call.request
    if call.progress.refused or call.progress.approval:
        return True
    if isinstance(request, ApprovalsApprove | ApprovalsDeny) or (call.parent and call.parent.request.address):
        return False
    went = isinstance(request, Action) or (request.address and not request.internal)
    return bool(request.writes or request.acts or call.progress.sent_input or went)
