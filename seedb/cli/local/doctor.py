from seedb.cli.parsing import Invocation
from seedb.protocol import client, lifetime
from seedb.protocol.agents import Doctor, Examine, Finding
from seedb.protocol.base import Channel
from seedb.protocol.errors import Error
from seedb.protocol.settings import Caller


async def run(request: Doctor, invocation: Invocation, channel: Channel) -> None:
    caller = invocation.caller
    try:
        caller = Caller.of(invocation.options, caller.env, caller.cwd)
        await channel.emit(Finding.fine("settings", f"valid; the folder is {caller.places.config}"))
    except Error as error:
        await channel.emit(Finding.fault("settings", error))
        channel.note("the other checks use the default settings")
    try:
        await channel.emit(Finding.fine("daemon", (await lifetime.ensure_daemon(caller)).render()))
        await client.call(Examine(), caller, channel)
    except Error as error:
        await channel.emit(Finding.fault("daemon", error))
