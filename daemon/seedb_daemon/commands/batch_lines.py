"""Splits a batch into commands and words, as a shell would. `shlex` takes minutes over a large value."""

import re
import sys

from seedb.common.errors import Code, Error

_NO_COMMAND = re.compile(r"\s*+(?:#[^\n]*+\s*+)*+")
_PIECE = re.compile(
    r"""(?P<gap>[ \t]++)|(?P<bare>[^ \t\n'"\\]++)|'(?P<single>[^']*+)'"""
    r"""|"(?P<double>(?:[^"\\]++|\\.)*+)"|\\(?P<escaped>[^\n])|(?P<joined>\\\n)|(?P<end>\n|\Z)""",
    re.DOTALL,
)
_ESCAPED_IN_QUOTES = re.compile(r'\\(["\\])')
# On Windows a backslash is a part of paths. It only escapes a double quote, or joins lines after a space.
_WINDOWS_PIECE = re.compile(
    r"""(?P<gap>[ \t]++)|(?P<joined>(?<=[ \t])\\\n)|\\(?P<escaped>")|(?P<bare>(?:[^ \t\n'"\\]++|\\(?!"))++)"""
    r"""|'(?P<single>[^']*+)'|"(?P<double>(?:[^"\\]++|\\"?)*+)"|(?P<end>\n|\Z)"""
)
_WINDOWS_ESCAPED_IN_QUOTES = re.compile(r'\\(")')


def split_lines(text: str, windows: bool = sys.platform == "win32") -> list[tuple[int, list[str]]]:
    """Each command's line number and words. A quoted value, or a backslash, carries it over a line's end."""
    text = re.sub(r"\r\n?", "\n", text)
    commands, number, start, end = [], 1, 0, 0
    while (skipped := _NO_COMMAND.match(text, end)) and skipped.end() < len(text):
        number += text.count("\n", start, skipped.end())
        start = skipped.end()
        words, end = _words(text, start, number, windows)
        commands.append((number, words[1:] if words[:1] == ["seedb"] else words))
    return commands


def _words(text: str, position: int, number: int, windows: bool) -> tuple[list[str], int]:
    """The words of the command that starts here, and where it ends."""
    words: list[str] = []
    parts: list[str] = []
    pieces, escapes = (
        (_WINDOWS_PIECE, _WINDOWS_ESCAPED_IN_QUOTES) if windows else (_PIECE, _ESCAPED_IN_QUOTES)
    )
    while piece := pieces.match(text, position):
        kind, position = piece.lastgroup or "", piece.end()
        if kind in ("gap", "end"):
            words += ["".join(parts)] if parts else []
            parts.clear()
            if kind == "end":
                return words, position
        elif kind != "joined":
            parts.append(escapes.sub(r"\1", piece[kind]) if kind == "double" else piece[kind])
    cause = "it ends in a backslash" if text[position] == "\\" else "a quote is not closed"
    raise Error(Code.USAGE, f"line {number}: {cause}; nothing was run", "quote as in a shell")
