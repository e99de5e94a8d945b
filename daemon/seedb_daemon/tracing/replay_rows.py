"""The rows of a replay: reads them, and checks each against the variables before any runs."""

import asyncio
import hashlib

import msgspec
from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.protocol.caller import Caller
from seedb.protocol.traces import Replay
from seedb_daemon.core.call import Call
from seedb_daemon.guard.inputs import describe_files
from seedb_daemon.sites import inputs
from seedb_daemon.sites.sheets import cell_text, column_key
from seedb_daemon.tracing.replay_plan import Prepared, Variables, prepare
from seedb_daemon.tracing.steps import StepFile, describe

# How long stdin may stay silent before it counts as idle. Longer where the recorded values would be sent.
_IDLE_SECONDS, _IDLE_SECONDS_WITH_VARIABLES = 3, 0.5
_TICKS = {
    **dict.fromkeys(["true", "yes", "y", "on", "1", "x", "checked", "✓", "✔"], "true"),
    **dict.fromkeys(["false", "no", "n", "off", "0", "", "unchecked"], "false"),
}
_LISTED = 5
_SHOWN_LINES = 200


class RowSource:
    """Where the rows come from: `--rows`, or stdin if something is piped in."""

    def __init__(self, request: Replay, call: Call) -> None:
        self._request = request
        self._call = call
        self._first: asyncio.Future[bytes] | None = None
        self.name = "stdin" if request.rows in (None, "-") else str(request.rows)

    async def read(self, variables: Variables) -> bytes | None:
        """The bytes of the rows, or None if there are none and the steps run once."""
        request, call = self._request, self._call
        if file := inputs.rows_file(request.rows, call.caller):
            return await asyncio.to_thread(inputs.read_file, file)
        if request.rows:
            return await inputs.read_rest(call, b"")
        # With every value given, stdin may well belong to a shell loop around this command.
        if call.caller.terminal or call.parent or variables.all_given():
            return None
        self._first = first = asyncio.ensure_future(call.read())
        call.cleanup.callback(first.cancel)
        await asyncio.wait([first], timeout=_IDLE_SECONDS_WITH_VARIABLES if request.var else _IDLE_SECONDS)
        if not first.done():
            call.note("stdin is silent, so the steps run once; to wait for rows, give --rows -")
            return None
        self._first = None
        data = first.result() and await inputs.read_rest(call, first.result())
        return data if data.strip() else None

    def refuse_late_rows(self) -> None:
        if self._first and self._first.done() and self._first.result().strip():
            message = "rows came on stdin after the steps had begun without them, so the steps were stopped"
            raise Error(Code.USAGE, message, "give --rows - to wait for them")


class Row(Struct):
    number: int
    values: dict[str, str]


