"""Commands that run in the caller's process.

The handler of `daemon stop` is the function `stop` in the module `daemon` of this package; that of a
one-word command is `run`. It takes the request, the invocation and the channel.
"""

import importlib
from typing import Any

from seedb.cmdline.parser import Invocation
from seedb.protocol.base import Channel


async def run(invocation: Invocation, channel: Channel) -> Any:
    group, _, name = invocation.request.command.partition(" ")
    handler = getattr(importlib.import_module(f"{__name__}.{group}"), name or "run")
    return await handler(invocation.request, invocation, channel)
