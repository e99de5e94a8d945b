"""Enforces the policy on every command, from what its request type declares."""

import asyncio
import contextlib
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Action, Back, Fill, Goto, Scroll
from seedb.protocol.base import Request, Result
from seedb.protocol.caller import Ask
from seedb.protocol.policy import Approval, Rule
from seedb.protocol.sites import CallFunction
from seedb.web.urls import to_url
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.core.locate import locate
from seedb_daemon.guard import pages, supervision
from seedb_daemon.guard.approvals import Approvals, PendingApproval
from seedb_daemon.guard.audit import AuditLog
from seedb_daemon.guard.dashboards import Dashboards, own_dashboard
from seedb_daemon.guard.downloads import TabDownloads
from seedb_daemon.guard.inputs import HeldStdin, describe_files, describe_stdin
from seedb_daemon.guard.pauses import paused
from seedb_daemon.guard.rules import REST, Policy, PolicyFile, sites_of
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.model.element import Element, resolve
from seedb_daemon.tabs.model.view import look
from seedb_daemon.tabs.tab import USER, Tab
from seedb_daemon.tabs.world import own_world_function
from seedb_daemon.util.hosts import host_of, is_within

_NO_WAY_ROUND = "tell the user: only they should change policy.toml"


class Gate:
    """The policy checks of one running command."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.policy = self._present_policy()
        self._dashboards = call.daemon.service(Dashboards)
        self._targets: list[Element] = []
        self._approvals = call.daemon.service(Approvals)
        self._redeemed: list[PendingApproval] = []
        self._tabs: set[Tab] = set()
        self._admitted: set[Tab] = set()
        # Tabs that showed a denied site when the command began, which it may only steer away.
        self._leaving: set[Tab] = set()
        self._dismissed_dialog = False
        self._stdin: HeldStdin | None = None
        # What the command is known to do, of all that a chat can ask for.
        self.kinds: set[Ask] = supervision.kinds_of(call.request) if call.caller.asks else set()
        if call.request.reads_stdin and (self.policy.restricted or call.caller.asks):
            call.channel = self._stdin = HeldStdin(call.channel)

    @staticmethod
    def of(call: Call) -> "Gate":
        assert isinstance(call.gate, Gate)
        return call.gate

    def _present_policy(self) -> Policy:
        sees_all = self.call.is_by_user() and self.call.request.watches
        return Policy() if sees_all else self.call.daemon.service(PolicyFile).current()

    def may_show(self, url: str | None, sites: list[str]) -> bool:
        """For a watcher, which outlasts changes of the rules: whether it may see this page now."""
        try:
            self.policy = self._present_policy()
        except Error:
            return False
        return not self._dashboards.includes(url) and self.policy.strictest(sites).rule != "deny"

    def refuse_dashboard(self, url: str | None = None) -> None:
        """Raise if this address, or a tab that the command has used, is a dashboard's."""
        if self._dashboards:
            urls = [url, *(pages.address_of(tab) for tab in self._tabs if tab.sessions)]
            if any(map(self._dashboards.includes, urls)):
                raise self._refusal(own_dashboard())

    @property
    def _supervised(self) -> bool:
        """True while the command lacks an approval that its chat asks for, whatever the policy says."""
        return not self.kinds.isdisjoint(self.call.caller.asks)

    async def enter(self) -> None:
        """Judge the address that the command names."""
        request = self.call.request
        if request.address and request.address != "-":
            url = self.call.progress.url = _as_url(request.address, self.call)
            self.refuse_dashboard(url)
            self.refuse_denied(sites_of(url))
            self.kinds |= supervision.kinds_at(url)
            # A `data:` page is the caller's own code, as that of `eval` is.
            if request.acts or url.lower().startswith("data:"):
                await self.permit(sites_of(url))
        if request.address or not request.on_tab:
            # The handler of `call` asks, since it can show the function.
            if self._supervised and not isinstance(request, CallFunction):
                await self._ask(sites_of(self.call.progress.url or ""))
            self._record_start()

    def look(self, tab: Tab) -> None:
        """Refuse a tab on a denied site, before attaching to it. An agent may still navigate its own away."""
        # A popup is only waited for, and is left out of the report if its site is denied.
        if self.call.request.on_tab and tab.opener in self._tabs:
            return
        self.call.progress.reached(tab, pages.address_of(tab))
        if tab.is_taken_over:
            raise paused(self.call, tab)
        may_leave = isinstance(self.call.request, Goto | Back) and tab.owner != USER
        if self._dashboards.includes(pages.address_of(tab)) and not may_leave:
            raise self._refusal(own_dashboard())
        if self.policy.restricted and self.policy.strictest(pages.sites_of_tab(tab)).rule == "deny":
            if not may_leave:
                self.refuse_denied(pages.sites_of_tab(tab))
            if tab not in self._tabs:
                self._leaving.add(tab)
        self._tabs.add(tab)

    async def admit(self, tab: Tab) -> None:
        """Judge what the command would do to this tab's page."""
        self.look(tab)
        request = self.call.request
        if tab not in self._tabs - self._admitted:
            return
        # Locating a target uses the tab again.
        self._admitted.add(tab)
        try:
            if (self.policy.restricted or self.call.caller.asks) and not request.address:
                await self._judge(tab)
        except BaseException:
            self._admitted.remove(tab)
            raise
        if request.acts or isinstance(request, Action):
            tab.part(TabDownloads).allow()
        # An action that sends input is recorded just before that, when its element is known.
        if not (request.acts and isinstance(request, Action)):
            self._record_start()

    async def _judge(self, tab: Tab) -> None:
        request = self.call.request
        sites = pages.sites_within(tab) if request.all_frames else pages.sites_of_tab(tab)
        sites += self.policy.restricted if request.all_sites else []
        self.kinds |= supervision.kinds_at(pages.address_of(tab)) & {"files"}
        if request.acts:
            elements = self._targets = await self._aimed_at(tab, sites)
            sites += [site for element in elements for site in pages.sites_around(element.frame)]
            await self.permit(sites, [element.listed for element in elements], tab)
            return
        if request.all_frames:
            self.refuse_denied(sites)
        if self._supervised:
            await self._ask(pages.sites_of_tab(tab), tab=tab)

    async def admit_input(self, frame: Frame, description: str) -> None:
        """Judge the frame that input is about to reach, which may have changed while it was waited for."""
        progress = self.call.progress
        progress.reached(frame.tab, frame.url, description)
        self.refuse_dashboard(frame.url)
        if not progress.sent_input and any(pending.has_navigated for pending in self._redeemed):
            message = f"{progress.approval} lapsed, since the page has changed; nothing was done"
            raise self._refusal(Error(Code.NEEDS_APPROVAL, message, "repeat the command to ask again"))
        # Scrolling is the only input that counts as reading.
        if not isinstance(self.call.request, Scroll):
            self.kinds.add("act")
            await self.permit(pages.sites_around(frame), filter(None, [description]), frame.tab)
        progress.sent_input = True
        self._record_start()

    def may_accept_dialog(self, tab: Tab, frame: Frame | None, url: str) -> bool:
        """Whether a confirm or prompt may be accepted. That is a write, and cannot wait for an approval."""
        sites = sites_of(url) + (pages.sites_around(frame) if frame else pages.sites_of_tab(tab))
        rule = self.policy.strictest(self._not_granted(sites))
        if rule.rule == "allow" and not self.call.caller.only_looks and "act" not in self.call.caller.asks:
            return True
        if rule.rule != "deny" and not self._dismissed_dialog:
            self._dismissed_dialog = True
            self.call.note("a dialog was dismissed, since this command may not change anything on that site")
        return False

    async def permit(
        self,
        sites: Iterable[str],
        details: Iterable[str] = (),
        tab: Tab | None = None,
        code: Iterable[Path] = (),
    ) -> None:
        """Return only if the command may change something on all these sites.

        An approval shows the `details`, and lapses if the tab's page or the files of `code` change.
        """
        sites = list(sites)
        self.refuse_denied(sites)
        rule = self.policy.strictest(sites)
        if rule.rule == "read":
            message = (
                f"{self.call.request.command} is refused: the policy lets agents only read {_name(rule)}"
            )
            raise self._refusal(Error(Code.DENIED, message, _NO_WAY_ROUND))
        asking = [site for site in self._not_granted(sites) if self.policy.rule_for(site).rule == "ask"]
        if asking or self._supervised:
            await self._ask(sites if self._supervised else asking, details, tab, code)
        if not tab:
            self._record_start()

    async def _ask(
        self, sites: list[str], details: Iterable[str] = (), tab: Tab | None = None, code: Iterable[Path] = ()
    ) -> None:
        """Use up the command's approval, or ask for one and raise."""
        inputs = await self._inputs(code)
        pending = await self._describe(list(dict.fromkeys(sites)), list(details), tab, inputs)
        try:
            self._grant(self._approvals.redeem(pending))
        except Error as error:
            # It has to be repeated, and will then need the approvals that it has so far.
            for redeemed in self._redeemed:
                self._approvals.keep(redeemed)
            raise self._refusal(error) from None

    def refuse_denied(self, sites: Iterable[str]) -> None:
        if (rule := self.policy.strictest(sites)).rule == "deny":
            raise self._refusal(Error(Code.DENIED, f"the policy denies agents {_name(rule)}", _NO_WAY_ROUND))

    def fence_script(self) -> str:
        """A statement for the start of an injected script, which stops it on sites where it may not run."""
        if not self.policy.restricted:
            return ""
        runs = {site: rule.rule == "allow" for site, rule in self.policy.rules.items()}
        runs |= dict.fromkeys(self._granted(), True)
        return f"({own_world_function('policy_guard').strip()})({msgspec.json.encode(runs).decode()});\n"

    def passes(self, item: Any) -> bool:
        """Whether a record may go to the caller."""
        if self.policy.restricted and self.call.request.on_tab:
            self.refuse_arrival(None)
        return not self._hides(item)

    def release(self, result: Any) -> Any:
        """The result without its list items from denied sites. A result that is from one is refused."""
        self.refuse_arrival(result.told_of if isinstance(result, Result) else getattr(result, "url", None))
        for name in result.__struct_fields__ if isinstance(result, Result) else ():
            if isinstance(items := getattr(result, name), list) and items and isinstance(items[0], Result):
                setattr(result, name, [item for item in items if not self._hides(item)])
        return result

    def _hides(self, item: Any) -> bool:
        url = isinstance(item, Result) and item.told_of
        return bool(url and (self.policy.level_of(url) == "deny" or self._dashboards.includes(url)))

    def refuse_arrival(self, url: str | None) -> None:
        """Raise if a redirect or a click has led to a denied site."""
        if error := self._withheld([tab for tab in self._tabs if tab.sessions], url):
            raise error

    def in_place_of_failure(self) -> Error | None:
        """The error to give if the command failed on a denied site, since its own could quote the page."""
        return None if self.call.progress.refused else self._withheld(self._tabs - self._leaving, None)

    def hides_notes(self) -> bool:
        """True once the command has arrived at a denied site, since a note could quote the page."""
        return bool(self.policy.restricted and self._denial(self._tabs - self._leaving, None))

    def _denial(self, tabs: Iterable[Tab], url: str | None) -> Rule | None:
        sites = [site for tab in tabs for site in pages.sites_of_tab(tab)]
        rule = self.policy.strictest(sites + sites_of(url or ""))
        return rule if rule.rule == "deny" else None

    def _withheld(self, tabs: Iterable[Tab], url: str | None) -> Error | None:
        if not (rule := self._denial(tabs, url)):
            return None
        self.call.progress.outcome = "withheld"
        message = f"the result is withheld: it comes from {_name(rule)}, which the policy denies"
        if self.call.progress.sent_input:
            message = f"{self.call.request.command} was done, but {message}"
        elif self.call.request.acts:
            message = f"{self.call.request.command} may have been done, but {message}"
        return Error(Code.DENIED, message, "do not repeat it; `seedb back` or `goto` leaves that site")

    async def _aimed_at(self, tab: Tab, sites: list[str]) -> list[Element]:
        """The command's targets, so that it is judged and shown whole before any part of it is done."""
        targets = _targets(self.call.request)
        certain = self.policy.strictest(sites).rule in ("read", "deny")
        free = not self._supervised and self.policy.strictest(pages.sites_within(tab)).rule == "allow"
        if not targets or certain or free:
            return []
        elements, view = [await locate(self.call, targets[0])], await look(tab)
        for target in targets[1:]:
            # A field may appear only once an earlier one is filled.
            with contextlib.suppress(Error):
                elements.append(await resolve(tab, view, target))
        return elements

    def _granted(self) -> set[str]:
        return self._approvals.grants.get(self.call.caller.grant or "", set())

    def _not_granted(self, sites: list[str]) -> list[str]:
        """The sites, less the `ask` sites that an approval of this command covers."""
        granted = self._granted()
        return [
            site
            for site in dict.fromkeys(sites)
            if self.policy.rule_for(site).rule != "ask" or not any(is_within(site, one) for one in granted)
        ]

    def _record_start(self) -> None:
        self.call.daemon.service(AuditLog).start_of(self.call)

    async def _inputs(self, code: Iterable[Path]) -> list[str]:
        call = self.call
        with call.off_the_clock():
            lines = await asyncio.to_thread(describe_files, call.request, call.caller, code)
            if self._stdin:
                lines += describe_stdin(await self._stdin.whole(), secret=call.request.secret_input)
        return lines

    def _refusal(self, error: Error) -> Error:
        self.call.progress.refused = True
        return error

    async def _describe(
        self, sites: list[str], details: list[str], tab: Tab | None, inputs: list[str]
    ) -> PendingApproval:
        call, request = self.call, self.call.request
        if tab and isinstance(request, Action) and not _targets(request):
            details += await pages.receivers(tab, getattr(request, "x", None), getattr(request, "y", None))
        chosen = call.caller.settings.browser or call.daemon.tabs.agent(call.agent).browser
        approval = Approval(
            id="",
            status="pending",
            agent=call.agent,
            browser=tab.browser.name if tab else chosen,
            tab=tab.id if tab else None,
            sites=sites,
            page=pages.address_of(tab) if tab else None,
            command=request.command,
            arguments=_arguments(request),
            details=details + inputs,
        )
        same = [
            approval.agent,
            approval.browser,
            approval.tab,
            sites,
            request.command,
            request,
            call.caller.cwd,
            call.caller.step,
            inputs,
        ]
        load, state = (pages.load_of(tab), await pages.state_of(tab, sites)) if tab else ("", "")
        return PendingApproval(approval, msgspec.json.encode(same), tab, load, state, self._targets)

    def _grant(self, pending: PendingApproval) -> None:
        """Extend an approval to all that its command runs, in the daemon or in a worker, until it ends."""
        call, grants = self.call, self._approvals.grants
        token = secrets.token_hex(16)
        grants[token] = {*self._granted(), *pending.approval.sites}
        call.cleanup.callback(grants.pop, token)
        call.caller = msgspec.structs.replace(call.caller, grant=token, asks=())
        call.progress.approval = pending.approval.id
        self._redeemed.append(pending)


