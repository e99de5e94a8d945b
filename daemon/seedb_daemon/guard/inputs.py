"""A command's stdin and files, which an approval shows and is bound to."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import decode_text
from seedb.common.quoting import quoted
from seedb.protocol.base import Channel, Request
from seedb.protocol.caller import Caller

_PREVIEW_BYTES = 300
_LONGEST_PATH = 4096
_DIGEST_DIGITS = 32


class HeldStdin:
    """A channel that can read stdin to its end ahead of the handler, which still gets all of it."""

    def __init__(self, channel: Channel) -> None:
        self.emit, self.note = channel.emit, channel.note
        self._channel = channel
        self._data = bytearray()
        self._given = 0
        self._ended = False

    async def read(self) -> bytes:
        if self._given < len(self._data):
            piece, self._given = bytes(self._data[self._given :]), len(self._data)
            return piece
        piece = await self._next()
        self._given = len(self._data)
        return piece

    async def whole(self) -> bytes:
        while len(self._data) <= limits.APPROVAL_STDIN_BYTES:
            if not await self._next():
                return bytes(self._data)
        message = f"stdin is over {limits.APPROVAL_STDIN_BYTES >> 20} MiB, too much to show for an approval"
        raise Error(Code.TOO_LARGE, message, "split it, and ask for each part")

    async def _next(self) -> bytes:
        piece = b"" if self._ended else await self._channel.read()
        self._ended = not piece
        if len(self._data) <= limits.APPROVAL_STDIN_BYTES:
            self._data += piece
        return piece


def describe_stdin(data: bytes, *, secret: bool) -> list[str]:
    lines = [] if secret else decode_text(data, "replace").splitlines()
    heading = f"stdin: {_summary(len(data), hashlib.sha256(data).hexdigest())}"
    return [heading, *(f"> {line}" for line in lines if line.strip())]


def describe_files(request: Request[Any], caller: Caller, code: Iterable[Path]) -> list[str]:
    """A line for each file that an argument names, whichever parameter it is, and one for all of `code`."""
    words = (word for text in _texts(msgspec.to_builtins(request)) for word in (text, text.partition("=")[2]))
    named = [caller.path(word) for word in words if 0 < len(word) < _LONGEST_PATH and "\0" not in word]
    lines = [
        _describe_file(one, not request.secret_input) for one in dict.fromkeys(named) if os.path.isfile(one)
    ]
    if code := list(code):
        digest = hashlib.sha256("".join(_describe_file(path, False) for path in sorted(code)).encode())
        lines.append(f"code {code[0]} with its helpers: SHA-256 {digest.hexdigest()[:_DIGEST_DIGITS]}")
    return lines


def _describe_file(path: Path, preview: bool) -> str:
    try:
        with path.open("rb") as file:
            digest, size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
            file.seek(0)
            start = file.read(_PREVIEW_BYTES)
    except OSError as fault:
        return f"file {path}: {fault.strerror}"
    line = f"file {path}: {_summary(size, digest)}"
    if preview and start and b"\0" not in start:
        line += f", {quoted(decode_text(start, 'ignore') + '…' * (size > len(start)))}"
    return line


def _summary(size: int, digest: str) -> str:
    return f"{size:,} bytes, SHA-256 {digest[:_DIGEST_DIGITS]}"


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
