"""Stdin of a pipeline: JSONL, plain lines, or indented JSON such as `-o json` and jq print."""

import codecs
import io
import json
import re
from collections.abc import AsyncIterator, Iterator
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import encoding_of
from seedb.protocol.base import Channel, Failure
from seedb.web.json_path import at

_ARRAY = re.compile(r'\[\s*(\Z|[{"\]]|-?\d+\s*(,|\]\s*\Z))')
_BETWEEN = re.compile(r"[\s,]*")
# A Markdown fence or a comment, which come along when records are pasted.
_AROUND_JSON = re.compile(r"```\w*|// .*")
_JSON_HINT = "give one JSON record, address or id a line"


class Input(msgspec.Struct, gc=False):
    """One piped item: a record or a plain value, or why its line could not be read."""

    line: int
    item: Any
    error: Error | None = None

    def value(self, field: str | None) -> Any:
        """What the item stands for: `field` of a record (by default `url`), or the plain line."""
        if self.error:
            raise self.error
        if not isinstance(self.item, dict):
            return self.item
        found = at(self.item, field or "url")
        if found is None:
            hint = f"name one of its fields with --field: {', '.join(list(self.item)[:20])}"
            raise Error(Code.BAD_VALUE, f"the record has no `{field or 'url'}`", hint)
        return found

    def kept(self, fields: list[str]) -> dict[str, Any]:
        """The fields that `--keep` copies onto the results. A plain line counts as its own `url`."""
        record = self.item if isinstance(self.item, dict) else {"url": self.item}
        return {field: at(record, field) for field in fields}

    def failure(self, error: Error) -> Failure:
        numbered = Error(error.code, f"line {self.line}: {error.message}", error.hint)
        return Failure.of(numbered, self.item, harmless=error.code is Code.EMPTY)


async def batches(channel: Channel) -> AsyncIterator[list[Input]]:
    """The caller's stdin, as it comes."""
    piece = await channel.read()
    # A byte order mark has two bytes.
    piece += await channel.read() if piece in (b"\xff", b"\xfe") else b""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding_of(piece))("replace"), True)
    splitter = Splitter()
    while piece:
        yield splitter.feed(decoder.decode(piece))
        piece = await channel.read()
    yield splitter.feed(decoder.decode(b"", final=True)) + splitter.close()


def field_names(listed: str | None) -> list[str]:
    return [name.strip() for name in (listed or "").split(",") if name.strip()]


class Splitter:
    """Turns chunks of text into inputs, holding no more than one unfinished item."""

    def __init__(self) -> None:
        self._partial: list[str] = []
        self._size = 0
        self._line = 0
        self._block: list[str] = []
        self._block_line = 0
        self._in_array = False

    def feed(self, text: str) -> list[Input]:
        *lines, tail = text.split("\n")
        if lines:
            lines[0] = "".join(self._partial) + lines[0]
            self._partial = []
        self._partial.append(tail)
        found = [item for line in lines for item in self._take(line)]
        self._size = len(tail) if found or (lines and not self._block) else self._size + len(text)
        if self._size > limits.INPUT_CHARACTERS:
            message = f"line {self._line + 1} of stdin is over {limits.INPUT_CHARACTERS:,} characters"
            raise Error(Code.TOO_LARGE, message, _JSON_HINT)
        return found

    def close(self) -> list[Input]:
        found = self.feed("\n")
        if self._block:
            found.append(self._broken(self._block_line, "".join(self._block), "it does not end"))
        elif self._in_array:
            found.append(self._broken(self._line, "[", "the array does not end"))
        return found

    def _take(self, raw: str) -> Iterator[Input]:
        self._line += 1
        line = raw.lstrip("\ufeff").strip()
        if self._block:
            self._block.append(raw)
            # An indented value ends on a line that is no deeper than its first.
            if line and _indent(raw) <= _indent(self._block[0]):
                block, self._block = "".join(self._block), []
                yield from self._values(block, self._block_line)
        elif line == "{":
            self._block, self._block_line = [raw.lstrip("\ufeff")], self._line
        elif "\0" in line or ("\ufffd" in line and line[0] not in "{["):
            hint = "save it as UTF-8"
            yield Input(self._line, "…", Error(Code.BAD_VALUE, "it is not UTF-8 text", hint))
        elif self._in_array or _ARRAY.match(line):
            yield from self._values(line, self._line)
        elif line.startswith(("{", '"')):
            try:
                yield Input(self._line, msgspec.json.decode(line))
            except (msgspec.DecodeError, RecursionError) as error:
                yield (
                    self._broken(self._line, line, str(error)) if line[0] == "{" else Input(self._line, line)
                )
        elif line and not _AROUND_JSON.fullmatch(line):
            yield Input(self._line, line)

    def _values(self, text: str, line: int) -> Iterator[Input]:
        """The JSON values in a piece of an array."""
        at = 0
        while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            if text[at] == ("]" if self._in_array else "["):
                self._in_array, at = not self._in_array, at + 1
            elif at == len(text) - 1 and text[at] == "{":
                self._block, self._block_line = ["{"], self._line
                return
            else:
                try:
                    item, at = json.JSONDecoder().raw_decode(text, at)
                except (ValueError, RecursionError) as error:
                    self._in_array &= not text.rstrip().endswith("]")
                    yield self._broken(line, text[at:], getattr(error, "msg", "it is nested too deeply"))
                    return
                yield Input(line, item)

    @staticmethod
    def _broken(line: int, text: str, cause: str) -> Input:
        cause = cause.removeprefix("JSON is malformed: ")
        return Input(
            line, " ".join(text.split())[:200], Error(Code.BAD_VALUE, f"broken JSON: {cause}", _JSON_HINT)
        )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
