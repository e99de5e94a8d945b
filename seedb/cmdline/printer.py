"""Prints what a command gives: results to stdout, all else to stderr. The daemon runs this too."""

import asyncio
from collections.abc import Awaitable
from typing import Any, NamedTuple, Protocol

import msgspec

from seedb.cmdline import formats
from seedb.cmdline.parser import Invocation
from seedb.common import limits, quoting
from seedb.common.errors import Error
from seedb.protocol.base import Failure, Jsonl, Note, Output, Progress, Records, Result
from seedb.web.json_path import at

OUT, ERR = 1, 2
_INPUT_CHARACTERS = 2000


class Streams(Protocol):
    def write(self, stream: int, text: str) -> None: ...

    async def drain(self) -> None: ...

    async def read(self) -> bytes: ...


class Screen(NamedTuple):
    """Which streams are terminals."""

    out: bool = False
    err: bool = False


def error_text(error: Error, as_json: bool, input: Any = None) -> str:
    if as_json:
        given = {} if input is None else {"input": input}
        return formats.to_json({"error": error.to_dict(), **given}) + "\n"
    first, *rest = quoting.message_lines(error.message)
    lines = [f"✗ [{error.code}] {first}", *(f"    {line}" for line in rest)]
    lines += (
        [] if input is None else [f"    input: {quoting.one_line(formats.cell(input), _INPUT_CHARACTERS)}"]
    )
    lines += [f"  → {quoting.one_line(error.hint, limits.ERROR_CHARACTERS)}"] if error.hint else []
    return formats.harmless("\n".join(lines)) + "\n"


class Printer:
    """The `Channel` of a command line."""

    def __init__(self, invocation: Invocation, streams: Streams, screen: Screen) -> None:
        request = invocation.request
        chosen = invocation.caller.settings.output
        name = chosen or ("text" if request.prints_text else "table" if screen.out else "jsonl")
        self._many = isinstance(request, Records)
        self._format = formats.FORMATS[name](self._many, screen.out)
        self._local = request.local
        self._takes_text = chosen in (None, "text")
        self._json_errors = chosen in ("json", "jsonl")
        self._columns = [
            name.strip() for name in (invocation.options.columns or "").split(",") if name.strip()
        ]
        self._unseen_columns = set(self._columns)
        self._streams = streams
        self._screen = screen
        self._progress: Any = None
        self._status = 0

    async def show(self, running: Awaitable[Any]) -> int:
        """Print a command's outcome and give its exit status."""
        try:
            try:
                result = await running
                if not self._many:
                    self._add(result)
            finally:
                self._hide_progress()
        except asyncio.CancelledError:
            # The records that a format holds back tell of work that was done.
            if self._format.count:
                for text in self._format.end():
                    self._write(OUT, text)
            raise
        except Error as error:
            if self._format.count:
                await self._end()
            self._streams.write(ERR, error_text(error, self._json_errors))
            return error.exit_status
        await self._end()
        return self._status

    async def emit(self, item: Any) -> None:
        match item:
            case Note():
                self.note(item.text)
            case Output():
                self._write(OUT if self._takes_text else ERR, self._as_text(formats.harmless(item.text)))
            case Progress():
                self._show_progress(item)
            case Failure():
                self._status = self._status or int(not item.harmless)
                self._write(ERR, error_text(Error(**item.error), self._json_errors, item.input))
            case Jsonl() if type(self._format) is formats.JsonlFormat and not self._columns:
                self._write(OUT, formats.harmless_json(item.lines))
            case Jsonl():
                self._add(*msgspec.json.Decoder().decode_lines(item.lines))
            case _:
                self._add(item)
        await self._streams.drain()

    def note(self, text: str) -> None:
        self._write(ERR, self._as_text(formats.harmless(text)).removesuffix("\n") + "\n")

    async def read(self) -> bytes:
        return await self._streams.read()

    def _add(self, *values: Any) -> None:
        for value in values:
            if isinstance(value, Result):
                self._status = self._status or value.exit_status()
        text = "".join(self._format.add(self._picked(value)) for value in values)
        self._write(OUT, self._as_text(text) if isinstance(self._format, formats.TextFormat) else text)

    def _as_text(self, text: str) -> str:
        """Local commands, such as `doctor` and `skill show`, print seedb's own hints and no page's text."""
        return text if self._local else quoting.marked_as_text(text)

    def _picked(self, value: Any) -> Any:
        if not self._columns:
            return value
        record = formats.plain(value)
        if isinstance(record, list) and not self._many:
            return [self._picked(row) for row in record]
        picked = {column: at(record, column) for column in self._columns}
        self._unseen_columns -= {column for column, found in picked.items() if found is not None}
        return picked

    async def _end(self) -> None:
        for text in self._format.end():
            self._write(OUT, text)
            await self._streams.drain()
        if self._unseen_columns and self._format.count:
            self.note(f"no record has a value for {', '.join(sorted(self._unseen_columns))}")

    def _write(self, stream: int, text: str) -> None:
        if text:
            if self._screen[stream - 1]:
                self._hide_progress()
            self._streams.write(stream, text)

    def _show_progress(self, progress: Progress) -> None:
        if not self._screen.err:
            return
        if not self._progress:
            from rich import console
            from rich import progress as bars

            columns = [bars.SpinnerColumn(), bars.BarColumn(), bars.MofNCompleteColumn()]
            label = bars.TextColumn("{task.description}", markup=False)
            self._progress = bars.Progress(
                *columns, label, console=console.Console(stderr=True), transient=True
            )
            self._progress.add_task("", total=None)
            self._progress.start()
        text = formats.harmless(progress.text)
        self._progress.update(0, completed=progress.done, total=progress.total, description=text)

    def _hide_progress(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None
