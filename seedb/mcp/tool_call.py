"""Runs one tool call. Its result is the text that the command line would print."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from seedb.client import calls
from seedb.cmdline.parser import Invocation
from seedb.cmdline.printer import Printer, Screen
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Progress
from seedb.protocol.data import Exists, Shot

_SMALLER_QUALITY = 50
_IMAGES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp"}


class Image(Struct):
    data: bytes
    type: str


class ToolResult(Struct):
    text: str
    failed: bool
    # What ended the command. Its text is a part of `text`.
    error: Error | None = None
    image: Image | None = None


class _CappedText:
    """Stdout and stderr in one text, up to the limit of a result."""

    def __init__(self, stdin: bytes, most: int) -> None:
        self._most = most
        self.text = bytearray()
        self._stdin = stdin
        self.cut = False

    def write(self, stream: int, text: str) -> None:
        self.text += text.encode(errors="replace")
        if len(self.text) > self._most and not self.cut:
            self.cut = True
            # At the end of a line if one is near, so that no record is left in half.
            line_end = self.text.rfind(b"\n", self._most // 2, self._most)
            self.text[line_end if line_end > 0 else self._most :] = b"\n"
            message = f"the result is cut here, at {self._most:,} bytes"
            raise Error(Code.TOO_LARGE, message, "ask for less, or for fewer columns")

    async def drain(self) -> None:
        """There is no reader to wait for."""

    async def read(self) -> bytes:
        piece, self._stdin = self._stdin, b""
        return piece


class ToolCall(Printer):
    # Its latest progress.
    doing: str | None = None

    def __init__(self, invocation: Invocation, stdin: bytes, most_bytes: int) -> None:
        self._request, self._caller = invocation.request, invocation.caller
        self._kept = _CappedText(stdin, most_bytes)
        self._result = ToolResult("", failed=False)
        super().__init__(invocation, self._kept, Screen())

    async def run(self) -> ToolResult:
        result = self._result
        status = await self.show(self._call())
        # `exists` exits with 1 to say no, which is an answer.
        result.failed = bool(result.error) or (status != 0 and not isinstance(self._request, Exists))
        result.text = self._kept.text.decode(errors="ignore").rstrip("\n") or "(nothing)"
        return result

    async def emit(self, item: Any) -> None:
        if isinstance(item, Progress):
            self.doing = f"{item.done} of {item.total or '?'} {item.text}".strip()
        await super().emit(item)

    async def _call(self) -> Any:
        try:
            value = await calls.call(self._request, self._caller, self)
            if isinstance(self._request, Shot):
                self._result.image = await self._image(Path(value.path), self._request)
        except Error as error:
            self._result.error = error
            raise
        return value

    async def _image(self, path: Path, shot: Shot) -> Image | None:
        if path.stat().st_size > limits.MCP_IMAGE_BYTES and not shot.file:
            path = path.with_suffix(".jpg")
            await calls.call(replace(shot, file=str(path), quality=_SMALLER_QUALITY), self._caller)
        if path.stat().st_size > limits.MCP_IMAGE_BYTES:
            self.note("the picture is too large to show; take a part of the page with `target`")
            return None
        return Image(path.read_bytes(), _IMAGES[path.suffix.lower()])
