from seedb.cmdline.help import help_text
from seedb.cmdline.parser import Invocation
from seedb.protocol.base import Channel, Done
from seedb.protocol.daemon import Help


async def run(request: Help, invocation: Invocation, channel: Channel) -> Done:
    return Done(message=help_text(request.topic))
