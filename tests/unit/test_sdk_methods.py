"""The methods of `seedb.Tab` are written by hand, for their types. These keep them equal to the commands."""

import inspect
import typing

import msgspec
import pytest

import seedb
from seedb.protocol.catalog import by_topic
from seedb.protocol.traces import Replay

KINDS = [
    kind for kinds in by_topic().values() for kind in kinds if kind.on_tab and kind.command != "tab current"
]
# Fields that a method takes in a form that suits Python better.
RESHAPED = {
    "fill": {"words", "fields"},
    "cdp": {"name", "params"},
    "press": {"key"},
    "webmcp call": {"input"},
}
# A program wants the whole answer, where a model wants a short one.
OWN_DEFAULTS = {"budget", "limit"}


def parameters_of(kind):
    """Each parameter's default by its name, with the keys of `**options` as parameters too."""
    method = getattr(seedb.Tab, kind.command.replace(" ", "_"))
    found = {}
    for parameter in inspect.signature(method).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            (options,) = typing.get_args(typing.get_type_hints(method)[parameter.name])
            found |= dict.fromkeys(options.__annotations__, parameter.empty)
        else:
            found[parameter.name] = parameter.default
    return found


@pytest.mark.parametrize("kind", [*KINDS, Replay], ids=lambda kind: kind.command)
def test_a_method_takes_every_field_of_its_command_with_the_same_default(kind):
    taken = parameters_of(kind)
    fields = [one for one in msgspec.structs.fields(kind) if one.name not in RESHAPED.get(kind.command, ())]

    assert [field.name for field in fields if field.name not in taken] == []
    for field in fields:
        defaults = (field.default, taken[field.name])
        if field.name not in OWN_DEFAULTS and not {msgspec.NODEFAULT, inspect.Parameter.empty} & set(
            defaults
        ):
            assert field.default == taken[field.name], field.name
