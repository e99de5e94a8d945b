"""A question that a command puts to whoever typed it."""

from seedb_daemon.core.call import Call


async def confirm(call: Call, question: str) -> bool:
    """Anything but a yes on stdin is a no. The wait is on the clock, since nobody may be there."""
    call.note(f"{question} [y/N]")
    return (await call.channel.read()).strip().lower() in (b"y", b"yes")
