"""What the screens call: the daemon's commands, and the few facts that no command gives."""

from typing import Any

from msgspec import Struct

from seedb import __version__
from seedb.client import calls, daemon
from seedb.client.doctor import examine
from seedb.cmdline.formats import to_json
from seedb.common.errors import Code, Error
from seedb.dashboard.connection import AGENT, Method, PageCall, converted
from seedb.protocol.caller import Options
from seedb.protocol.catalog import methods
from seedb.protocol.policy import ApprovalsList, policy_file

# Any other command goes through the console, as a tool.
_COMMANDS = {
    *("events", "live tabs", "live takeover", "live input", "pause", "resume", "paused"),
    *("live approval", "approvals approve", "approvals deny", "audit", "policy show"),
    *("job list", "job show", "job retry", "job rm"),
    *("browser list", "browser launch", "browser close", "browser disconnect", "extension status"),
    *("profile list", "profile create", "profile update", "profile clear", "profile delete"),
    *("trace list", "trace show", "trace steps", "trace export", "trace stop", "trace rm"),
}


class _Command(Struct):
    command: str
    request: dict[str, Any] = {}


async def command(call: PageCall) -> Any:
    asked = call.params(_Command)
    if asked.command not in _COMMANDS:
        raise Error(Code.DENIED, f"the dashboard does not send {asked.command[:100]!r}", "use the console")
    request = converted(asked.request, methods()[asked.command.replace(" ", ".")])
    return await calls.call(request, call.caller(), call)


async def approvals(call: PageCall) -> list[dict[str, Any]]:
    """With each argument as JSON text, since JavaScript would round a long number."""
    return [
        {**one.plain(), "arguments": [(name, to_json(value)) for name, value in one.arguments.items()]}
        async for one in calls.records(ApprovalsList(), call.caller())
    ]


async def about(call: PageCall) -> dict[str, Any]:
    """It starts no daemon, so a page can wait for one."""
    places = call.connection.started.caller.places
    return {
        "version": __version__,
        "daemon": await daemon.status(places),
        "ready": await daemon.is_ready(places),
        "address": places.address,
        "config": str(places.config),
        "state": str(places.state),
        "policy": policy_file(places),
    }


async def doctor(call: PageCall) -> None:
    await examine(Options(agent=AGENT), call.caller(), call)


METHODS: dict[str, Method] = {"command": command, "approvals": approvals, "about": about, "doctor": doctor}