async def enforce_policy(call: Call, proceed: Proceed) -> Any:
    try:
        gate = call.gate = Gate(call)
    except Error:
        call.progress.refused = True
        raise
    await gate.enter()
    try:
        result = await proceed()
        gate.refuse_dashboard()
        return gate.release(result) if gate.policy.restricted else result
    except Error as error:
        if error.code is not Code.DENIED and (withheld := gate.in_place_of_failure()):
            raise withheld from None
        raise
    except asyncio.CancelledError:
        call.if_late = gate.in_place_of_failure() or call.if_late
        raise


def _targets(request: Request[Any]) -> list[str]:
    if isinstance(request, Fill):
        return request.targets()
    names = ("target", "into", "source", "to", "within")
    return [target for name in names if (target := getattr(request, name, None))]


def _as_url(address: str, call: Call) -> str:
    """The URL to judge. An address that does not parse is judged as a host, in case a handler accepts it."""
    with contextlib.suppress(Error):
        return to_url(address, call.caller.cwd)
    return address if host_of(address) else f"http://{address}"


def _arguments(request: Request[Any]) -> dict[str, Any]:
    given = msgspec.to_builtins(request, builtin_types=(bytes,))
    return {name: v.decode(errors="replace") if isinstance(v, bytes) else v for name, v in given.items()}


def _name(rule: Rule) -> str:
    return "sites that have no rule of their own" if rule.site == REST else rule.site
