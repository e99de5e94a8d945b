"""`call SITE FUNCTION -` as a job. Each machine runs its own copy of the module, if it trusts that."""

import asyncio
import contextlib
from collections import deque
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol import worker as messages
from seedb.protocol.sites import CallFunction
from seedb.web.redact import is_secret_name
from seedb_daemon.core.call import Call
from seedb_daemon.jobs.items import Item, Outcome, Output, Spec, State
from seedb_daemon.jobs.kinds.piped import PipedWork
from seedb_daemon.jobs.kinds.work import BeforeWriting, spec_of
from seedb_daemon.sites import arguments, inputs
from seedb_daemon.sites.commands import admit_call, piped_value
from seedb_daemon.sites.library import Library
from seedb_daemon.sites.workers import Worker, WorkerLost, Workers


class FunctionWork(PipedWork):
    def __init__(self, request: CallFunction, call: Call) -> None:
        super().__init__(request, call)
        self._request, library = request, Library(call.caller)
        self._module = library.runnable(library.named(request.site))
        self._function = self._module.function(request.function)
        self._given, piped = arguments.bind(self._module.site, self._function, request.args)
        if not piped:
            message = "--job and several browsers are for piped input"
            raise Error(Code.USAGE, message, "give - as the first argument")
        if request.save_har:
            raise Error(Code.USAGE, "--save-har is for one browser, and no --job", "leave one out")
        self._piped, self.writes = piped, self._function.writes
        self.columns.addresses, self.columns.whole = False, piped.type == "dict" and not request.field
        self._processes: dict[str | None, _Process] = {}

    async def start(self) -> Spec:
        request, site, name = self._request, self._module.site, self._function.name
        if request.job and is_secret_name(self._piped.name):
            message = f"a job stores its inputs, and `{self._piped.name}` is a secret"
            raise Error(Code.BAD_VALUE, message, "run it without --job")
        await admit_call(request, self._module, self._function, self.call)
        withheld = list(filter(is_secret_name, self._given))
        public = {name: value for name, value in self._given.items() if name not in withheld}
        stored = msgspec.structs.replace(request, rows=None, args=["-"] if withheld else request.args)
        identity = [site, name, public, request.field, request.keep, request.har]
        return spec_of(stored, f"call {site} {name} -", identity, withheld=withheld)

    def value_of(self, one: inputs.Input) -> Any:
        return piped_value(one, self._piped, self._request.field)

    async def run(self, item: Item, browser: str | None, before_writing: BeforeWriting) -> Outcome:
        if unreadable := item.input.details.get("error"):
            return Outcome(State.FAILED, Output(error=unreadable))
        try:
            given = {**self._given, self._piped.name: arguments.convert(self._piped, item.input.value)}
        except Error as error:
            return Outcome.of_error(State.FAILED, error)
        # A module that does not load ends the command, since no item could run.
        process = await self._process(browser)
        if self.writes:
            await before_writing()
        records, fault = await process.call(messages.Item(given, item.input.details["kept"]))
        if not fault:
            return Outcome(State.DONE, Output(records))
        state = State.SKIPPED if fault.code is Code.EMPTY else State.FAILED
        return Outcome.of_error(State.UNKNOWN if self.writes else state, fault, records)

    async def close(self) -> None:
        for process in self._processes.values():
            await process.close()

    async def _process(self, browser: str | None) -> "_Process":
        if browser not in self._processes or self._processes[browser].lost:
            caller, har = self.call.caller.having(browser=browser), self._request.har
            job = messages.CallJob(
                caller=caller,
                timeout=self.call.timeout or 0,
                module=self._module,
                function=self._function,
                concurrency=self._request.concurrency,
                har=har and str(caller.path(har)),
            )
            self._processes[browser] = _Process(job, self.call)
        process = self._processes[browser]
        await process.start()
        return process


class _Process:
    """A function's worker process, which answers calls in the order that they were sent."""

    def __init__(self, job: messages.CallJob, call: Call) -> None:
        self.lost: Error | None = None
        self._job, self._call = job, call
        self._worker: Worker | None = None
        self._stack = contextlib.AsyncExitStack()
        self._starting, self._reading = asyncio.Lock(), asyncio.Lock()
        self._unread: deque[bytes | messages.Report] = deque()

    async def start(self) -> None:
        async with self._starting:
            if not self._worker:
                workers = self._call.daemon.service(Workers)
                self._worker = await self._stack.enter_async_context(workers.run(self._job, self._call))
                try:
                    while not isinstance(await self._next(), messages.Started):
                        pass
                except Error:
                    self._worker = None
                    raise

    async def call(self, item: messages.Item) -> tuple[list[Any], Error | None]:
        assert self._worker
        self._worker.send([item])
        records: list[Any] = []
        size = 0
        async with self._reading:
            try:
                while not self.lost:
                    message = await self._next()
                    if isinstance(message, messages.Ended):
                        return records, Error(**message.error) if message.error else None
                    if isinstance(message, bytes):
                        if (size := size + len(message)) > limits.JOB_ITEM_BYTES:
                            cause = f"an input's records are over {limits.JOB_ITEM_BYTES >> 20} MiB"
                            records.clear()
                            raise WorkerLost(Code.TOO_LARGE, cause, "give it a smaller --limit")
                        records.append(msgspec.json.decode(message))
            except Error as error:
                self.lost = error
                await self.close()
        return records, self.lost

    async def close(self) -> None:
        await self._stack.aclose()

    async def _next(self) -> bytes | messages.Report:
        assert self._worker
        while not self._unread:
            self._unread += await self._worker.receive()
        message = self._unread.popleft()
        if isinstance(message, messages.Finished) and message.error:
            raise Error(**message.error)
        return message
