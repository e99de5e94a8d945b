"""Typer commands, generated from the request types."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import typer
from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb.protocol.parameters import CommandParameter, parameters


def read(kind: type[Struct], name: str, words: list[str]) -> dict[str, Any]:
    """What Typer reads from these words, for every field."""
    try:
        return dict(_command(kind).make_context(name, words).params)
    except typer.TyperException as fault:
        cause = getattr(fault, "format_message", fault.__str__)()
        raise Error(Code.USAGE, cause, f"see: seedb help {name}".strip()) from fault


def function(declared: list[CommandParameter]) -> Callable[..., None]:
    """A function whose signature tells Typer about these parameters."""

    def command(**_: Any) -> None:
        """Only its signature is used."""

    fields = [_field(parameter) for parameter in declared]
    command.__signature__ = inspect.Signature(fields)  # type: ignore[attr-defined]
    command.__annotations__ = {field.name: field.annotation for field in fields}
    return command


@functools.cache
def _command(kind: type[Struct]) -> Any:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(add_help_option=False)(function(parameters(kind)))
    return typer.main.get_command(app)


def _field(parameter: CommandParameter) -> inspect.Parameter:
    unset = ... if parameter.required else False if parameter.kind is bool else None
    common: dict[str, Any] = {"help": parameter.description, "autocompletion": lambda: parameter.choices}
    if parameter.positional:
        default = typer.Argument(unset, metavar=parameter.metavar, **common)
    else:
        default = typer.Option(unset, *parameter.flags, **common)
    kind = list[parameter.kind] if parameter.many else parameter.kind  # type: ignore[name-defined]
    return inspect.Parameter(parameter.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
