"""Asks the caller a yes-or-no question."""

from seedb_daemon.core.call import Call


async def confirm(call: Call, question: str) -> bool:
    """True if stdin says yes. The wait counts towards the timeout, since nobody may be there to answer."""
    call.note(f"{question} [y/N]")
    return (await call.channel.read()).strip().lower() in (b"y", b"yes")
