"""`pause`, `resume`, `paused` and `unlock`, and how a dashboard makes itself known and asks for rights."""

import asyncio
from collections.abc import AsyncIterator

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Done
from seedb.protocol.live import DashboardServing, Rights, RightsAsk, Serving
from seedb.protocol.watching import EVERY_AGENT, Pause, Paused, PausedAgent, Resume, Unlock
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.prompt import confirm
from seedb_daemon.guard.dashboards import Dashboards
from seedb_daemon.guard.pauses import Pauses
from seedb_daemon.guard.rights import RIGHTS, UserRights, is_at_terminal


@handles(Pause)
async def pause(request: Pause, call: Call) -> Done:
    if request.name and request.name != EVERY_AGENT and not call.daemon.tabs.agent(request.name).tabs:
        call.note(f"no agent {request.name!r} has used a tab; `seedb tab list` shows their names as owners")
    call.daemon.service(Pauses).set(request.name or EVERY_AGENT, paused=True)
    return Done(message=f"paused {request.name or 'every agent'}; the user ends that with `seedb resume`")


@handles(Resume)
async def resume(request: Resume, call: Call) -> Done:
    if not (call.is_by_user() or is_at_terminal(call)):
        hint = "the user resumes at a terminal, in the dashboard or the popup; wait: seedb paused --wait"
        raise Error(Code.DENIED, "only the user can resume an agent", hint)
    pauses = call.daemon.service(Pauses)
    if request.name and request.name != EVERY_AGENT and not pauses.holds(request.name):
        return Done(message=f"{request.name} was not paused")
    pauses.set(request.name or EVERY_AGENT, paused=False)
    still = [one.render() for one in pauses.listed() if one.tab and request.name in (None, one.agent)]
    return Done(message="; but ".join([f"resumed {request.name or 'every agent'}", *still]))


@handles(Paused)
async def paused(request: Paused, call: Call) -> AsyncIterator[PausedAgent]:
    pauses = call.daemon.service(Pauses)
    if request.wait:
        call.if_late = Error(Code.PAUSED, "this agent is still paused", "wait again, or tell the user")
        await pauses.until(lambda: not (pauses.holds(call.agent) or _uses_taken_tab(call)))
    for one in (listed := pauses.listed()):
        yield one
    if request.wait or not listed:
        call.note("this agent may act" if listed else "no agent is paused")


def _uses_taken_tab(call: Call) -> bool:
    tab = call.daemon.tabs.all.get(call.daemon.tabs.id_meant_by(call.caller) or "")
    return bool(tab and tab.is_taken_over)


@handles(Unlock)
async def unlock(request: Unlock, call: Call) -> Done:
    if not is_at_terminal(call):
        hint = "the user runs `seedb unlock` with the code on their page, or uses the extension's popup"
        raise Error(Code.DENIED, "only a person at a terminal can unlock a dashboard", hint)
    rights = call.daemon.service(UserRights)
    code = rights.waiting(request.code).code
    question = (
        f"The page that shows {code} could then {RIGHTS} as you.\nDo you see that code on your own page?"
    )
    if not await confirm(call, question):
        raise Error(Code.DENIED, "the page stays locked", "use only a code that your own dashboard shows")
    rights.answer(rights.waiting(code), granted=True)
    return Done(message="unlocked, until that page is closed or locked")


@handles(RightsAsk)
async def ask_for_rights(request: RightsAsk, call: Call) -> AsyncIterator[Rights]:
    with call.daemon.service(UserRights).asking() as asked:
        yield Rights(code=asked.code, token=asked.token, unlocked=False)
        call.if_late = Error(Code.TIMEOUT, f"the code {asked.code} has lapsed", "ask for a new one")
        await asyncio.wait_for(asked.answered.wait(), limits.UNLOCK_SECONDS)
        if not asked.granted:
            raise Error(Code.DENIED, "the user refused to unlock this page", "ask again only if they want it")
        yield Rights(code=asked.code, token=asked.token, unlocked=True)
        await asyncio.Event().wait()


@handles(DashboardServing)
async def serving(request: DashboardServing, call: Call) -> AsyncIterator[Serving]:
    with call.daemon.service(Dashboards).serving(request):
        yield Serving(port=request.port)
        await asyncio.Event().wait()
