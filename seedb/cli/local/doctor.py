from seedb.cli.parsing import Invocation
from seedb.protocol import client, lifetime
from seedb.protocol.agents import Doctor, Examine, Finding
from seedb.protocol.base import Channel
from seedb.protocol.errors import Error
from seedb.protocol.policy import PolicyShow
from seedb.protocol.settings import Caller


async def run(request: Doctor, invocation: Invocation, channel: Channel) -> None:
    caller = invocation.caller
    try:
        caller = Caller.of(invocation.options, caller.env, caller.cwd)
        await channel.emit(Finding.fine("settings", f"valid; the folder is {caller.places.config}"))
    except Error as error:
        await channel.emit(Finding.fault("settings", error))
        channel.note("the other checks use the default settings")
    # A fault in either of these stops every command, and so the checks after it.
    check = "daemon"
    try:
        await channel.emit(Finding.fine(check, (await lifetime.ensure_daemon(caller)).render()))
        check = "policy"
        rules = [rule async for rule in client.records(PolicyShow(), caller) if rule.line]
        await channel.emit(Finding.fine(check, f"rules: {len(rules)}"))
        check = "daemon"
        await client.call(Examine(), caller, channel)
    except Error as error:
        await channel.emit(Finding.fault(check, error))
