"""The body of a function that repeats the steps, and collects the responses that the page gets."""

import re
from typing import Any

from seedb.common.errors import Code, Error
from seedb.web.json_rows import EACH
from seedb.web.url_patterns import url_matches
from seedb_daemon.tracing import steps
from seedb_daemon.tracing.events import TraceStep
from seedb_daemon.tracing.export import pagination, records, visit
from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.export.python import Expression, call, dig, indented, joined, literal
from seedb_daemon.tracing.export.script import step_call
from seedb_daemon.tracing.fields import as_text, endpoint
from seedb_daemon.tracing.pagination import NEXT_LINK
from seedb_daemon.tracing.streams import Stream

_CLICK = """try:
    {}
except seedb.Error as error:
    if error.code not in ("NO_ELEMENT", "NOT_VISIBLE", "DISABLED"):
        raise
    return False"""
_STREAM_WAIT_SECONDS = 30
_QUIET_SECONDS = 3


def body(builder: ModuleBuilder, reason: str) -> list[str]:
    traced = builder.traced
    first, page = traced.run[0].entry, visit.landing(builder)
    follows_links = not traced.paging or traced.paging.cursor == NEXT_LINK
    is_page = (
        first.kind == "document"
        and first.method == "GET"
        and follows_links
        and not traced.source.place.single
    )
    if not page or traced.detail or not (is_page or traced.stream or first.kind in ("xhr", "fetch")):
        message = f"no function can be written for {first.id}: {reason}"
        raise Error(Code.UNSUPPORTED, message, "export the steps with --as script")
    taken = visit.steps_to_list(builder, page)
    builder.notes.append(f"The page has to make the requests: {reason}.")
    builder.unconfirmed.append("the steps in the page")
    builder.steps, builder.collects = len(taken), True
    builder.tags += ["@writes"] * visit.has_writes(builder, taken)
    lines = [builder.tab(page.url), *visit.lines(builder, page, taken)]
    if is_page:
        request = 'response = await tab.request(address or tab.url, headers={"accept": "text/html"})'
        fetch = ["async def page(address):", *indented([request, f"return {records.parse_call(builder)}"])]
        return [*lines, "", *fetch, "", "return seedb.paged(page, limit)"]
    options = {"messages": True} if traced.stream else {}
    earlier = (one for one in builder.trace.requests if endpoint(one) == traced.source.endpoint)
    if taken and any(page.started <= one.started < taken[-1].time for one in earlier):
        drain = call("tab.collect", builder.pattern(first), wait=1 if traced.stream else 0, **options)
        lines[-1:-1] = [
            f"async for response in {drain}:",
            "    pass  # The list as it was before the next step.",
        ]
    if traced.stream and not traced.paging:
        return [*lines, "", *_messages(builder, traced.stream)]
    return [*lines, "", *_pages(builder, taken)]


def _pages(builder: ModuleBuilder, taken: list[TraceStep]) -> list[str]:
    trace, traced = builder.trace, builder.traced
    first, paging, place = traced.run[0].entry, traced.paging, traced.source.place
    pattern = builder.pattern(first)
    turns = [step for page in traced.run[1:] if (step := trace.step_before(page.entry.started))]
    turns = [step for step in turns if step.time > first.started]
    if taken and turns and taken[-1].action == turns[0].action:
        visit.note_late_start(builder)
    loop = []
    alike = {endpoint(one) for one in trace.requests if url_matches(pattern, one.url)}
    if traced.stream:
        loop += [f"if {literal(traced.stream.sign)} not in response.text:", "    continue"]
    elif place.path and EACH not in place.path and len(alike) > 1:
        loop += [f"if {dig(records.data_code(traced), place.path, None)} is None:", "    continue"]
    signs: dict[str, Any] = {}
    if paging and paging.cursor != NEXT_LINK:
        signs = {"next": None, **pagination.end_signs(builder, paging)}
        if (
            "more" not in signs
            and paging.cursor
            and paging.cursor.where == "body"
            and -1 not in paging.cursor.path
        ):
            signs["more"] = Expression(f"bool({dig('data', paging.cursor.path, None)})")
    start = []
    if paging and paging.end and paging.end.kind == "pages":
        start, loop = [f"number = {paging.start - 1}"], [*loop, "number += 1"]
    found = (
        f"seedb.ListPage([{records.single_record(traced)}])"
        if place.single
        else records.parse_call(builder, **signs)
    )
    loop += [*pagination.with_data(builder, [f"yield {found}"]), *["return"] * (not paging)]
    options = {"more": Expression("more")} if paging else {}
    collect = call("tab.collect", pattern, **options, **({"messages": True} if traced.stream else {}))
    return [
        *([*_more(builder, turns), ""] if paging else []),
        "async def pages():",
        *indented([*start, f"async for response in {collect}:", *indented(loop)]),
        "",
        "return "
        + call("seedb.paged", Expression("pages()"), Expression("limit"), **records.identity(traced)),
    ]


