"""The input of a pipeline, from stdin or `--rows`: JSONL, JSON, plain lines, CSV or xlsx."""

import asyncio
import codecs
import io
import json
import re
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import decode_text, encoding_of
from seedb.common.quoting import cut
from seedb.protocol.base import Channel, Collector, Failure
from seedb.protocol.caller import Caller
from seedb.web.json_path import at
from seedb_daemon.sites import sheets

_ARRAY = re.compile(r'\[\s*(\Z|[{"\]]|-?\d+\s*(,|\]\s*\Z))')
_BETWEEN = re.compile(r"[\s,]*")
# A Markdown fence or a comment, which come along when records are pasted.
_AROUND_JSON = re.compile(r"```\w*|// .*")
_JSON_START = re.compile(r'\s*((```\w*|// .*)[\r\n]\s*){0,20}(\{|\[\s*(\Z|[{"\]\d]))')
_SHEET_ENDINGS = (".csv", ".tsv")
# The format is told from this much of the input.
_START_BYTES = 1 << 16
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
        found = _field(self.item, field or "url")
        if found is None:
            hint = f"name one of its fields with --field: {', '.join(list(self.item)[:20])}"
            raise Error(Code.BAD_VALUE, f"the record has no `{field or 'url'}`", hint)
        return found

    def kept(self, fields: list[str]) -> dict[str, Any]:
        """The fields that `--keep` copies onto the results. A plain line counts as its own `url`."""
        record = self.item if isinstance(self.item, dict) else {"url": self.item}
        return {field: _field(record, field) for field in fields}

    def failure(self, error: Error) -> Failure:
        numbered = Error(error.code, f"line {self.line}: {error.message}", error.hint)
        return Failure.of(numbered, self.item, harmless=error.code is Code.EMPTY)


def _field(record: dict[str, Any], path: str) -> Any:
    """The value at a dotted path, or else in the column of that name."""
    found = at(record, path)
    return record.get(path) if found is None else found


class WantedColumns(msgspec.Struct):
    """What a command takes from each input. Text is CSV if it has a header with that column."""

    field: str | None = None
    keep: Sequence[str] = ()
    # It takes addresses, so a line that says only `url` is a header.
    addresses: bool = False
    # It takes the whole record, so any header will do.
    whole: bool = False

    @property
    def name(self) -> str:
        return self.field or "url"

    def has_header(self, start: str) -> bool:
        if _JSON_START.match(start):
            return False
        header = sheets.csv_header(start, [self.name])
        if any("://" in line for line in start.splitlines()[: header.line]):
            return False
        if len(header.cells) > 1:
            return self.whole or bool(header.matches)
        return bool(header.matches and (self.field or self.addresses))

    def inputs(self, data: bytes, source: str) -> list[Input]:
        rows = sheets.read_sheet(data, [] if self.whole else [self.name, *self.keep], source)
        if not rows:
            raise Error(Code.BAD_VALUE, f"{source} has no rows below a header", "add a header and rows")
        if not self.whole and self.name not in rows[0].cells:
            hint = f"add a header, or name a column with --field: {cut(', '.join(rows[0].cells), 300)}"
            raise Error(Code.BAD_VALUE, f"{source} has no column `{self.name}`", hint)
        for row in rows:
            if not (self.whole or row.problem or row.cells[self.name]):
                row.problem = f"its `{self.name}` is empty"
        return list(map(_from_sheet, rows))


def _from_sheet(row: sheets.SheetRow) -> Input:
    hint = "mend that row; a cell that holds the separator needs quotes"
    return Input(row.line, row.cells, Error(Code.BAD_VALUE, row.problem, hint) if row.problem else None)


async def batches(
    channel: Channel, columns: WantedColumns | None = None, file: Path | None = None
) -> AsyncIterator[list[Input]]:
    """The inputs in `file`, or else those of the caller's stdin as they come."""
    columns = columns or WantedColumns()
    if file:
        channel = Collector(await asyncio.to_thread(read_file, file))
    piece, ended = await channel.read(), False
    # The first line tells the format, and no input is complete before it is.
    while piece and not (ended or re.search(rb"[\r\n]", piece) or len(piece) > _START_BYTES):
        more = await channel.read()
        piece, ended = piece + more, not more
    channel = Collector() if ended else channel
    start = decode_text(piece[:_START_BYTES], "replace")
    named = file and file.suffix.lower() in _SHEET_ENDINGS and not _JSON_START.match(start)
    if named or sheets.is_workbook(piece) or columns.has_header(start):
        data = await read_rest(channel, piece)
        yield await asyncio.to_thread(columns.inputs, data, file.name if file else "stdin")
        return
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding_of(piece))("replace"), True)
    splitter = Splitter()
    while piece:
        for offset in range(0, len(piece), _START_BYTES):
            yield splitter.feed(decoder.decode(piece[offset : offset + _START_BYTES]))
        piece = await channel.read()
    yield splitter.feed(decoder.decode(b"", final=True)) + splitter.close()


def records(data: bytes, names: Collection[str], source: str) -> list[Input]:
    """All the inputs in JSON, JSONL, CSV or xlsx, for a command that takes no plain lines."""
    if sheets.is_workbook(data) or not _JSON_START.match(decode_text(data[:_START_BYTES], "replace")):
        return list(map(_from_sheet, sheets.read_sheet(data, names, source)))
    splitter = Splitter()
    text = io.StringIO(sheets.text_of(data, source), newline=None).read()
    return splitter.feed(text) + splitter.close()


def rows_file(rows: str | None, caller: Caller) -> Path | None:
    """The file that `--rows` names, or None for stdin."""
    return None if rows is None or rows == "-" else caller.path(rows)


def read_file(path: Path) -> bytes:
    if not path.is_file():
        raise Error(Code.BAD_VALUE, f"there is no file {path}", "check the path after --rows")
    _check_size(path.stat().st_size)
    try:
        return path.read_bytes()
    except OSError as fault:
        raise Error(
            Code.BAD_VALUE, f"cannot read {path}: {fault.strerror}", "check its permissions"
        ) from None


async def read_rest(channel: Channel, start: bytes) -> bytes:
    data = bytearray(start)
    while piece := await channel.read():
        data += piece
        _check_size(len(data))
    return bytes(data)


def _check_size(size: int) -> None:
    if size > limits.ROWS_BYTES:
        raise Error(Code.TOO_LARGE, f"the rows are over {limits.ROWS_BYTES >> 20} MiB", "split them")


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
