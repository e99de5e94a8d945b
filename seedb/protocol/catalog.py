"""Every command, found from the request types."""

import functools
import importlib
from typing import Any

from seedb.protocol.base import Request

Command = type[Request[Any]]

# The modules of seedb.protocol that declare commands, under their headings in the help.
TOPICS = {
    "Tabs": ["tabs"],
    "Seeing": [
        "read",
        "crawl",
        "snapshot",
        "data",
    ],
    "Acting": [
        "actions",
        "webmcp",
        "emulation",
    ],
    "Site functions": ["sites", "fetch", "pipes"],
    "Jobs": ["jobs"],
    "Network and traces": [
        "network",
        "traces",
    ],
    "Chat": ["chat"],
    "Browsers": [
        "browsers",
        "extension",
        "profiles",
        "cookies",
    ],
    "Watching": ["dashboard", "watching", "live"],
    "Policy and secrets": ["policy", "vault"],
    "seedb itself": [
        "agents",
        "daemon",
    ],
}


@functools.cache
def by_topic() -> dict[str, list[Command]]:
    return {
        topic: [kind for name in names for kind in _declared_in(name) if not kind.internal]
        for topic, names in TOPICS.items()
    }


@functools.cache
def commands() -> dict[str, Command]:
    """Request types by command name, aliases included."""
    kinds = [kind for kinds in by_topic().values() for kind in kinds]
    return {name: kind for kind in kinds for name in (kind.command, *kind.aliases)}


@functools.cache
def methods() -> dict[str, Command]:
    """Request types by RPC method, the internal ones included."""
    return {kind.method(): kind for names in TOPICS.values() for name in names for kind in _declared_in(name)}


def _declared_in(name: str) -> list[Command]:
    module = importlib.import_module(f"seedb.protocol.{name}")
    kinds = [kind for kind in vars(module).values() if getattr(kind, "__module__", "") == module.__name__]
    return [kind for kind in kinds if isinstance(kind, type) and isinstance(vars(kind).get("command"), str)]
