from seedb.cmdline.parser import Invocation
from seedb.protocol.agents import Mcp
from seedb.protocol.base import Channel


async def run(request: Mcp, invocation: Invocation, channel: Channel) -> None:
    if request.http is None:
        from seedb.mcp.server import serve_stdio

        await serve_stdio(request, invocation)
    else:
        from seedb.dashboard.app import App
        from seedb.mcp.http import serve_http

        await serve_http(request, invocation, channel.note, lambda port: App(invocation, port, request))
