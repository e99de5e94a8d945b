"""Runs one tool call. Its answer is the text that the command line would print."""

import asyncio
import base64
import itertools
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.session import ServerSession
from msgspec.structs import replace

from seedb.client import calls
from seedb.cmdline.parser import Invocation
from seedb.cmdline.printer import Printer, Screen, error_text
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Channel, Progress
from seedb.protocol.caller import Caller
from seedb.protocol.data import Exists, Shot

_PROGRESS_SECONDS = 1
_SMALLER_QUALITY = 50
_IMAGES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp"}


class _CappedText:
    """Stdout and stderr in one text, up to the limit of a result."""

    def __init__(self, stdin: bytes) -> None:
        self.text = bytearray()
        self._stdin = stdin
        self.cut = False

    def write(self, stream: int, text: str) -> None:
        self.text += text.encode(errors="replace")
        if len(self.text) > limits.MCP_RESULT_BYTES and not self.cut:
            self.cut = True
            # At the end of a line if one is near, so that no record is left in half.
            line_end = self.text.rfind(b"\n", limits.MCP_RESULT_BYTES // 2, limits.MCP_RESULT_BYTES)
            self.text[line_end if line_end > 0 else limits.MCP_RESULT_BYTES :] = b"\n"
            message = f"the result is cut here, at {limits.MCP_RESULT_BYTES:,} bytes"
            raise Error(Code.TOO_LARGE, message, "ask for less, or for fewer columns")

    async def drain(self) -> None:
        """There is no reader to wait for."""

    async def read(self) -> bytes:
        piece, self._stdin = self._stdin, b""
        return piece


class _ToolChannel(Printer):
    doing: str | None = None

    async def emit(self, item: Any) -> None:
        if isinstance(item, Progress):
            self.doing = f"{item.done} of {item.total or '?'} {item.text}".strip()
        await super().emit(item)


async def answer(invocation: Invocation, stdin: bytes, session: ServerSession) -> types.CallToolResult:
    kept = _CappedText(stdin)
    printer = _ToolChannel(invocation, kept, Screen())
    images: list[types.ContentBlock] = []
    failed = True

    async def run() -> Any:
        nonlocal failed
        result = await calls.call(invocation.request, invocation.caller, printer)
        if isinstance(invocation.request, Shot):
            images.extend(await _image(Path(result.path), invocation.request, invocation.caller, printer))
        failed = False
        return result

    async def report() -> None:
        # Progress must grow, and many commands have no measure of it but time.
        for seconds in itertools.count(_PROGRESS_SECONDS, _PROGRESS_SECONDS):
            await asyncio.sleep(_PROGRESS_SECONDS)
            await session.report_progress(seconds, message=printer.doing)

    reporting = asyncio.create_task(report())
    try:
        status = await printer.show(run())
    finally:
        reporting.cancel()
    # `exists` exits with 1 to say no, which is an answer.
    failed = failed or (status != 0 and not isinstance(invocation.request, Exists))
    text = kept.text.decode(errors="ignore").rstrip("\n") or "(nothing)"
    return types.CallToolResult(content=[types.TextContent(text=text), *images], is_error=failed)


def refusal(error: Error) -> types.CallToolResult:
    text = error_text(error, as_json=False).rstrip("\n")
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)


async def _image(path: Path, shot: Shot, caller: Caller, channel: Channel) -> list[types.ImageContent]:
    if path.stat().st_size > limits.MCP_IMAGE_BYTES and not shot.file:
        path = path.with_suffix(".jpg")
        await calls.call(replace(shot, file=str(path), quality=_SMALLER_QUALITY), caller)
    if path.stat().st_size > limits.MCP_IMAGE_BYTES:
        channel.note("the picture is too large to show; take a part of the page with `target`")
        return []
    data = base64.b64encode(path.read_bytes()).decode()
    return [types.ImageContent(data=data, mime_type=_IMAGES[path.suffix.lower()])]
