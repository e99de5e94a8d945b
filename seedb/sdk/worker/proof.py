"""The job that runs a newly exported module against the responses of its trace."""

import re
from contextlib import aclosing
from datetime import UTC, datetime
from typing import Any

import msgspec

from seedb.protocol.worker import Finished, ProofJob, ProofRun
from seedb.sdk import context
from seedb.sdk.functions import as_error, records_of
from seedb.web.har import Har
from seedb.web.paging import ListEnd
from seedb.web.response import Exchange, Response


class _TraceHar(Har):
    """Answers from the trace, and notes what it was asked."""

    def __init__(self, job: ProofJob, now: context.Context) -> None:
        super().__init__([*job.listed, *job.others], datetime.now(UTC))
        self.requests: list[tuple[str, str]] = []
        self._job = job
        self._now = now

    def answer(self, method: str, url: str, body: bytes = b"") -> Response | None:
        self.requests.append((url, body.decode(errors="replace")))
        # An empty parameter must not make a later page, which has it, look nearer than a first that has not.
        found = super().answer(method, re.sub(r"(?<=[?&])[^=&#]+=(?:&|$)", "", url), body)
        found = found and msgspec.structs.replace(found, url=found.url if found.redirected else url)
        # The steps were skipped, so the tab has not come to the list's own address.
        skipped = self._job.steps and len(self._now.skipped or ()) >= self._job.steps
        return found or (self._job.listed[0].response if skipped else None)

    def made_by(self, page: str, pattern: str) -> list[Exchange]:
        """The list's responses come only once the steps that lead to them were asked for."""
        return super().made_by(page, pattern) if len(self._now.skipped or ()) >= self._job.steps else []


async def run_proof(job: ProofJob) -> Finished:
    now = context.Context(caller=job.caller, skipped=[])
    now.har = har = _TraceHar(job, now)
    context.CURRENT.set(now)
    run = ProofRun(requests=har.requests)
    names: dict[str, Any] = {}
    try:
        exec(compile(job.source, "the export", "exec"), names)
        async with aclosing(records_of(await names[job.function](limit=job.limit))) as records:
            async for record in records:
                run.records.append(msgspec.to_builtins(record))
    except Exception as fault:
        run.error = str(as_error(fault)).partition("\n")[0]
    run.ended = bool(now.pager and now.pager.end is ListEnd.COMPLETE)
    run.promised = bool(now.pager and now.pager.promised)
    return Finished(run)
