"""What agents have asked to do on `ask` sites. It is kept in memory, like the pages that it is about."""

import asyncio
import secrets

from msgspec import Struct

from seedb.protocol import limits
from seedb.protocol.errors import Code, Error
from seedb.protocol.policy import Approval
from seedb_daemon.browsers.browser import Browser
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.browsers.extension.driver import ExtensionBrowser
from seedb_daemon.page.tab import Tab
from seedb_daemon.server.daemon import Daemon, Service
from seedb_daemon.server.policy.audit import AuditLog
from seedb_daemon.server.policy.pages import load_of, state_of
from seedb_daemon.tasks import spawn


class Wish(Struct, eq=False):
    approval: Approval
    # The same for a repeat of the same command by the same agent.
    identity: bytes
    tab: Tab | None
    # The page's `load_of` and `state_of` when it was asked.
    load: str
    state: str

    @property
    def has_navigated(self) -> bool:
        return bool(self.tab and load_of(self.tab) != self.load)


class Approvals(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.wishes: dict[str, Wish] = {}
        # The sites that each approved and running command may act on, by its caller's `grant`.
        self.grants: dict[str, set[str]] = {}
        daemon.browsers.on("added", self._serve_popup)

    def redeem(self, wish: Wish) -> Wish:
        """Use up the approval of this very wish, or ask for one."""
        earlier = next((one for one in self.wishes.values() if one.identity == wish.identity), None)
        lapse = ""
        if earlier and earlier.approval.status == "denied":
            raise Error(Code.DENIED, f"the user refused this ({earlier.approval.id})", "do not ask again")
        if earlier and (earlier.state, earlier.approval.details) != (wish.state, wish.approval.details):
            self._drop(earlier)
            lapse = f"; {earlier.approval.id} lapsed, since the page has changed"
            earlier = None
        if earlier and earlier.approval.status == "approved":
            self._drop(earlier)
            return earlier
        asked = (earlier or self._add(wish)).approval
        message = f"{asked.command} on {', '.join(asked.sites)} needs the user's approval {asked.id}{lapse}"
        hint = f"ask the user to run `seedb approvals approve {asked.id}`, or to use the extension's popup; "
        raise Error(Code.NEEDS_APPROVAL, message, hint + "then repeat this command unchanged")

    def keep(self, wish: Wish) -> None:
        self.wishes[wish.approval.id] = wish
        asyncio.get_running_loop().call_later(limits.APPROVAL_SECONDS, self._drop, wish)
        self._show()

    def get(self, id: str) -> Wish:
        if id.strip().lower() not in self.wishes:
            message = f"there is no approval {id!r}; it may have been used, or have lapsed"
            raise Error(Code.BAD_VALUE, message, "see: seedb approvals list")
        return self.wishes[id.strip().lower()]

    async def approve(self, id: str) -> None:
        wish = self.get(id)
        # A tab that seedb has let go of is looked at when the command is repeated.
        tab = wish.tab
        if tab and (tab.fault or (tab.sessions and await state_of(tab, wish.approval.sites) != wish.state)):
            self._drop(wish)
            raise Error(
                Code.CHANGED, f"{id} has lapsed, since the page has changed", "the agent must ask again"
            )
        self._decided(wish, approved=True)

    def deny(self, id: str) -> None:
        self._decided(self.get(id), approved=False)

    def _decided(self, wish: Wish, *, approved: bool) -> None:
        wish.approval.status = "approved" if approved else "denied"
        self.daemon.service(AuditLog).decided(wish.approval)
        self._show()

    def _add(self, wish: Wish) -> Wish:
        if len(self.wishes) >= limits.APPROVALS:
            self._drop(next(iter(self.wishes.values())))
        wish.approval.id = f"a{secrets.token_hex(4)}"
        self.keep(wish)
        return wish

    def _drop(self, wish: Wish) -> None:
        if self.wishes.pop(wish.approval.id, None):
            self._show()

    def _show(self) -> None:
        pending = [wish.approval for wish in self.wishes.values() if wish.approval.status == "pending"]
        for browser in self.daemon.browsers.connected.values():
            if isinstance(browser, ExtensionBrowser):
                browser.show(approvals=[{"id": one.id, "text": one.render()} for one in pending])

    def _serve_popup(self, browser: Browser) -> None:
        browser.on("popup", lambda said: spawn(self._hear(said)))
        self._show()

    async def _hear(self, said: Json) -> None:
        if "approve" in said:
            await self.approve(said["approve"])
        elif "deny" in said:
            self.deny(said["deny"])
