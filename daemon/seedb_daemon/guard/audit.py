"""The record of what was done, by which agent and where. It holds nothing that was typed or sent."""

import asyncio
import contextlib
import logging
import os
import re
from datetime import UTC, datetime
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
from seedb_daemon.tabs.tab import SEEDB, USER

_WEB = re.compile(r"((?:https?|wss?|file)://)(?:[^/?#]*@)?([^/?#]*)([^?#;]*)", re.I)
# Such as the token in a link that resets a password.
_LONG_ID = re.compile(r"(?=[^/]*\d)[^/]{20,}")
_LONGEST = 200


class _AuditLine(files.Stored):
    entry: AuditEntry = msgspec.field(name="deed")


class AuditLog(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._file = daemon.places.state / "audit.jsonl"
        self._older = self._file.with_suffix(".1.jsonl")

    def add(self, agent: str, command: str, outcome: str, url: str | None, **facts: Any) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        entry = AuditEntry(
            time=now, agent=agent, command=command, outcome=outcome, url=self._place(url), **facts
        )
        try:
            with open(self._file, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(msgspec.json.encode(_AuditLine(entry=entry)) + b"\n")
                full = file.tell() > limits.AUDIT_BYTES
            if full:
                self._file.replace(self._older)
        except OSError:
            # The command has happened, and failing it would invite a repeat.
            logging.exception("the audit could not be written")

    def decided(self, approval: Approval) -> None:
        verb = ApprovalsApprove if approval.status == "approved" else ApprovalsDeny
        url = approval.page or f"https://{approval.sites[0]}"
        self.add(USER, verb.command, "done", url, tab=approval.tab, approval=approval.id)

    def read(self) -> list[AuditEntry]:
        entries = []
        for file in (self._older, self._file):
            for line in file.read_bytes().splitlines() if file.exists() else []:
                # A full disk can leave half a line.
                with contextlib.suppress(msgspec.DecodeError):
                    entries.append(files.decode(line, _AuditLine, file).entry)
        return entries

    def _place(self, url: str | None) -> str | None:
        parts = _WEB.match((url or "")[: 10 * _LONGEST])
        if not url or not parts:
            return url and url.partition(":")[0] + ":"
        hidden = self.daemon.service(PolicyFile).level_of(url) == "deny"
        path = "" if hidden else _LONG_ID.sub(MASK, parts[3])
        return (parts[1] + parts[2] + path)[:_LONGEST]


async def audit(call: Call, proceed: Proceed) -> Any:
    outcome = "done"
    try:
        return await proceed()
    except Error as error:
        outcome = error.code.value
        raise
    except asyncio.CancelledError:
        outcome = "TIMEOUT" if call.remaining <= 0 else "cancelled"
        raise
    except Exception:
        outcome = "INTERNAL"
        raise
    finally:
        progress, tab = call.progress, call.progress.tab
        if tab and isinstance(call.request, Back | Forward):
            progress.url = address_of(tab)
        if call.parent and call.parent.request.address:
            above = call.parent.progress
            above.tab, above.outcome = above.tab or tab, above.outcome or progress.outcome
        if _is_notable(call):
            chosen = call.caller.settings.browser or call.daemon.tabs.agent(call.agent).browser
            call.daemon.service(AuditLog).add(
                call.agent,
                call.request.command,
                progress.outcome or outcome,
                progress.url,
                browser=tab.browser.name if tab else chosen,
                tab=tab.id if tab and tab.owner != SEEDB else None,
                details=[detail[:_LONGEST] for detail in progress.details[:20]],
                approval=progress.approval,
            )


def _is_notable(call: Call) -> bool:
    """It changed something, went somewhere or was refused, and the command above it does not say the same."""
    request = call.request
    if call.progress.refused or call.progress.approval:
        return True
    if isinstance(request, ApprovalsApprove | ApprovalsDeny) or (call.parent and call.parent.request.address):
        return False
    went = isinstance(request, Action) or (request.address and not request.internal)
    return bool(request.writes or request.acts or call.progress.sent_input or went)
