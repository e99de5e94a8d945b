"""Shell completion. Typer's scripts call `seedb` back with a variable set, and Typer answers."""

from typing import Any

import typer
from typer.completion import completion_init, shell_complete  # type: ignore[attr-defined]

from seedb.cmdline import app
from seedb.protocol.caller import Options
from seedb.protocol.catalog import commands
from seedb.protocol.parameters import parameters, summary

VARIABLE = "_SEEDB_COMPLETE"


def complete(env: dict[str, str]) -> int:
    completion_init()
    typed = set(f"{env.get('COMP_WORDS', '')} {env.get('_TYPER_COMPLETE_ARGS', '')}".split())
    return shell_complete(_everything(typed), {}, "seedb", VARIABLE, env[VARIABLE])


def _everything(typed: set[str]) -> Any:
    """Every command as one Typer app. Building parameters is slow, so only the commands typed have any."""
    common = parameters(Options)
    root = typer.Typer(add_completion=False, rich_markup_mode=None, callback=app.function(common))
    groups = {"": root}

    def group(name: str) -> typer.Typer:
        if name not in groups:
            above, _, last = name.rpartition(" ")
            # A group may be a command too, as `chat` is.
            kind = commands().get(name)
            options = (
                [one for one in parameters(kind) if not one.positional] if kind and last in typed else []
            )
            groups[name] = typer.Typer(callback=app.function(options))
            group(above).add_typer(groups[name], name=last, help=summary(kind) if kind else "")
        return groups[name]

    for name, kind in commands().items():
        if not name.startswith("-") and not any(other.startswith(name + " ") for other in commands()):
            above, _, last = name.rpartition(" ")
            declared = [*parameters(kind), *common] if last in typed else []
            group(above).command(last, help=summary(kind))(app.function(declared))
    return typer.main.get_command(root)
