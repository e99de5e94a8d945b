"""`lib test`: runs examples live, records them, or replays them."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from pathlib import Path
from typing import Any

import msgspec

from seedb.common.errors import Code, Error
from seedb.common.streams import in_order, iterate
from seedb.protocol.base import Channel, Note, Progress
from seedb.protocol.caller import Caller
from seedb.protocol.modules import Function, Module
from seedb.protocol.sites import LibTest, Outcome
from seedb.protocol.worker import ExampleJob
from seedb.web import har
from seedb_daemon.sites import junit, recordings
from seedb_daemon.sites.arguments import bind_example
from seedb_daemon.sites.library import Library
from seedb_daemon.sites.workers import Workers

_OFFLINE_AT_ONCE = 4


class _Case(msgspec.Struct):
    module: Module
    function: Function
    call: str = ""
    number: int = 1
    # A sample that must end in an error.
    error_sample: Path | None = None


class Examples:
    def __init__(self, request: LibTest, caller: Caller, timeout: float, workers: Workers, channel: Channel):
        self._request = request
        self._caller = caller
        self._timeout = timeout
        self._workers = workers
        self._channel = channel
        self._library = Library(caller)
        self._expect = request.expect and request.expect.upper()

    async def run(self) -> None:
        request = self._request
        self._check_options()
        cases = [case for module in self._modules() for case in self._cases(module)]
        outcomes: list[Outcome] = []
        at_once = _OFFLINE_AT_ONCE if request.replay or request.har else 1
        async with aclosing(in_order(self._outcome, iterate(cases), at_once)) as results:
            async for outcome in results:
                outcomes.append(outcome)
                await self._channel.emit(outcome)
                await self._channel.emit(Progress(len(outcomes), len(cases)))
        if request.junit:
            junit.write(self._caller.path(request.junit), outcomes)
        counts = Counter(outcome.status.replace("_", " ") for outcome in outcomes)
        summary = ", ".join(f"{count} {status}" for status, count in counts.items()) or "no examples"
        stopped = next((one for one in outcomes if one.status in ("needs_login", "blocked")), None)
        if stopped and stopped.code and not counts["broken"]:
            raise Error(stopped.code, summary, f"seedb login {stopped.site}")
        await self._channel.emit(Note(summary))

    def _check_options(self) -> None:
        request = self._request
        for wrong, message in [
            (request.replay and (request.record or request.har), "--replay cannot go with --record or --har"),
            (request.all and request.site, "--all cannot go with a site"),
            (self._expect and not (request.har and request.functions), "--expect needs a function and --har"),
            (self._expect and self._expect not in Code.__members__, f"{request.expect} is not an error code"),
        ]:
            if wrong:
                raise Error(Code.USAGE, message, "see: seedb help lib test")

    def _modules(self) -> list[Module]:
        if self._request.site:
            return [self._library.named(self._request.site)]
        found = [
            module for module in self._library.modules() if self._request.all or module.source != "built-in"
        ]
        if not found:
            raise Error(Code.USAGE, "you have no modules of your own", "name a site, or give --all")
        return found

    def _cases(self, module: Module) -> Iterator[_Case]:
        if module.problem:
            yield _Case(module, Function(name="(module)"))
            return
        for function in (
            map(module.function, self._request.functions) if self._request.functions else module.functions
        ):
            examples = function.examples[:1] if self._expect else function.examples
            if not examples:
                yield _Case(module, function)
            for number, example in enumerate(examples, 1):
                yield _Case(module, function, example.call, number)
            if self._request.replay and examples:
                for path in recordings.of_errors(module, function.name):
                    yield _Case(module, function, f"{function.name} on {path.name}", error_sample=path)

    async def _outcome(self, case: _Case) -> AsyncGenerator[Outcome, None]:
        outcome = Outcome(
            site=case.module.site, function=case.function.name, example=case.call, status="passed"
        )
        started = time.monotonic()
        try:
            module = self._library.runnable(case.module)
            module.function(case.function.name)
            if reason := self._why_skipped(case):
                outcome.status, outcome.message = "skipped", reason
            else:
                await self._try(case, module, outcome)
        except Error as error:
            outcome.status, outcome.code = "broken", error.code.value
            if not (self._request.replay or self._request.har) and error.code is Code.NEED_LOGIN:
                outcome.status = "needs_login"
            elif not (self._request.replay or self._request.har) and error.code is Code.BLOCKED:
                outcome.status = "blocked"
            # Reports get pasted in public, so leave out the user's folders and any excerpt of a response.
            outcome.message = error.message.partition("\n")[0].replace(
                case.module.path.removesuffix(f"{case.module.site}.py"), ""
            )
        outcome.seconds = round(time.monotonic() - started, 2)
        yield outcome

    def _why_skipped(self, case: _Case) -> str | None:
        function = case.function
        if not case.call:
            return "it has no @example"
        if not case.error_sample:
            bind_example(function, case.call)
        if function.writes or function.skip:
            return function.skip or "it writes"
        if case.module.for_software and not (self._request.site or self._request.replay or self._request.har):
            return "its examples need their own site"
        if self._request.no_login and function.login == "required":
            return "it needs a login"
        return "a dry run" if self._request.dry else None

    async def _try(self, case: _Case, module: Module, outcome: Outcome) -> None:
        request, name = self._request, case.function.name
        source = self._caller.path(request.har) if request.har else None
        call, expected, wanted_error = case.call, None, self._expect
        if request.replay:
            source = case.error_sample or recordings.of_example(module, name, case.number)
            expected = source and (await asyncio.to_thread(har.load, source)).expected
            if not expected or (expected.call != call and not case.error_sample):
                message = f"it has no recording: seedb lib test {module.site} {name} --record"
                raise Error(Code.NOT_FOUND, message)
            call, wanted_error = expected.call, expected.error
        target = recordings.path(module, name, wanted_error or case.number, sample=bool(source))
        job = ExampleJob(
            caller=self._caller,
            timeout=self._timeout,
            module=module,
            function=case.function,
            example=call,
            arguments=bind_example(case.function, call),
            har=str(source) if source else None,
            record=str(target) if request.record else None,
            expect=wanted_error,
        )
        async with self._workers.run(job, self._channel) as worker:
            records, error = (await worker.result()).value
        outcome.records = len(records)
        if error and error["code"] != wanted_error:
            raise Error(**error)
        if wanted_error and not error:
            raise Error(Code.CHANGED, f"it gave records where {wanted_error} was expected")
        if expected and (difference := _difference(expected.records, records)):
            raise Error(Code.CHANGED, f"the result differs from the recording: {difference}")
        outcome.message = f"{wanted_error} as expected" if wanted_error else ""


def _difference(old: Any, new: Any, place: str = "records") -> str | None:
    if isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            return f"{place} had {len(old)} items and now has {len(new)}"
        inner = (
            _difference(*pair, f"{place}[{index}]") for index, pair in enumerate(zip(old, new, strict=True))
        )
    elif isinstance(old, dict) and isinstance(new, dict):
        if keys := sorted(old.keys() ^ new.keys()):
            return f"{place}.{keys[0]} is {'gone' if keys[0] in old else 'new'}"
        inner = (_difference(old[key], new[key], f"{place}.{key}") for key in old)
    else:
        return None if repr(old) == repr(new) else f"{place} was {old!r:.80} and is now {new!r:.80}"
    return next(filter(None, inner), None)
