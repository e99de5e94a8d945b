"""Approvals for `ask` sites. They are kept only in memory, since they lapse with their pages."""

import asyncio
import secrets

from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.policy import Approval
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.guard.audit import AuditLog
from seedb_daemon.guard.pages import load_of, state_of
from seedb_daemon.guard.popups import Popups
from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.util.tasks import spawn


class PendingApproval(Struct, eq=False):
    approval: Approval
    # The same for a repeat of the same command by the same agent.
    identity: bytes
    tab: Tab | None
    # The page's `load_of` and `state_of` when it was asked.
    load: str
    state: str
    targets: list[Element]

    @property
    def has_navigated(self) -> bool:
        return bool(self.tab and load_of(self.tab) != self.load)


class Approvals(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.by_id: dict[str, PendingApproval] = {}
        # The sites that each approved and running command may act on, by its caller's `grant`.
        self.grants: dict[str, set[str]] = {}
        self._popups = daemon.service(Popups)
        self._popups.on_choice("approve", lambda id: spawn(self.approve(id)))
        self._popups.on_choice("deny", self.deny)

    def redeem(self, pending: PendingApproval) -> PendingApproval:
        """Use up this command's approval. If it has none, add a pending one and raise `NEEDS_APPROVAL`."""
        earlier = next((one for one in self.by_id.values() if one.identity == pending.identity), None)
        lapse = ""
        if earlier and earlier.approval.status == "denied":
            raise Error(Code.DENIED, f"the user refused this ({earlier.approval.id})", "do not ask again")
        if earlier and (earlier.state, earlier.approval.details) != (pending.state, pending.approval.details):
            self._drop(earlier)
            lapse = f"; {earlier.approval.id} lapsed, since the page has changed"
            earlier = None
        if earlier and earlier.approval.status == "approved":
            self._drop(earlier)
            return earlier
        asked = (earlier or self._add(pending)).approval
        where = f" on {', '.join(asked.sites)}" if asked.sites else ""
        message = f"{asked.command}{where} needs the user's approval {asked.id}{lapse}"
        hint = f"ask the user to run `seedb approvals approve {asked.id}`, or to use the popup or dashboard; "
        raise Error(Code.NEEDS_APPROVAL, message, hint + "then repeat this command unchanged")

    def keep(self, pending: PendingApproval) -> None:
        self.by_id[pending.approval.id] = pending
        asyncio.get_running_loop().call_later(limits.APPROVAL_SECONDS, self._drop, pending)
        self._changed(pending, pending.approval.status)

    def get(self, id: str) -> PendingApproval:
        if id.strip().lower() not in self.by_id:
            message = f"there is no approval {id!r}; it may have been used, or have lapsed"
            raise Error(Code.BAD_VALUE, message, "see: seedb approvals list")
        return self.by_id[id.strip().lower()]

    async def approve(self, id: str) -> None:
        pending = self.get(id)
        # A detached tab is compared when the command is repeated.
        tab = pending.tab
        if tab and (
            tab.fault or (tab.sessions and await state_of(tab, pending.approval.sites) != pending.state)
        ):
            self._drop(pending)
            raise Error(
                Code.CHANGED, f"{id} has lapsed, since the page has changed", "the agent must ask again"
            )
        self._decided(pending, approved=True)

    def deny(self, id: str) -> None:
        self._decided(self.get(id), approved=False)

    def withdraw(self, id: str, agent: str) -> None:
        """Drop an agent's own approval. A refusal stays."""
        pending = self.by_id.get(id)
        if pending and pending.approval.agent == agent and pending.approval.status != "denied":
            self._drop(pending)

    def _decided(self, pending: PendingApproval, *, approved: bool) -> None:
        pending.approval.status = "approved" if approved else "denied"
        self.daemon.service(AuditLog).decided(pending.approval)
        self._changed(pending, pending.approval.status)

    def _add(self, pending: PendingApproval) -> PendingApproval:
        if len(self.by_id) >= limits.APPROVALS:
            self._drop(next(iter(self.by_id.values())))
        pending.approval.id = f"a{secrets.token_hex(4)}"
        self.keep(pending)
        return pending

    def _drop(self, pending: PendingApproval) -> None:
        if self.by_id.pop(pending.approval.id, None):
            self._changed(pending, "gone")

    def _changed(self, pending: PendingApproval, event: str) -> None:
        waiting = [one.approval for one in self.by_id.values() if one.approval.status == "pending"]
        self._popups.show("approvals", {one.id: one.render() for one in waiting})
        asked = pending.approval
        facts = {name: getattr(asked, name) for name in ("id", "agent", "browser", "tab", "command")}
        url = self.daemon.service(AuditLog).place(asked.told_of)
        self.daemon.events.emit("approval", event, url=url, **facts)