def _more(builder: ModuleBuilder, turns: list[TraceStep]) -> list[str]:
    """The function that turns the page as the visit did."""
    action = dict(turns[-1].action) if turns else {"command": "scroll"}
    if action["command"] == "scroll":
        within = {"within": action["within"]} if action.get("within") else {}
        return ["async def more():", *indented(["await " + call("tab.scroll", "bottom", **within)])]
    lines, target = [], as_text(action.get("target"))
    parts = re.split(rf"(?<![\w(]){len(turns) + 1}(?!\w)", target)
    if action["command"] == "click" and len(parts) == 2:
        builder.imports.add("import itertools")
        lines = ["labels = itertools.count(2)", ""]
        turn = f"await tab.click({joined(parts[0], Expression('str(next(labels))'), parts[1])})"
    else:
        action |= {"target": _without_count(target)} if target else {}
        turn = step_call(steps.map_texts(action, steps.escaped), {})
    return [*lines, "async def more():", *indented([_CLICK.format(turn.replace("\n", "\n    "))])]


def _without_count(target: str) -> str:
    """A locator without the count in its label, as in "Load more (35 left)", which changes."""
    found = re.fullmatch(
        r"""(text=|.*(?:name: |ByText\()(['"]))(.*\d.*?)(?(2)\2(?:, \{? ?exact: true)?.*)""", target
    )
    if not found:
        return target
    label = next(filter(None, re.split(r"\W*\d[\d,.]*\W*", found[3])), "")
    closing = found[2] + (" })" if "name: " in found[1] else ")") if found[2] else ""
    return found[1] + label + closing if label else target


def _messages(builder: ModuleBuilder, stream: Stream) -> list[str]:
    """The lines that give the records of one message after another, up to the stream's mark of its end."""
    traced = builder.traced
    if traced.source.place.single:
        found = [f"yield {records.single_record(traced, 'message')}"]
    else:
        found = [f"for record in {records.parse_call(builder, 'message')}.records:", "    yield record"]
    loop = [f"if {literal(stream.sign)} in message.text:", *indented(found)]
    if stream.end_event:
        ends = f'message.headers.get("event") == {literal(stream.end_event)}'
    elif stream.end_text:
        ends = f"message.text == {literal(stream.end_text)}"
    elif stream.end_field:
        path, value = stream.end_field
        test = "is" if isinstance(value, bool) else "=="
        ends = f"{dig('seedb.embedded_json(message.text, default={})', path, None)} {test} {literal(value)}"
    else:
        ends = "message.status == 204"
    if stream.has_end:
        cause = "the stream stopped before its last message"
        after = f"raise {call('seedb.Error', 'INCOMPLETE', cause, 'try again')}"
    else:
        after = 'print("the list may be incomplete: the stream went quiet, and has no mark of its end")'
        builder.unconfirmed.append("the end of the list, for which the stream has no mark")
    wait = _STREAM_WAIT_SECONDS if stream.has_end else _QUIET_SECONDS
    collect = call("tab.collect", builder.pattern(traced.run[0].entry), messages=True, wait=wait)
    return [
        "async def records():",
        *indented(
            [f"async for message in {collect}:", *indented([*loop, f"if {ends}:", "    return"]), after]
        ),
        "",
        "return seedb.take(records(), limit)",
    ]
