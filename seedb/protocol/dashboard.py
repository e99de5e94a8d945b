"""The command that serves the dashboard."""

from typing import Annotated

from seedb.protocol.agents import Port
from seedb.protocol.base import Records, Result, opt


class Serving(Result):
    url: str

    def render(self) -> str:
        return self.url


class Dashboard(Records[Serving]):
    """Serve a web page for the user, until Ctrl-C: watch agents, approve, take over, and try tools.

    It listens on loopback only. The first line is the address to open, which holds the key.
    """

    command = "dashboard"
    local = True
    prints_text = True
    port: Annotated[Port, opt("The port; 0 picks a free one.", metavar="N")] = 0
    no_open: Annotated[bool, opt("Do not open it in the default browser.")] = False
