"""Commands for the tools that a page offers through WebMCP."""

from typing import Annotated, Any, Literal

import msgspec

from seedb.common import limits
from seedb.common.quoting import one_line
from seedb.protocol.actions import Changes
from seedb.protocol.base import Records, Result, TabRequest, arg, opt


class PageTool(Result):
    name: str
    description: str
    # A JSON Schema.
    input_schema: dict[str, Any]
    # The page says so. Calling it is a write all the same.
    read_only: bool
    # The address of the frame that offers it.
    url: str

    def render(self) -> str:
        schema = msgspec.json.encode(self.input_schema).decode()
        lines = [f"{self.name}: {self.description}", schema if self.input_schema.get("properties") else ""]
        return "\n  ".join(one_line(line, limits.ERROR_CHARACTERS) for line in lines if line)


class WebmcpList(Records[PageTool]):
    """List the tools that the page offers through WebMCP."""

    command = "webmcp list"
    on_tab = True
    prints_text = True


class ToolCalled(Changes):
    result: Any = None

    def render(self) -> str:
        text = self.result if isinstance(self.result, str) else msgspec.json.encode(self.result).decode()
        return super().render() + ("" if self.result is None else f"\nresult: {text}")


class WebmcpCall(TabRequest[ToolCalled]):
    """Call one of the page's WebMCP tools, and report what changed and its result."""

    command = "webmcp call"
    writes = True
    name: Annotated[str, arg("The tool, from `webmcp list`.")]
    input: Annotated[str, arg("Its input, as a JSON object.", "JSON")] = "{}"
    dialog: Annotated[Literal["accept", "dismiss"], opt("How to answer a dialog that it raises.")] = "accept"
