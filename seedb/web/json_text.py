"""JSON as sites send it: behind a guard against being run as a script, or inside a string."""

import re
from typing import Any

import msgspec

from seedb.common import limits

NOT_JSON: Any = msgspec.UNSET
_GUARD = re.compile(r"\A\ufeff?(\)\]\}',?|while\(1\);|for ?\(;;\);)?")


def without_guard(text: str) -> str:
    return _GUARD.sub("", text, count=1)


def parse_json(text: str) -> Any:
    """The object or array that the text is, whatever its content type said, or else NOT_JSON."""
    text = without_guard(text).lstrip()
    if not text.startswith(("{", "[")):
        return NOT_JSON
    try:
        value = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return NOT_JSON
    return NOT_JSON if is_too_deep(value) else value


def is_too_deep(value: Any) -> bool:
    """True if it is nested so deeply that encoding or printing it could overflow the stack."""
    level: list[Any] = [[value]]
    for _ in range(limits.JSON_DEPTH + 1):
        inner = (one.values() if isinstance(one, dict) else one for one in level)
        if not (level := [one for values in inner for one in values if isinstance(one, dict | list)]):
            return False
    return True


def unpacked(value: Any) -> Any:
    """The object or array that a string holds as JSON. Any other value is returned as it is."""
    return data if isinstance(value, str) and (data := parse_json(value)) is not NOT_JSON else value
