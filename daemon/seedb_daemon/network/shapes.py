"""The shape of JSON in a few lines, and the lists in it."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from seedb.common.quoting import cut
from seedb.web.json_path import Path, dotted

_SAMPLED_ITEMS = 50
_KEYS = 40
_LINES = 60
_TYPES = {str: "string", int: "number", float: "number", bool: "boolean", dict: "object", list: "list"}


def to_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def shape(value: Any) -> str:
    """Keys, types, list lengths and one sample each. The deepest levels are left out until it is short."""
    for depth in range(8, 0, -1):
        lines = list(_lines("", [value], depth))
        if len(lines) <= _LINES:
            break
    return "\n".join(lines)


def _lines(label: str, values: list[Any], depth: int) -> Iterator[str]:
    """The lines for one place in the JSON. `values` holds its value in each item of the lists above it."""
    sample = next((value for value in values if value not in (None, "", [], {})), values[0])
    kinds = "|".join(dict.fromkeys(_TYPES.get(type(value), "null") for value in [sample, *values]))
    if isinstance(sample, list):
        kinds = kinds.replace("list", f"list of {len(sample)}")
        values = [item for value in values if isinstance(value, list) for item in value[:_SAMPLED_ITEMS]]
        values = values[:_SAMPLED_ITEMS]
        if values and not any(isinstance(value, dict) for value in values):
            yield from _lines(f"{label}{kinds} × ", values, depth)
            return
    elif not isinstance(sample, dict):
        yield label + kinds + ("" if sample is None else " " + cut(to_json(sample), 50))
        return
    objects = [value for value in values if isinstance(value, dict)]
    keys = list(dict.fromkeys(key for one in objects for key in one))
    if keys and not depth:
        yield f"{label}{kinds} {{{cut(', '.join(keys[:_KEYS]), 70)}}}"
        return
    indent = "  " if label or kinds != "object" or not keys else ""
    if indent:
        yield label + kinds
    # An object with many similar keys is a table by id, so one value shows the shape of all.
    alike = len(keys) > 5 and all(re.search(r"\d", key) for key in keys)
    shown = keys[: 1 if alike and isinstance(objects[0].get(keys[0]), dict) else _KEYS]
    for key in shown:
        found = [one[key] for one in objects if key in one]
        name = cut(key, 50) + "?" * (len(found) < len(objects))
        yield from (indent + line for line in _lines(f"{name}: ", found, depth - 1))
    if len(keys) > len(shown):
        yield f"{indent}… {len(keys) - len(shown)} more keys"


def lists(value: Any, path: Path = ()) -> Iterator[tuple[Path, list[Any]]]:
    """Each list with its path. Of the items of a long list, only the first few are looked into."""
    if isinstance(value, list):
        yield path, value
        for index, item in enumerate(value[:3]):
            yield from lists(item, (*path, index))
    elif isinstance(value, dict):
        for key, inner in value.items():
            if isinstance(inner, dict | list):
                yield from lists(inner, (*path, key))


def gist(value: Any) -> str:
    """Such as `data.items[20]`: the longest list of objects, or else the first keys."""
    found = [(path, items) for path, items in lists(value) if items and isinstance(items[0], dict)]
    if found:
        path, items = max(found, key=lambda one: len(one[1]))
        return f"{cut(dotted(path), 50)}[{len(items)}]"
    return f"{{{cut(','.join(value), 40)}}}" if isinstance(value, dict) else f"[{len(value)}]"
