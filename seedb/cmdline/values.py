"""The field values in a command's words. Typer is slow to load, so it gets only the lines that need it."""

import itertools
import re
from typing import Any

from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb.protocol.parameters import CommandParameter, parameters

_PLAIN_NUMBERS = {int: re.compile(r"0|[1-9][0-9]{0,14}"), float: re.compile(r"[0-9]{1,15}(\.[0-9]{1,15})?")}


def values(kind: type[Struct], name: str, words: list[str]) -> dict[str, Any]:
    """Takes long flags with their values, then `--` and the arguments. What was not given is left out."""
    if (parsed := read_plain(kind, words)) is None:
        from seedb.cmdline import app

        parsed = app.read(kind, name, words)
    given = {}
    for parameter in parameters(kind):
        value = parsed.get(parameter.name)
        if value is None or value is False or (parameter.many and not value):
            continue
        if isinstance(value, int) and abs(value) >= 1 << 63:
            raise Error(Code.USAGE, f"{parameter.name} cannot be {value}", "use a smaller number")
        if parameter.choices and not parameter.many:
            value = _choice(parameter, value)
        given[parameter.name] = list(value) if parameter.many else value
    return given


def read_plain(kind: type[Struct], words: list[str]) -> dict[str, Any] | None:
    """What Typer reads from a faultless line of texts, switches and plain numbers. None for any other."""
    declared, rest = parameters(kind), iter(words)
    options = {one.flags[-1]: one for one in declared if one.flags}
    pairs: list[tuple[CommandParameter, str | None]] = []
    for flag in itertools.takewhile(lambda word: word != "--", rest):
        if flag not in options:
            return None
        pairs.append((options[flag], None if options[flag].kind is bool else next(rest)))
    for argument in (one for one in declared if one.positional):
        pairs += [(argument, word) for word in itertools.islice(rest, None if argument.many else 1)]
    parsed: dict[str, Any] = {}
    for parameter, text in pairs:
        number = _PLAIN_NUMBERS.get(parameter.kind)
        if number and not number.fullmatch(text or ""):
            return None
        value = True if text is None else parameter.kind(text)
        if parameter.many:
            parsed.setdefault(parameter.name, []).append(value)
        else:
            parsed[parameter.name] = value
    is_whole = next(rest, None) is None and all(one.name in parsed for one in declared if one.required)
    return parsed if is_whole else None


def _choice(parameter: CommandParameter, value: str) -> str:
    for choice in parameter.choices:
        if choice.lower() == value.lower():
            return choice
    name = parameter.flags[-1] if parameter.flags else parameter.name
    raise Error(Code.USAGE, f"{name} cannot be {value!r}", f"use one of {', '.join(parameter.choices)}")
