"""Which agents may not act now: those that were paused, and those whose tab the user has taken over."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Action
from seedb.protocol.policy import ApprovalsDeny
from seedb.protocol.watching import EVERY_AGENT, PausedAgent, Resume
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.guard.audit import AuditLog
from seedb_daemon.guard.popups import Popups
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.tab import Tab

_WAIT = "wait for the user with `seedb paused --wait`, then look at the page again"


class _StoredPauses(files.Stored):
    everyone: bool = False
    # Those that are paused. With `everyone`, those that are not.
    agents: list[str] = []


class Pauses(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        # On disk, so that restarting the daemon resumes nobody.
        self._file = daemon.places.state / "paused.json"
        self._stored = _StoredPauses()
        # Each tab that the user controls, with the agents that wait for it.
        self._taken: dict[Tab, list[str]] = {}
        # The tabs in which `login` waits for the user.
        self.logins: set[Tab] = set()
        self._changed = asyncio.Event()

    async def start(self) -> None:
        self._stored = files.load_or_set_aside(self._file, _StoredPauses) or self._stored
        self.daemon.tabs.on("added", lambda tab: tab.guards.append(_guard_input))
        for tab in self.daemon.tabs.all.values():
            tab.guards.append(_guard_input)
        self.daemon.service(Popups).on_choice("resume", self._resume_from_popup)
        self._announce()

    def holds(self, agent: str) -> bool:
        is_paused = self._stored.everyone != (agent in self._stored.agents)
        return is_paused or any(agent in agents for agents in self._taken.values())

    def listed(self) -> list[PausedAgent]:
        taken = [PausedAgent(agent=name, tab=tab.id) for tab, names in self._taken.items() for name in names]
        if self._stored.everyone:
            return [PausedAgent(agent=EVERY_AGENT, but=self._stored.agents), *taken]
        return [*(PausedAgent(agent=name) for name in self._stored.agents), *taken]

    def set(self, agent: str, *, paused: bool) -> None:
        if agent == EVERY_AGENT:
            stored = _StoredPauses(everyone=paused)
        else:
            everyone, others = self._stored.everyone, [one for one in self._stored.agents if one != agent]
            stored = _StoredPauses(everyone=everyone, agents=others + [agent] * (paused != everyone))
        if len(stored.agents) > limits.REMEMBERED_AGENTS:
            message = f"at most {limits.REMEMBERED_AGENTS} agents can be named"
            raise Error(Code.TOO_LARGE, message, "leave out the name, which means every agent")
        # It holds from now on, even if the disk refuses it.
        self._stored = stored
        self._announce()
        self.daemon.events.emit("pause", "paused" if paused else "resumed", agent=agent)
        files.save(self._file, stored)

    @contextlib.contextmanager
    def taking_over(self, tab: Tab) -> Iterator[None]:
        if tab.is_taken_over:
            raise Error(Code.PAUSED, f"another page has taken over {tab.id}", "hand it back there first")
        self._taken[tab] = self.daemon.tabs.agents_of(tab)
        self._mark(tab, taken=True)
        try:
            yield
        finally:
            del self._taken[tab]
            self._mark(tab, taken=False)
            tab.emit("handed back")

    async def until(self, holds: Callable[[], bool]) -> None:
        while not holds():
            await self._changed.wait()

    def refuse(self, call: Call) -> None:
        """Raise if the caller is paused."""
        if self.holds(call.agent) and not _is_users(call):
            tab = next((tab for tab, agents in self._taken.items() if call.agent in agents), None)
            raise paused(call, tab)

    def _mark(self, tab: Tab, *, taken: bool) -> None:
        tab.taken = taken
        self._announce()
        where = {"tab": tab.id, "browser": tab.browser.name}
        self.daemon.events.emit("pause", "taken" if taken else "returned", **where)
        self.daemon.service(AuditLog).user_did("take over" if taken else "hand back", tab)

    def _announce(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
        texts = {one.agent: one.render() for one in self.listed() if not one.tab}
        self.daemon.service(Popups).show("pauses", texts)

    def _resume_from_popup(self, agent: str) -> None:
        self.daemon.service(AuditLog).user_did(Resume.command)
        self.set(agent, paused=False)


def paused(call: Call, taken: Tab | None) -> Error:
    """The error for a command that meets a pause, or a tab that is taken over."""
    call.progress.refused = True
    cause = f"the user has taken over {taken.id}" if taken else "the user has paused this agent"
    done = f"{call.request.command} stopped part of the way" if call.progress.sent_input else ""
    return Error(Code.PAUSED, f"{cause}; {done}" if done else cause, _WAIT)


def _is_users(call: Call | None) -> bool:
    return bool(call and (call.is_by_user() or _is_users(call.parent)))


async def _guard_input(call: Call, frame: Frame, description: str) -> None:
    """Stops a command that began before the pause, such as a long `fill`, at its next element."""
    if frame.tab.is_taken_over:
        raise paused(call, frame.tab)
    call.daemon.service(Pauses).refuse(call)


async def hold_paused(call: Call, proceed: Proceed) -> Any:
    request = call.request
    is_decision = request.for_person or isinstance(request, ApprovalsDeny)
    if (request.acts or request.address or isinstance(request, Action)) and not is_decision:
        call.daemon.service(Pauses).refuse(call)
    return await proceed()
