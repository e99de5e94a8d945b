from collections import deque

from seedb.client import daemon
from seedb.cmdline.parser import Invocation
from seedb.protocol.base import Channel, Done
from seedb.protocol.daemon import DaemonLogs, DaemonStart, DaemonStatus, DaemonStop, Status


async def start(request: DaemonStart, invocation: Invocation, channel: Channel) -> Status:
    return await daemon.ensure_daemon(invocation.caller)


async def stop(request: DaemonStop, invocation: Invocation, channel: Channel) -> Done:
    return Done(message="stopped" if await daemon.stop(invocation.caller.places) else "not running")


async def status(request: DaemonStatus, invocation: Invocation, channel: Channel) -> Status:
    return await daemon.status(invocation.caller.places)


async def logs(request: DaemonLogs, invocation: Invocation, channel: Channel) -> Done:
    path = invocation.caller.places.log
    if not path.exists():
        return Done(message="no log yet: the daemon has never run")
    with path.open(encoding="utf-8", errors="replace") as log:
        return Done(message="".join(deque(log, request.lines)))
