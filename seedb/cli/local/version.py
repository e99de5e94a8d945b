from seedb import __version__
from seedb.cmdline.parser import Invocation
from seedb.protocol.base import Channel, Done
from seedb.protocol.daemon import Version


async def run(request: Version, invocation: Invocation, channel: Channel) -> Done:
    return Done(message=f"seedb {__version__}")
