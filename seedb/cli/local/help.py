from seedb.cli.help import help_text
from seedb.cli.parsing import Invocation
from seedb.protocol.base import Channel, Done
from seedb.protocol.daemon import Help


async def run(request: Help, invocation: Invocation, channel: Channel) -> Done:
    return Done(message=help_text(request.topic))
