from seedb.client.doctor import examine
from seedb.cmdline.parser import Invocation
from seedb.protocol.agents import Doctor
from seedb.protocol.base import Channel


async def run(request: Doctor, invocation: Invocation, channel: Channel) -> None:
    await examine(invocation.options, invocation.caller, channel)
