"""`policy show`, `approvals` and `audit`."""

import asyncio
from collections.abc import AsyncIterator

from seedb.common.errors import Code, Error
from seedb.protocol.base import Done
from seedb.protocol.policy import (
    Approval,
    ApprovalsApprove,
    ApprovalsDeny,
    ApprovalsList,
    ApprovalsWithdraw,
    Audit,
    AuditEntry,
    PolicyCheck,
    PolicyShow,
    Rule,
)
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.prompt import confirm
from seedb_daemon.guard.approvals import Approvals
from seedb_daemon.guard.audit import AuditLog
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.rights import is_at_terminal
from seedb_daemon.guard.rules import PolicyFile
from seedb_daemon.util.hosts import host_of, is_within


@handles(PolicyShow)
async def show(request: PolicyShow, call: Call) -> AsyncIterator[Rule]:
    policy = Gate.of(call).policy
    call.note(f"the user's rules go in {call.daemon.service(PolicyFile).path}")
    for rule in [policy.rule_for(_host(request.site))] if request.site else policy.rules.values():
        yield rule


@handles(PolicyCheck)
async def check(request: PolicyCheck, call: Call) -> None:
    """Nothing to do: the policy's interceptor has already raised if the request is refused."""


@handles(ApprovalsList)
async def list_approvals(request: ApprovalsList, call: Call) -> AsyncIterator[Approval]:
    by_id = list(call.daemon.service(Approvals).by_id.values())
    for pending in by_id:
        yield pending.approval
    if not by_id:
        call.note("no agent is waiting for an approval")


@handles(ApprovalsApprove)
async def approve(request: ApprovalsApprove, call: Call) -> Done:
    approvals = call.daemon.service(Approvals)
    asked = approvals.get(request.id).approval
    if not (call.is_by_user() or is_at_terminal(call)):
        hint = f"ask the user to run `seedb approvals approve {asked.id}`, or to use the extension's popup"
        raise Error(Code.DENIED, "only a person at a terminal can approve", hint)
    if not call.is_by_user() and not await confirm(call, f"{asked.render()}\nLet it do this, once?"):
        raise Error(
            Code.DENIED, f"{asked.id} was not approved", f"to refuse it: seedb approvals deny {asked.id}"
        )
    await approvals.approve(asked.id)
    return Done(message=f"approved {asked.id}; the agent can now repeat its command")


@handles(ApprovalsDeny)
async def deny(request: ApprovalsDeny, call: Call) -> Done:
    call.daemon.service(Approvals).deny(request.id)
    return Done(message=f"denied {request.id}")


@handles(ApprovalsWithdraw)
async def withdraw(request: ApprovalsWithdraw, call: Call) -> None:
    call.daemon.service(Approvals).withdraw(request.id, call.agent)


@handles(Audit)
async def audit(request: Audit, call: Call) -> AsyncIterator[AuditEntry]:
    site = request.site and _host(request.site)

    def matching() -> list[AuditEntry]:
        entries = [
            entry for entry in call.daemon.service(AuditLog).read() if request.by in (None, entry.agent)
        ]
        return [entry for entry in entries if not site or is_within(host_of(entry.url or ""), site)]

    entries = await asyncio.to_thread(matching)
    for entry in entries[-request.limit :]:
        yield entry
    if 0 < request.limit < len(entries):
        call.note(f"{len(entries) - request.limit:,} earlier entries are left out: raise --limit")


def _host(site: str) -> str:
    return host_of(site) or host_of(f"http://{site}")
