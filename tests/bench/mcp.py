"""A small snapshot over MCP, beside the command line: `python -m tests.bench.mcp`."""

import asyncio

from tests.bench._timing import medians, report
from tests.site.cli import scratch_seedb
from tests.site.mcp import served, stdio, use
from tests.site.shop import Shop


async def main():
    loop = asyncio.get_running_loop()
    with scratch_seedb() as cli, Shop() as shop, served(cli) as http:
        tab = cli.json("open", shop.url("/login"))["tab"]

        def over(client):
            return lambda: asyncio.run_coroutine_threadsafe(use(client, "snapshot", tab=tab), loop).result()

        async with stdio(cli) as piped, http.streamable() as streamable, http.sse() as sse:
            steps = {"the command line": lambda: cli("snapshot"), "MCP on stdio": over(piped)}
            steps |= {"MCP on Streamable HTTP": over(streamable), "MCP on SSE": over(sse)}
            times = await asyncio.to_thread(medians, steps, 40)
    for name, milliseconds in times.items():
        goal = "no slower than the command line" * name.startswith("MCP")
        report(f"snapshot of a login form, through {name}", milliseconds, goal=goal)


if __name__ == "__main__":
    asyncio.run(main())
