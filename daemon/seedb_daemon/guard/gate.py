"""Holds every command to the policy, going by what its request type declares."""

import contextlib
import secrets
from collections.abc import Iterable
from typing import Any

import msgspec

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Action, Back, Fill, Goto, fill_pairs
from seedb.protocol.base import Request, Result
from seedb.protocol.policy import Approval, Rule
from seedb.web.urls import to_url
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.core.daemon import Service
from seedb_daemon.core.locate import locate
from seedb_daemon.guard import pages
from seedb_daemon.guard.approvals import Approvals, PendingApproval
from seedb_daemon.guard.rules import REST, PolicyFile, sites_of
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.model.element import Element, resolve
from seedb_daemon.tabs.model.view import look
from seedb_daemon.tabs.tab import USER, Tab
from seedb_daemon.tabs.world import own_world_function
from seedb_daemon.util.hosts import host_of, is_within

_NO_WAY_ROUND = "tell the user: only they should change policy.toml"


class Gate:
    """One command's dealings with the policy."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.policy = call.daemon.service(PolicyFile).current()
        self._approvals = call.daemon.service(Approvals)
        self._redeemed: list[PendingApproval] = []
        self._tabs: set[Tab] = set()
        self._admitted: set[Tab] = set()

    @staticmethod
    def of(call: Call) -> "Gate":
        assert isinstance(call.gate, Gate)
        return call.gate

    async def enter(self) -> None:
        """Judge the address that the command names."""
        request = self.call.request
        if request.address and request.address != "-":
            url = self.call.progress.url = _as_url(request.address, self.call)
            self.refuse_denied(sites_of(url))
            if request.acts:
                await self.permit(sites_of(url))

    def look(self, tab: Tab) -> None:
        """Refuse a hidden tab, before it is attached to. An agent may still steer its own away."""
        # A popup is only waited for, and is left out of the report if its site is denied.
        if self.call.request.on_tab and tab.opener in self._tabs:
            return
        self.call.progress.reached(tab, pages.address_of(tab))
        self._tabs.add(tab)
        if self.policy.restricted and not (isinstance(self.call.request, Goto | Back) and tab.owner != USER):
            self.refuse_denied(pages.sites_of_tab(tab))

    async def admit(self, tab: Tab) -> None:
        """Judge what the command would do to this tab's page."""
        self.look(tab)
        if self.call.request.address or not self.policy.restricted or tab not in self._tabs - self._admitted:
            return
        # Locating a target uses the tab again.
        self._admitted.add(tab)
        try:
            await self._judge(tab)
        except BaseException:
            self._admitted.remove(tab)
            raise

    async def _judge(self, tab: Tab) -> None:
        request = self.call.request
        sites = pages.sites_within(tab) if request.all_frames else pages.sites_of_tab(tab)
        sites += self.policy.restricted if request.all_sites else []
        if request.acts:
            elements = await self._aimed_at(tab, sites)
            sites += [site for element in elements for site in pages.sites_around(element.frame)]
            await self.permit(sites, [element.listed for element in elements], tab)
        elif request.all_frames:
            self.refuse_denied(sites)

    async def admit_input(self, frame: Frame, description: str) -> None:
        """Judge the frame that input is about to reach, which may have changed while it was waited for."""
        progress = self.call.progress
        progress.reached(frame.tab, frame.url, description)
        if not progress.sent_input and any(pending.has_navigated for pending in self._redeemed):
            message = f"{progress.approval} lapsed, since the page has changed; nothing was done"
            raise self._refusal(Error(Code.NEEDS_APPROVAL, message, "repeat the command to ask again"))
        # Of all that sends input, only scrolling is a way of looking.
        if self.call.request.acts or not isinstance(self.call.request, Action):
            await self.permit(pages.sites_around(frame), filter(None, [description]), frame.tab)
        progress.sent_input = True

    async def permit(self, sites: Iterable[str], details: Iterable[str] = (), tab: Tab | None = None) -> None:
        """Return only if the command may change something on all these sites."""
        sites = list(sites)
        self.refuse_denied(sites)
        rule = self.policy.strictest(sites)
        if rule.rule == "read":
            message = (
                f"{self.call.request.command} is refused: the policy lets agents only read {_name(rule)}"
            )
            raise self._refusal(Error(Code.DENIED, message, _NO_WAY_ROUND))
        granted = self._granted()
        asking = [site for site in dict.fromkeys(sites) if self.policy.rule_for(site).rule == "ask"]
        if asking := [site for site in asking if not any(is_within(site, one) for one in granted)]:
            pending = await self._describe(asking, list(details), tab)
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
        """A statement for the start of a script that outlives its page, to end it where it may not run."""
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
        """The result without its parts from denied sites, unless it is itself from one."""
        self.refuse_arrival(result.told_of if isinstance(result, Result) else getattr(result, "url", None))
        for name in result.__struct_fields__ if isinstance(result, Result) else ():
            if isinstance(items := getattr(result, name), list) and items and isinstance(items[0], Result):
                setattr(result, name, [item for item in items if not self._hides(item)])
        return result

    def _hides(self, item: Any) -> bool:
        url = isinstance(item, Result) and item.told_of
        return bool(url and self.policy.level_of(url) == "deny")

    def refuse_arrival(self, url: str | None) -> None:
        """A redirect or a click can end on a denied site."""
        sites = [site for tab in self._tabs if tab.sessions for site in pages.sites_of_tab(tab)]
        if (rule := self.policy.strictest(sites + sites_of(url or ""))).rule == "deny":
            self.call.progress.outcome = "withheld"
            message = f"the result is withheld: it comes from {_name(rule)}, which the policy denies"
            if self.call.progress.sent_input or self.call.request.acts:
                message = f"{self.call.request.command} was done, but {message}"
            raise Error(Code.DENIED, message, "do not repeat it; `seedb back` or `goto` leaves that site")

    async def _aimed_at(self, tab: Tab, sites: list[str]) -> list[Element]:
        """The command's targets, so that it is judged and shown whole before any part of it is done."""
        targets = _targets(self.call.request)
        certain = self.policy.strictest(sites).rule in ("read", "deny")
        if not targets or certain or self.policy.strictest(pages.sites_within(tab)).rule == "allow":
            return []
        elements, view = [await locate(self.call, targets[0])], await look(tab)
        for target in targets[1:]:
            # A field may appear only once an earlier one is filled.
            with contextlib.suppress(Error):
                elements.append(await resolve(tab, view, target))
        return elements

    def _granted(self) -> set[str]:
        return self._approvals.grants.get(self.call.caller.grant or "", set())

    def _refusal(self, error: Error) -> Error:
        self.call.progress.refused = True
        return error

    async def _describe(self, sites: list[str], details: list[str], tab: Tab | None) -> PendingApproval:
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
            details=details,
        )
        same = [
            approval.agent,
            approval.browser,
            approval.tab,
            sites,
            request.command,
            request,
            call.caller.cwd,
        ]
        load, state = (pages.load_of(tab), await pages.state_of(tab, sites)) if tab else ("", "")
        return PendingApproval(approval, msgspec.json.encode(same), tab, load, state)

    def _grant(self, pending: PendingApproval) -> None:
        """An approval covers what its command runs, in the daemon or in a worker, until that ends."""
        call, grants = self.call, self._approvals.grants
        token = secrets.token_hex(16)
        grants[token] = {*self._granted(), *pending.approval.sites}
        call.cleanup.callback(grants.pop, token)
        call.caller = msgspec.structs.replace(call.caller, grant=token)
        call.progress.approval = pending.approval.id
        self._redeemed.append(pending)


