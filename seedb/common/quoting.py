"""Text from a page, made safe to print among seedb's own lines: it cannot pass for an error or a hint."""

import re

from seedb.common import limits

_LINE_BREAKS = "\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029"
_BREAK = re.compile(f"[{_LINE_BREAKS}]")
# Spaces, and characters that show as nothing.
_BLANK = r"(?:[^\S\n]|[\xad\u200b-\u200f\u2060-\u2064\ufe0e\ufe0f\ufeff])"
_ERROR = rf"{_BLANK}*+[✗✘✕✖×]{_BLANK}*+\[[A-Z_]{{4,}}\]"
_HINT = rf"{_BLANK}*+→"
# An error with its further lines and its hint, or a hint that names a command of ours.
_LIKE_OURS = re.compile(rf"^(?:{_ERROR}.*(?:\n(?:{_HINT}| {{4}}).*)*|{_HINT}.*?\bseedb\b.*)", re.MULTILINE)
_ARROW_LINE = re.compile(rf"^(?={_HINT})", re.MULTILINE)
_QUOTE_MARK = "| "
_SURROGATE = re.compile("[\ud800-\udfff]")


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def without_surrogates(text: str) -> str:
    """Python keeps each byte of an argument that was not UTF-8 as a surrogate. This makes it U+FFFD."""
    return _SURROGATE.sub("\ufffd", text)


def one_line(text: str, length: int | None = None) -> str:
    r"""The text with each line break written as `\n`, and cut to `length`."""
    text = cut(text, length) if length else text
    return _BREAK.sub(r"\\n", text.replace("\r\n", "\n"))


def quoted(text: str, length: int | None = None) -> str:
    """The text on one line, in double quotes that nothing within it can close."""
    text = cut(text, length) if length else text
    return '"' + one_line(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def titled(title: str, url: str) -> str:
    """A page's title and address, as every report shows them."""
    return f"{quoted(title, limits.TITLE_CHARACTERS)} {one_line(url, limits.ADDRESS_CHARACTERS)}"


def marked_as_text(text: str) -> str:
    """The text with `| ` before each line that looks like one of seedb's errors or hints."""
    if text.isascii():
        return text
    text = text.replace("\u2028", "\n").replace("\u2029", "\n") if _is_forged_after_separator(text) else text
    return _LIKE_OURS.sub(lambda found: _QUOTE_MARK + found[0].replace("\n", f"\n{_QUOTE_MARK}"), text)


def message_lines(message: str) -> list[str]:
    """The lines of an error's message. In a message, any arrow before a command could pass for the hint."""
    message = _BREAK.sub("\n", cut(message, limits.ERROR_CHARACTERS).replace("\r\n", "\n"))
    message = _ARROW_LINE.sub(_QUOTE_MARK, marked_as_text(message))
    return [line.replace("→", "->") if "seedb" in line else line for line in message.split("\n")]


def _is_forged_after_separator(text: str) -> bool:
    """Some readers take U+2028 and U+2029 for the end of a line."""
    return any(_LIKE_OURS.match(part) for part in re.split("[\u2028\u2029]", text)[1:])