class RowPlan:
    """Rows that are known to fit the steps."""

    def __init__(self, file: StepFile, given: list[str], caller: Caller, data: bytes, source: str) -> None:
        self._file, self._given, self._caller, self._source = file, given, caller, source
        self._variables = Variables(file, given, caller.env)
        self.notes: list[str] = []
        self.rows: list[Row] = []
        # The addresses that the rows load.
        self.urls: dict[str, None] = {}
        found = inputs.records(data, self._variables.names, source)
        columns = self._match_columns(found)
        faults: list[Error] = []
        for number, one in enumerate(found, 1):
            try:
                self.rows.append(row := Row(number, self._values(one, columns)))
                steps, _ = self.steps(row)
                self.urls |= dict.fromkeys(filter(None, (step.request.address for step in steps)))
            except Error as error:
                if error.code is Code.USAGE:
                    raise
                cause = error.message.removesuffix("; none was run")
                faults.append(Error(error.code, f"row {number} (line {one.line}): {cause}", error.hint))
        if faults:
            lines = [f"{len(faults)} of {len(found)} rows cannot be used, so none was run"]
            lines += [fault.message for fault in faults[:_LISTED]]
            raise Error(Code.BAD_VALUE, "\n".join(lines), faults[0].hint)

    def steps(self, row: Row) -> tuple[list[Prepared], Variables]:
        variables = Variables(self._file, self._given, self._caller.env, row.values)
        return prepare(self._file, variables, self._caller), variables

    def describe(self) -> list[str]:
        """The steps, the rows and their files, as an approval shows them. Digests cover what is not shown."""
        shown: list[str] = []
        files: dict[str, None] = {}
        for row in self.rows:
            steps, variables = self.steps(row)
            for step in steps:
                files |= dict.fromkeys(describe_files(step.request, self._caller, []))
            if row.number <= _SHOWN_LINES:
                cells = (f"{name}={variables.hidden(value)}" for name, value in row.values.items())
                shown.append(f"> {cut(', '.join(cells), 300)}")
        whole = msgspec.json.encode([self._file, self.rows, list(files)])
        heading = (
            f"{len(self.rows)} rows, with steps and files: SHA-256 {hashlib.sha256(whole).hexdigest()[:32]}"
        )
        actions = [cut(describe(step), 200) for step in self._file.steps[:_SHOWN_LINES]]
        return [heading, *actions, *shown, *list(files)[:_SHOWN_LINES]]

    def _match_columns(self, found: list[inputs.Input]) -> dict[str, str]:
        """The variable of each column that has one."""
        variables, source = self._variables, self._source
        listed = f"the variables are {', '.join(variables.names) or 'none'}"
        if source == "stdin":
            listed += "; if stdin is not meant as rows, add </dev/null"
        if not found:
            raise Error(Code.BAD_VALUE, f"{source} has no rows below a header; nothing was run", listed)
        names = {column_key(name): name for name in variables.names}
        seen = dict.fromkeys(key for one in found if isinstance(one.item, dict) for key in one.item)
        columns = {
            key: key if key in variables.names else names[column_key(key)]
            for key in seen
            if column_key(key) in names
        }
        unknown = cut(", ".join(key for key in seen if key not in columns), 300)
        left = ", ".join(name for name in variables.recorded() if name not in columns.values())
        if seen and not columns:
            raise Error(
                Code.BAD_VALUE, f"no column of {source} is a variable: {unknown}; nothing was run", listed
            )
        # With a slip in a name, the recorded value would be sent in place of the one that was meant.
        if unknown and left:
            message = f"no step uses the column {unknown}, and no column gives {left}; nothing was run"
            raise Error(Code.BAD_VALUE, message, "rename or remove that column, or set the rest with --var")
        if both := [name for name in columns.values() if variables.is_option(name)]:
            raise Error(
                Code.USAGE, f"{both[0]} is a column and also a --var; nothing was run", "leave one out"
            )
        self.notes += [f"no step uses the column {unknown}"] * bool(unknown)
        self.notes += [f"every row gets the recorded {left}"] * bool(left)
        return columns

    def _values(self, one: inputs.Input, columns: dict[str, str]) -> dict[str, str]:
        if one.error:
            raise one.error
        if not isinstance(one.item, dict):
            raise Error(Code.BAD_VALUE, "it is not a record", 'write each row as {"name": "value"}')
        values = {}
        for key, name in columns.items():
            if key not in one.item:
                continue
            if name in values or isinstance(one.item[key], dict | list):
                raise Error(Code.BAD_VALUE, f"it has several values for {name}", "give one text or number")
            values[name] = text = cell_text(one.item[key])
            if self._variables.is_tick(name):
                if text.strip().lower() not in _TICKS:
                    message = f"{name} is a tick, and cannot be {cut(text, 40)!r}"
                    raise Error(Code.BAD_VALUE, message, "give true or false")
                values[name] = _TICKS[text.strip().lower()]
        if missing := [name for name in columns.values() if name not in values]:
            raise Error(Code.BAD_VALUE, f"it has no {missing[0]}", 'give it, as "" if it is empty')
        return values
