"""`seedb mcp`, and the official client on each of its transports."""

import contextlib
import re
from dataclasses import dataclass

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from tests.site.cli import SEEDB


def stdio(cli, *options):
    return Client(StdioServerParameters(command=SEEDB, args=["mcp", *options], env=cli.env, cwd=cli.cwd))


@dataclass
class Served:
    origin: str
    headers: dict
    inspector: str

    @contextlib.asynccontextmanager
    async def streamable(self, query=""):
        async with (
            httpx2.AsyncClient(headers=self.headers, timeout=90, trust_env=False) as http,
            Client(streamable_http_client(f"{self.origin}/mcp{query}", http_client=http)) as client,
        ):
            yield client

    def sse(self):
        return Client(sse_client(f"{self.origin}/sse", headers=self.headers, timeout=90))


@contextlib.contextmanager
def served(cli, *options):
    with cli.start("mcp", "--http", "0", *options) as server:
        try:
            origin = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            headers = dict([server.stderr.readline().strip().split(": ")])
            yield Served(origin, headers, server.stderr.readline().split()[-1])
        finally:
            server.terminate()
        out, log = server.communicate(timeout=60)
        assert not out and "Traceback" not in log, log


async def use(client, tool, **arguments):
    """The text of a call that must succeed."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


async def refused(client, tool, **arguments):
    """The error code of a call that must fail."""
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content[0].text
    return re.search(r"✗ \[(\w+)\]", result.content[0].text)[1]


def ref(snapshot, name):
    return re.search(rf'"{name}" \[ref=(e\d+)', snapshot)[1]
