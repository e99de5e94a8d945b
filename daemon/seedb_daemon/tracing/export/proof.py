"""Runs an exported module against its own trace, with no browser or network, and says what that confirmed."""

import asyncio
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import replace

from seedb.common.errors import Error
from seedb.protocol.worker import ProofJob, ProofRun
from seedb.web.har import message_exchange
from seedb.web.json_path import Path
from seedb.web.response import Exchange
from seedb.web.traffic import Entry
from seedb_daemon.core.call import Call
from seedb_daemon.sites.workers import Workers
from seedb_daemon.tracing.digest import TracedList
from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.fields import RequestFields, as_text, label, leaves
from seedb_daemon.tracing.pages import response_of
from seedb_daemon.tracing.sources import PageText

_SECONDS = 60
# The values with any other origin are new in each request.
_STEADY = ("constant", "typed", "clicked", "address")


class Proof(Struct):
    confirmed: list[str] = []
    unconfirmed: list[str] = []
    failed: list[str] = []


async def prove(code: str, builder: ModuleBuilder, call: Call) -> Proof:
    traced = builder.traced
    job = ProofJob(
        caller=call.caller,
        timeout=_SECONDS,
        source=code,
        function=builder.function,
        limit=await asyncio.to_thread(_expected_count, traced),
        listed=list(_list_exchanges(traced)),
        others=[_exchange(entry) for entry in _other_entries(builder)],
        steps=builder.steps,
    )
    try:
        async with call.daemon.service(Workers).run(job, call) as worker:
            run = convert((await worker.result()).value, ProofRun)
    except Error as error:
        run = ProofRun(error=str(error))
    return await asyncio.to_thread(_judge, run, job.limit, builder)


def _exchange(entry: Entry) -> Exchange:
    body = entry.request_body.encode(errors="replace")
    return Exchange(method=entry.method, url=entry.url, body=body, response=response_of(entry))


def _list_exchanges(traced: TracedList) -> Iterator[Exchange]:
    if not traced.stream:
        yield from (_exchange(page.entry) for page in traced.run)
        return
    for message in [*traced.stream.messages, *[None] * traced.stream.closed]:
        yield message_exchange(traced.run[0].entry.url, message)


def _other_entries(builder: ModuleBuilder) -> list[Entry]:
    """The requests for each item, and those that gave a token."""
    detail = builder.traced.detail
    return [*builder.token_sources.values(), *(detail.entries if detail else ())]


def _expected_count(traced: TracedList) -> int:
    """How many records the trace holds, without those that an earlier page had too."""
    if traced.detail:
        since = traced.run[0].entry.number
        return max(1, min(traced.count, sum(one.number > since for one in traced.detail.entries)))
    seen: set[str] = set()
    count = 0
    for page in traced.run:
        texts = list(map(as_text, page.items or []))
        count += sum(text not in seen for text in texts)
        seen.update(texts)
    return count


def _judge(run: ProofRun, expected: int, builder: ModuleBuilder) -> Proof:
    traced, proof = builder.traced, Proof()
    count = len(run.records)
    if run.error or count != expected:
        proof.failed.append(
            f"it gave {count} of the {expected} records" + f", then {run.error}" * bool(run.error)
        )
    else:
        shown = PageText(builder.trace)
        seen = sum(any(_was_shown(value, shown) for _, value in leaves(one)) for one in run.records)
        proof.confirmed.append(
            f"it gives the {count} records, of which the page showed {'all' if seen == count else seen}"
        )
    if not builder.collects and not run.error:
        if difference := next(_differences(run, traced), None):
            proof.failed.append(difference)
        else:
            proof.confirmed.append("it sends what the page sent")
    if run.ended and traced.paging:
        proof.confirmed.append("it stops at the end of the list")
    proof.unconfirmed = [*_open_questions(run, builder), *builder.unconfirmed]
    return proof


def _was_shown(value: Any, shown: PageText) -> bool:
    return value in shown or (isinstance(value, str) and any(line in shown for line in value.split("\n")))


def _differences(run: ProofRun, traced: TracedList) -> Iterator[str]:
    """For each recorded request that the module did not send, how the nearest one differs."""
    changing = [slot for slot, origin in traced.origins.items() if origin.kind not in _STEADY]

    def compared(entry: Entry) -> dict[Path, str]:
        values = RequestFields(entry).values.items()
        steady = (one for one in values if one[0][0] != "header" and one[0] not in changing)
        return {slot: as_text(value) for slot, value in steady if not _is_callback(slot)}

    for page in traced.run[: len(run.requests)]:
        recorded = compared(page.entry)
        sent = (compared(replace(page.entry, url=url, request_body=body)) for url, body in run.requests)
        missing = min(
            ([slot for slot, text in recorded.items() if one.get(slot, "") != text] for one in sent), key=len
        )
        if missing:
            yield f"its request differs from {page.entry.id} in {label(missing[0])}"


def _is_callback(slot: Path) -> bool:
    return slot[-1] in ("callback", "jsonp", "cb", "jsoncallback")


def _open_questions(run: ProofRun, builder: ModuleBuilder) -> Iterator[str]:
    traced, paging = builder.traced, builder.traced.paging
    names = [one.name for one in builder.arguments.values()]
    yield f"other values of {', '.join(names)}" if names else "the live site"
    known = {str(one.default).casefold() for one in builder.arguments.values()}
    for step in builder.trace.steps:
        text = (step.typed or "").strip().casefold()
        if text and text not in known and step.time > traced.run[0].entry.started and not step.secret:
            yield f"step {step.number}, whose text is no argument: the list was loaded before it"
    if traced.source.place.single or traced.stream:
        return
    if not paging and run.promised:
        yield "the site has more, so calls will end in INCOMPLETE: trace a visit that turns a page"
    elif not paging or not paging.seen:
        yield "paging, since the visit saw one page"
    elif not run.ended:
        yield "the end of the list, which the visit did not reach"
