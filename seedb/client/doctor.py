"""The checks of `doctor`: those that need no daemon, then the daemon's own."""

from seedb.client import calls, daemon
from seedb.common.errors import Error
from seedb.protocol.agents import CheckResult, DoctorChecks
from seedb.protocol.base import Channel
from seedb.protocol.caller import Caller, Options
from seedb.protocol.policy import PolicyShow


async def examine(options: Options, caller: Caller, channel: Channel) -> None:
    try:
        caller = Caller.of(options, caller.env, caller.cwd)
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
