from seedb.client import calls, daemon
from seedb.cmdline.parser import Invocation
from seedb.common.errors import Error
from seedb.protocol.agents import CheckResult, Doctor, DoctorChecks
from seedb.protocol.base import Channel
from seedb.protocol.caller import Caller
from seedb.protocol.policy import PolicyShow


async def run(request: Doctor, invocation: Invocation, channel: Channel) -> None:
    caller = invocation.caller
    try:
        caller = Caller.of(invocation.options, caller.env, caller.cwd)
        await channel.emit(CheckResult.fine("settings", f"valid; the folder is {caller.places.config}"))
    except Error as error:
        await channel.emit(CheckResult.fault("settings", error))
        channel.note("the other checks use the default settings")
    # A fault in either of these stops every command, and so the checks after it.
    check = "daemon"
    try:
        await channel.emit(CheckResult.fine(check, (await daemon.ensure_daemon(caller)).render()))
        check = "policy"
        rules = [rule async for rule in calls.records(PolicyShow(), caller) if rule.line]
        await channel.emit(CheckResult.fine(check, f"rules: {len(rules)}"))
        check = "daemon"
        await calls.call(DoctorChecks(), caller, channel)
    except Error as error:
        await channel.emit(CheckResult.fault(check, error))
