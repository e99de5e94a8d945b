"""What the daemon is made of: the modules that hold handlers, and the interceptors around them."""

import importlib
from collections.abc import Iterator

from seedb_daemon.commands.extension import wait_for_extension
from seedb_daemon.cookies.flush import flush_cookies
from seedb_daemon.core.call import has_handler
from seedb_daemon.core.daemon import Daemon
from seedb_daemon.guard.audit import audit
from seedb_daemon.guard.confinement import confine
from seedb_daemon.guard.gate import enforce_policy
from seedb_daemon.guard.once import act_once
from seedb_daemon.guard.pauses import hold_paused
from seedb_daemon.guard.rights import recognise_user
from seedb_daemon.guard.vault import mask_secrets
from seedb_daemon.jobs.commands import run_job
from seedb_daemon.network.commands import mark_request_log
from seedb_daemon.sites.tab_pool import mark_altered_tab
from seedb_daemon.tracing.own_steps import record_step
from seedb_daemon.watch.sources import tell_of_command

# Outermost first.
INTERCEPTORS = [
    # All the others need the caller's tab, which a new daemon has only once the extension connects.
    wait_for_extension,
    # Before all that asks whether the caller is the user.
    recognise_user,
    # Outside the audit, whose account of a command it tells.
    tell_of_command,
    # Outside the guards, so that it records their refusals too.
    audit,
    # Before `--once`, so that a confined caller gets no stored result.
    confine,
    # Before `--once` and the policy, so that a pause uses up no key and no approval.
    hold_paused,
    # Outside the policy, so that a repeat needs no second approval.
    act_once,
    # Inside `--once`, so that what it stores is masked too.
    mask_secrets,
    # Nothing below runs unless the policy allows it.
    enforce_policy,
    # Only a command that was allowed becomes a step of a trace.
    record_step,
    # Just before the handler, so that `net wait` sees only what this command caused.
    mark_request_log,
    # After the handler, when the cookies that it caused are there.
    flush_cookies,
    # A pooled tab that a command changes for good is not lent again.
    mark_altered_tab,
    # Last, since it takes the place of the handler.
    run_job,
]

# Importing a module registers its handlers, services and tab parts.
_MODULES = {
    "commands": "batch browsers doctor extension groups history policy remote tabs vault",
    "guard": "frames",
    "interact": "evaluate history navigation snapshot wait",
    "jobs": "commands",
    "network": "commands raw routes",
    "profiles": "commands emulate emulation idle_close login",
    "tabs": "console dialogs foreground idle_detach",
    "watch": "control events pictures takeover video",
}
# These wait until a command needs one, so none may define a `Part`, or a `Service` with a `start`.
# Each key is the module of seedb.protocol whose commands they mostly handle.
_ON_FIRST_USE = {
    "actions": {
        "interact.actions": "pointer fill keyboard check select scroll type_text upload drag paste highlight"
    },
    "data": {"interact.data": "values pictures table download chart"},
    "webmcp": {"interact": "webmcp"},
    "read": {"read": "command"},
    "sites": {"sites": "commands each fetch rate_limit scripts"},
    "cookies": {"cookies": "commands"},
    "crawl": {"crawl": "command visit"},
    "traces": {"tracing": "commands replay"},
}


def connect(daemon: Daemon) -> None:
    daemon.interceptors, daemon.load_handler = INTERCEPTORS, load_handler
    for module in _named(_MODULES):
        importlib.import_module(module)


def load_handler(kind: type) -> None:
    """Import modules until one handles this kind of request, the likely ones first."""
    likely = _ON_FIRST_USE.get(kind.__module__.rpartition(".")[2], {})
    for module in _named(likely, *_ON_FIRST_USE.values()):
        if has_handler(kind):
            return
        importlib.import_module(module)


def _named(*lists: dict[str, str]) -> Iterator[str]:
    for packages in lists:
        for package, names in packages.items():
            yield from (f"seedb_daemon.{package}.{name}" for name in names.split())
