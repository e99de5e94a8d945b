"""Reads a caller's whole stdin."""

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import decode_text
from seedb.protocol.base import Channel


async def read_text(channel: Channel, what: str, most_bytes: int) -> str:
    """All of stdin as text. `what` names it in errors, such as "batch"."""
    data = bytearray()
    while piece := await channel.read():
        data += piece
        if len(data) > most_bytes:
            size = f"{most_bytes >> 20} MiB" if most_bytes >= limits.MIB else f"{most_bytes:,} bytes"
            raise Error(Code.TOO_LARGE, f"a {what} is at most {size}", "split it, or check what was piped in")
    not_text = Error(Code.BAD_VALUE, f"the {what} is not UTF-8 text", "save it as UTF-8")
    try:
        text = decode_text(bytes(data))
    except UnicodeError as fault:
        raise not_text from fault
    if "\0" in text:
        raise not_text
    return text
