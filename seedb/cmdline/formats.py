"""The six output formats. Each takes values one at a time and gives back the text to print."""

import csv
import functools
import io
import re
import tempfile
from collections.abc import Iterator
from typing import Any

import msgspec

from seedb.protocol.base import Result

# C0 and C1 controls but tab and newline, and the marks that reorder a line.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# JSON escapes C0 itself. U+2028 and U+2029 end a line for some readers of JSONL.
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d,]*(\.\d+)?%?")


def harmless(text: str) -> str:
    """The text with control characters replaced, so that it is safe to print on a terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def harmless_json(text: str) -> str:
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def to_json(value: Any) -> str:
    return harmless_json(msgspec.json.encode(value).decode())


def plain(value: Any) -> Any:
    return value.plain() if isinstance(value, Result) else msgspec.to_builtins(value)


def cell(value: Any) -> str:
    return "" if value is None else harmless(value) if isinstance(value, str) else to_json(value)


class Formatter:
    """The base of output formats. `many` is true for a stream of records, and false for one result."""

    def __init__(self, many: bool, terminal: bool = False) -> None:
        self.many = many
        self.terminal = terminal
        self.count = 0

    def add(self, value: Any) -> str:
        self.count += 1
        return self._add(value)

    def _add(self, value: Any) -> str:
        raise NotImplementedError

    def end(self) -> Iterator[str]:
        yield from ()


class TextFormat(Formatter):
    def _add(self, value: Any) -> str:
        if isinstance(value, Result):
            text = harmless(value.render())
        elif isinstance(value := plain(value), dict):
            text = "\t".join(cell(field).replace("\t", " ").replace("\n", " ") for field in value.values())
        else:
            text = cell(value)
        return text if text.endswith("\n") or not text else text + "\n"


class JsonlFormat(Formatter):
    def _add(self, value: Any) -> str:
        return to_json(plain(value)) + "\n"


class JsonFormat(JsonlFormat):
    def _add(self, value: Any) -> str:
        if not self.many:
            return super()._add(value)
        return ("[" if self.count == 1 else ",\n") + to_json(plain(value))

    def end(self) -> Iterator[str]:
        if self.many:
            yield "]\n" if self.count else "[]\n"


class YamlFormat(Formatter):
    def _add(self, value: Any) -> str:
        import yaml

        data = [plain(value)] if self.many else plain(value)
        style: dict[str, Any] = {"Dumper": _yaml_dumper(), "sort_keys": False, "width": 1 << 30}
        text: str = yaml.dump(data, allow_unicode=True, **style)
        if _RAW_IN_JSON.search(text):
            # Written raw, these would steer a terminal or read back as line breaks.
            text = yaml.dump(data, **style)
        return text.removesuffix("...\n") if text.endswith("\n...\n") else text

    def end(self) -> Iterator[str]:
        if self.many and not self.count:
            yield "[]\n"


@functools.cache
def _yaml_dumper() -> Any:
    import yaml

    class Dumper(yaml.SafeDumper):
        """Also quotes text that only YAML 1.2 reads as a number, such as the hash `12e45`."""

    number = re.compile(r"(0o[0-7]+|[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?)$")
    Dumper.add_implicit_resolver("tag:yaml.org,2002:float", number, list("-+.0123456789"))
    return Dumper


class GridFormat(Formatter):
    """Holds rows back, on disk if they are many, until every column is known."""

    def __init__(self, many: bool, terminal: bool = False) -> None:
        super().__init__(many, terminal)
        self.columns: dict[str, None] = {}
        self.ascii = True
        self._held = tempfile.SpooledTemporaryFile(1 << 22)  # noqa: SIM115

    def _add(self, value: Any) -> str:
        value = plain(value)
        for row in value if isinstance(value, list) and not self.many else [value]:
            row = row if isinstance(row, dict) else {"value": row}
            self.columns.update(dict.fromkeys(map(str, row)))
            line = msgspec.json.encode(row)
            self.ascii &= line.isascii()
            self._held.write(line + b"\n")
        return ""

    def rows(self) -> Iterator[list[Any]]:
        with self._held as held:
            held.seek(0)
            for row in map(msgspec.json.decode, held):
                yield [row.get(column) for column in self.columns]


class CsvFormat(GridFormat):
    def end(self) -> Iterator[str]:
        if not self.columns:
            return
        # Excel reads a file as UTF-8 only if it starts with a byte order mark.
        text = io.StringIO()
        text.write("" if self.ascii or self.terminal else "\ufeff")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(_inert, self.columns))
        for row in self.rows():
            writer.writerow(map(_inert, row))
            if text.tell() > 1 << 16:
                yield text.getvalue()
                text.seek(0)
                text.truncate()
        yield text.getvalue()


def _inert(value: Any) -> str:
    text = cell(value)
    runs = isinstance(value, str) and _FORMULA.match(text) and not _NUMBER.fullmatch(text)
    return "'" + text if runs else text


class TableFormat(GridFormat):
    def end(self) -> Iterator[str]:
        if not self.columns:
            return
        rows = [
            [" ".join(cell(value).split()) for value in row] for row in [list(self.columns), *self.rows()]
        ]
        yield _fitted(rows) if self.terminal else _aligned(rows)


def _aligned(rows: list[list[str]]) -> str:
    from rich.cells import cell_len

    # One long cell must not pad every row.
    widths = [min(60, max(map(cell_len, column))) for column in zip(*rows, strict=True)]
    padded = (
        "  ".join(text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
        for row in rows
    )
    return "".join(line.rstrip() + "\n" for line in padded)


def _fitted(rows: list[list[str]]) -> str:
    from rich import console, table, text

    screen = console.Console()
    grid = table.Table(box=None, pad_edge=False, header_style="" if screen.no_color else "bold")
    for heading in rows[0]:
        grid.add_column(text.Text(heading), overflow="fold")
    for row in rows[1:]:
        grid.add_row(*map(text.Text, row))
    with screen.capture() as captured:
        screen.print(grid)
    return captured.get()


FORMATS: dict[str, type[Formatter]] = {
    "text": TextFormat,
    "json": JsonFormat,
    "jsonl": JsonlFormat,
    "yaml": YamlFormat,
    "csv": CsvFormat,
    "table": TableFormat,
}