async def enforce_policy(call: Call, proceed: Proceed) -> Any:
    try:
        gate = call.gate = Gate(call)
    except Error:
        call.progress.refused = True
        raise
    await gate.enter()
    result = await proceed()
    return gate.release(result) if gate.policy.restricted else result


class FramePolicy(Service):
    """Gives each tab what it needs to hold its frames to the policy."""

    async def start(self) -> None:
        self.daemon.tabs.on("added", self._fence)
        for tab in self.daemon.tabs.all.values():
            self._fence(tab)

    def _fence(self, tab: Tab) -> None:
        tab.rule_for = self.daemon.service(PolicyFile).level_of
        tab.frame_filters.append(_is_shown)
        tab.guards.append(_guard_input)


def _is_shown(frame: Frame) -> bool:
    inner = frame.parent and not frame.url.startswith("data:")
    return not inner or frame.tab.rule_for(frame.unreachable or frame.url) != "deny"


async def _guard_input(call: Call, frame: Frame, description: str) -> None:
    await Gate.of(call).admit_input(frame, description)


def _targets(request: Request[Any]) -> list[str]:
    if isinstance(request, Fill):
        return [target for target, _ in request.fields or fill_pairs(request.words)]
    return [target for name in ("target", "into", "source", "to") if (target := getattr(request, name, None))]


def _as_url(address: str, call: Call) -> str:
    """Each handler has its own way with an odd address, so one that is no URL is judged as a host."""
    with contextlib.suppress(Error):
        return to_url(address, call.caller.cwd)
    return address if host_of(address) else f"http://{address}"


def _arguments(request: Request[Any]) -> dict[str, Any]:
    given = msgspec.to_builtins(request, builtin_types=(bytes,))
    return {name: v.decode(errors="replace") if isinstance(v, bytes) else v for name, v in given.items()}


def _name(rule: Rule) -> str:
    return "sites that have no rule of their own" if rule.site == REST else rule.site
