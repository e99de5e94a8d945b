"""`replay` with rows as a job. Each machine runs its own copy of the steps."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Fill, Goto
from seedb.protocol.traces import Replay, Replayed
from seedb.web.redact import is_secret_name
from seedb_daemon.core.call import Call
from seedb_daemon.jobs.items import FinishedItem, Input, Item, NewItem, Outcome, Output, Spec, State, digest
from seedb_daemon.jobs.kinds.work import BeforeWriting, StoredValues, Work, spec_of
from seedb_daemon.tracing import replay
from seedb_daemon.tracing.replay_plan import Prepared, Variables
from seedb_daemon.tracing.replay_rows import Row, RowPlan, RowSource
from seedb_daemon.tracing.replayer import Replayer
from seedb_daemon.tracing.steps import StepFile

# Steps that only make a form ready, unless the recording showed them to send it.
_PREPARING = ("goto", "wait", "fill", "select", "check", "uncheck", "upload", "hover", "scroll")


class RowsWork(Work):
    _plan: RowPlan

    def __init__(self, request: Replay, call: Call) -> None:
        super().__init__(call, 1)
        self.writes = True
        self._request, self._pace = request, replay.checked_pace(request.pace)
        self._own_tabs = self.browsers.slots > 1
        self._replayers: dict[str | None, Replayer] = {}
        self._secret_columns: set[str] = set()

    async def start(self) -> Spec:
        request, call = self._request, self.call
        file = await replay.step_file(request, call)
        variables = Variables(file, request.var, call.caller.env)
        if call.caller.terminal and not request.rows:
            raise Error(Code.USAGE, "--job and several browsers are for rows", "give --rows FILE")
        source = RowSource(msgspec.structs.replace(request, rows=request.rows or "-"), call)
        await self._admit(file, await source.read(variables) or b"", source.name)
        secret = {name for name in variables.names if is_secret_name(name) or variables.is_private(name)}
        columns = self._plan.rows[0].values.keys()
        self._secret_columns = secret & columns
        given = {name: value for name, value in variables.given().items() if name not in columns}
        public = sorted(f"{name}={value}" for name, value in given.items() if name not in secret)
        # A worker that lacks a variable with no default is told so. One with a default would send that.
        withheld = sorted(
            self._secret_columns | {name for name in secret & given.keys() if not variables.is_private(name)}
        )
        stored = msgspec.structs.replace(request, var=public, rows=None)
        # Steps may be mended between runs, but a row that is done says nothing of another page.
        addresses = [step["url"] for step in file.steps if step.get("command") == "goto"]
        identity = [request.source, addresses, public, request.secret]
        return spec_of(stored, f"replay {request.source}", identity, withheld=withheld, steps=digest(file))

    async def join(self, spec: Spec, values: StoredValues) -> None:
        file = await replay.step_file(self._request, self.call)
        if digest(file) != spec.steps:
            message = f"the steps of {self._request.source} here are not those that the job was started with"
            raise Error(
                Code.CHANGED, message, "copy them here, or run the job's own command with the new ones"
            )
        self._own_tabs = not self.call.caller.settings.tab
        await self._admit(file, msgspec.json.encode(await values()), "the job")

    async def _admit(self, file: StepFile, data: bytes, source: str) -> None:
        self._plan = await replay.plan_rows(self._request, file, data, source, self.call)
        first, _ = self._plan.steps(self._plan.rows[0])
        if self._own_tabs and not isinstance(first[0].request, Goto):
            message = (
                "the steps do not begin with `goto`, so they can run only in a tab that shows their page"
            )
            raise Error(Code.USAGE, message, "begin them with one, or use one browser and give --tab")
        await replay.admit(self._plan, self.call)

    async def inputs(self) -> AsyncIterator[NewItem]:
        for row in self._plan.rows:
            public = self._public(row)
            yield NewItem(digest(public), Input(public))

    async def run(self, item: Item, browser: str | None, before_writing: BeforeWriting) -> Outcome:
        if browser not in self._replayers:
            self._replayers[browser] = Replayer(self.call, browser=browser, own_tabs=self._own_tabs)
        run = self._replayers[browser]
        # The last step begun is the first that can have sent anything, and has a sign to be judged by.
        judged = False

        async def before(step: Prepared) -> None:
            nonlocal judged
            judged = bool(step.success) and not run.sent
            if run.sent or _may_send(step):
                await before_writing()

        result = await replay.replay_row(self._row(item), self._plan, run, self._pace, before)
        if not result.error:
            return Outcome(State.DONE, Output([result]))
        refused = judged and result.error["code"] == Code.BAD_VALUE
        state = State.UNKNOWN if result.sent and not refused else State.FAILED
        return Outcome(state, Output([result], result.error))

    async def report(self, item: FinishedItem) -> None:
        if item.output.records:
            result: Any = msgspec.to_builtins(item.output.records[0])
            await self.call.emit(msgspec.convert(result, Replayed))
        elif item.output.error:
            nothing = Replayed(text="", step=0, command="", tab="", url="")
            await self.call.emit(nothing.for_row(item.number, Error(**item.output.error), sent=True))

    async def close(self) -> None:
        await asyncio.gather(*(run.close() for run in self._replayers.values()))

    def _public(self, row: Row) -> dict[str, str]:
        return {name: value for name, value in row.values.items() if name not in self._secret_columns}

    def _row(self, item: Item) -> Row:
        """The row as it was checked and approved here, which also has its secret columns."""
        rows = self._plan.rows
        if item.number > len(rows) or self._public(rows[item.number - 1]) != item.input.value:
            message = f"row {item.number} was changed by another run of the job"
            raise Error(Code.CHANGED, message, "run this command again")
        return rows[item.number - 1]


def _may_send(step: Prepared) -> bool:
    submits = isinstance(step.request, Fill) and step.request.submit
    return step.commits or submits or step.request.command not in _PREPARING
