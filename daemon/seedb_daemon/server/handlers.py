"""The modules that hold handlers, services and parts of tabs. Importing one registers them."""

import importlib

_MODULES = [
    "server.confinement",
    "server.doctor",
    "browsers.commands",
    "browsers.extension.commands",
    "browsers.extension.records",
    "page.arranging",
    "page.detaching",
    "page.foreground",
    "network.commands",
    "network.routes",
    "network.raw",
    "tracing.commands",
    "tracing.own_steps",
    "tracing.replay",
    "browsers.remote_commands",
    "profiles.commands",
    "profiles.emulation",
    "profiles.login",
    "cookies.commands",
    "cookies.flushing",
    "server.policy.gate",
    "server.policy.commands",
    "server.once",
    "page.tab_commands",
    "page.dialogs",
    "page.navigation",
    "page.evaluate",
    "page.console",
    "page.waiting",
    "page.model.commands",
    "page.actions.pointer",
    "page.actions.keyboard",
    "page.actions.filling",
    "page.actions.checking",
    "page.actions.choosing",
    "page.actions.scrolling",
    "page.actions.transfer",
    "page.data.download",
    "page.data.pictures",
    "page.data.table",
    "page.data.values",
    "server.batch",
    "reading.handler",
    "sites.commands",
    "sites.each",
    "sites.fetching",
    "sites.pacing",
    "sites.scripts",
]


def load_all() -> None:
    for name in _MODULES:
        importlib.import_module(f"seedb_daemon.{name}")
