import os
import sys
import threading
import webbrowser

from seedb.cmdline.parser import Invocation
from seedb.dashboard.app import App
from seedb.mcp import loopback
from seedb.protocol.base import Channel
from seedb.protocol.dashboard import Dashboard, Serving


async def run(request: Dashboard, invocation: Invocation, channel: Channel) -> None:
    listening = loopback.listen(request.port)
    app = App(invocation, listening.getsockname()[1])
    await app.registration.begin()
    await channel.emit(Serving(url=app.address))
    channel.note("the dashboard runs until Ctrl-C")
    # With no display, `webbrowser` would start a text browser in this terminal.
    has_display = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_display and not request.no_open:
        threading.Thread(target=webbrowser.open, args=[app.address], daemon=True).start()
    await loopback.serve(app, listening)
