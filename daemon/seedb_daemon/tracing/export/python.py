"""Pieces of Python source."""

import re
import textwrap
from typing import Any

from seedb.web.json_path import Path, dotted

_WIDTH = 100


class Expression(str):
    """An expression, which `literal` leaves as it is."""


class Optional(Expression):
    """A variable whose key is left out while it is None."""


def literal(value: Any) -> str:
    if isinstance(value, Expression):
        return str(value)
    if isinstance(value, str):
        text = repr(value)
        return text if '"' in value or text[0] == '"' else f'"{text[1:-1]}"'
    if isinstance(value, dict):
        return bracketed("{", [_pair(key, item) for key, item in value.items()], "}")
    if isinstance(value, list | tuple):
        return bracketed("[", list(map(literal, value)), "]")
    return repr(value)


def _pair(key: str, value: Any) -> str:
    pair = f"{literal(key)}: {literal(value)}"
    return f"**({{}} if {value} is None else {{{pair}}})" if isinstance(value, Optional) else pair


def bracketed(start: str, items: list[str], end: str) -> str:
    line = f"{start}{', '.join(items)}{end}"
    if len(line) <= _WIDTH - 25 and "\n" not in line:
        return line
    return "\n".join([start, *indented([f"{item}," for item in items]), end])


def call(function: str, *args: Any, **named: Any) -> Expression:
    given = [*map(literal, args), *(f"{name}={literal(value)}" for name, value in named.items())]
    return Expression(bracketed(f"{function}(", given, ")"))


def joined(*parts: str) -> Expression:
    return Expression(" + ".join(literal(part) for part in parts if part) or '""')


def is_dotted(path: Path) -> bool:
    """True if the path can be written with dots."""
    return all(isinstance(step, int) or (step and "." not in step) for step in path)


def dig(data: str, path: Path, *default: Any) -> Expression:
    if not path:
        return Expression(data)
    return call("seedb.dig", Expression(data), dotted(path) if is_dotted(path) else path, *default)


def indented(lines: list[str]) -> list[str]:
    return [f"    {one}" if one else "" for line in lines for one in line.split("\n")]


def docstring(*paragraphs: str, tags: tuple[str, ...] = ()) -> str:
    """Recorded text can neither end it, nor start a line with a tag such as @example."""
    texts = (
        re.sub(r'[\\"]', "'", " ".join(text.split())).replace("@", "(at)") for text in paragraphs if text
    )
    printable = ("".join(filter(str.isprintable, text)) for text in texts)
    blocks = [
        textwrap.fill(text, _WIDTH, break_on_hyphens=False, break_long_words=False) for text in printable
    ]
    text = "\n\n".join([*blocks, *(["\n".join(tags)] if tags else [])])
    return f'"""{text}\n"""' if "\n" in text else f'"""{text}"""'
