"""Paths into JSON, such as `items.0.name`: for `--columns`, `--field`, `--path`, `seedb.dig` and traces."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from seedb.common.errors import Code, Error
from seedb.web.json_text import unpacked

Path = tuple[str | int, ...]
_MISSING: Any = object()
_INDEX = re.compile(r"-?[0-9]{1,18}")
_BRACKET_STEP = re.compile(r"""\[(["'])(.*?)\1\]|\[(-?\d*|\*)\]|([^.\[\]]+)""")


def dotted(path: Sequence[str | int]) -> str:
    return ".".join(map(str, path))


def steps_of(value: Any, path: str | Sequence[str | int]) -> Sequence[str | int]:
    """The keys that a path names. A key of `value` that itself has dots is one step."""
    if not isinstance(path, str):
        return path
    return [path] if isinstance(value, dict) and path in value else path.split(".")


def at(value: Any, path: str | Sequence[str | int]) -> Any:
    """The value at a path, or None. A negative index counts from the end."""
    for step in steps_of(value, path):
        if (value := _child(value, step)) is _MISSING:
            return None
    return value


def select(value: Any, path: str) -> Any:
    """Like `at` for a path that a user typed, but a missing step is an error that lists the keys.

    It also takes `$.items[0].name`, and `*` or `[]` for every item.
    """
    if isinstance(value, dict) and path in value:
        return value[path]
    found = _BRACKET_STEP.finditer(path.removeprefix("$"))
    return _follow(value, [step[2] or step[4] or step[3] or "*" for step in found], "the body")


def _child(value: Any, step: str | int) -> Any:
    """One step down, also into a string that holds JSON."""
    value, key = unpacked(value), str(step)
    if isinstance(value, dict):
        return value.get(key, _MISSING)
    if isinstance(value, list) and _INDEX.fullmatch(key) and -len(value) <= int(key) < len(value):
        return value[int(key)]
    return _MISSING


def _follow(value: Any, steps: list[str], place: str) -> Any:
    for done, step in enumerate(steps, 1):
        value = unpacked(value)
        if (child := _child(value, step)) is not _MISSING:
            value, place = child, f"`{step}`"
        elif step == "*" and isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return _follow_each(list(items), steps[done:], f"an item of {place}")
        else:
            raise _missing(value, step, place)
    return value


def _follow_each(items: list[Any], steps: list[str], place: str) -> list[Any]:
    """An item that lacks the path gives None, unless they all do."""
    found, faults = [], []
    for item in items:
        try:
            found.append(_follow(item, steps, place))
        except Error as fault:
            found.append(None)
            faults.append(fault)
    if items and len(faults) == len(items):
        raise faults[0]
    return found


def _missing(value: Any, step: str, place: str) -> Error:
    if isinstance(value, dict):
        hint = f"its keys are {textwrap.shorten(', '.join(value), 300, placeholder='…')}"
    elif isinstance(value, list):
        hint = f"it is a list of {len(value)}: give a number from 0, or * for every item"
    else:
        hint = "it is a single value"
    return Error(Code.BAD_VALUE, f"{place} has no {step!r}", hint)
