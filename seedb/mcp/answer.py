"""Answers one MCP tool call, with progress while it runs."""

import asyncio
import base64
import itertools

from mcp import types
from mcp.server.session import ServerSession

from seedb.cmdline.parser import Invocation
from seedb.cmdline.printer import error_text
from seedb.common import limits
from seedb.common.errors import Error
from seedb.mcp.tool_call import ToolCall

_PROGRESS_SECONDS = 1


async def answer(invocation: Invocation, stdin: bytes, session: ServerSession) -> types.CallToolResult:
    call = ToolCall(invocation, stdin, limits.MCP_RESULT_BYTES)

    async def report() -> None:
        # Progress must grow, and many commands have no measure of it but time.
        for seconds in itertools.count(_PROGRESS_SECONDS, _PROGRESS_SECONDS):
            await asyncio.sleep(_PROGRESS_SECONDS)
            await session.report_progress(seconds, message=call.doing)

    reporting = asyncio.create_task(report())
    try:
        result = await call.run()
    finally:
        reporting.cancel()
    content: list[types.ContentBlock] = [types.TextContent(text=result.text)]
    if image := result.image:
        content.append(types.ImageContent(data=base64.b64encode(image.data).decode(), mime_type=image.type))
    return types.CallToolResult(content=content, is_error=result.failed)


def refusal(error: Error) -> types.CallToolResult:
    text = error_text(error, as_json=False).rstrip("\n")
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
