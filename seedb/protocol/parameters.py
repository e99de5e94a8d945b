"""A request type's fields as a command line sees them."""

import functools
import inspect
import types
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Meta, Struct


class CommandParameter(Struct, frozen=True):
    name: str
    # str, int, float or bool; `many` if it is a list of them.
    kind: type
    many: bool
    choices: tuple[str, ...]
    required: bool
    default: Any
    description: str
    positional: bool
    # The long flag comes last.
    flags: tuple[str, ...]
    metavar: str
    last: bool

    @property
    def usage(self) -> str:
        if self.positional:
            word = self.metavar + "…" * self.many
            return word if self.required else f"[{word}]"
        return ", ".join(self.flags) + ("" if self.kind is bool else f" {self.metavar}")


@functools.cache
def parameters(kind: type[Struct]) -> list[CommandParameter]:
    """The fields that are marked with `arg` or `opt`, arguments first. The rest are for programs."""
    found = [_parameter(field) for field in msgspec.structs.fields(kind)]
    return sorted((one for one in found if one), key=lambda one: not one.positional)


def summary(kind: type) -> str:
    return " ".join(description(kind).split("\n\n")[0].split())


def description(kind: type) -> str:
    return inspect.cleandoc(kind.__doc__ or "")


def _parameter(field: msgspec.structs.FieldInfo) -> CommandParameter | None:
    marks = [mark for mark in get_args(field.type) if isinstance(mark, Meta) and mark.extra]
    if not marks:
        return None
    extra = marks[-1].extra or {}
    kind = _bare(field.type)
    many = get_origin(kind) is list
    if many:
        kind = _bare(get_args(kind)[0])
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    flags = extra.get("flags", ())
    if "flags" in extra and not any(flag.startswith("--") for flag in flags):
        flags = (*flags, "--" + field.name.replace("_", "-"))
    plain = "N" if kind in (int, float) and flags else field.name.upper()
    return CommandParameter(
        name=field.name,
        kind=str if choices else kind,
        many=many,
        choices=choices,
        required=field.required,
        default=None if field.default is msgspec.NODEFAULT else field.default,
        description=marks[-1].description or "",
        positional=not flags,
        flags=tuple(sorted(flags, key=lambda flag: flag.startswith("--"))),
        metavar=extra["metavar"] or "|".join(choices) or plain,
        last=extra.get("last", False),
    )


def _bare(kind: Any) -> Any:
    """The type without `Annotated` and `| None`."""
    while get_origin(kind) in (Annotated, Union, types.UnionType):
        kind = get_args(kind)[0]
    return kind
