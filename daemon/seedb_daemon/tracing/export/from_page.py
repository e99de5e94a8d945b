"""A function that lets the page make the requests, and collects the responses."""

import re
from urllib.parse import parse_qsl, urlsplit

from seedb.common.errors import Code, Error
from seedb.web.url_patterns import url_matches
from seedb_daemon.tracing import steps
from seedb_daemon.tracing.digest import Digest
from seedb_daemon.tracing.events import TraceStep
from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.export.python import Expression, call, dig, indented, joined
from seedb_daemon.tracing.export.script import step_call
from seedb_daemon.tracing.fields import as_text, endpoint
from seedb_daemon.tracing.sources import EACH

_CLICK = """try:
    {}
except seedb.Error as error:
    if error.code not in ("NO_ELEMENT", "NOT_VISIBLE", "DISABLED"):
        raise
    return False"""


def body(builder: ModuleBuilder, digest: Digest, reason: str) -> list[str]:
    trace, traced = builder.trace, builder.traced
    first = traced.run[0].entry
    pages = (one for one in trace.requests if one.kind in ("document", "rendered") and not one.sender)
    landing = [one for one in pages if one.number < first.number and (one.status or 0) // 100 == 2][-1:]
    if first.kind not in ("xhr", "fetch") or not landing:
        message = f"no function can be written for {first.id}: {reason}"
        raise Error(Code.UNSUPPORTED, message, "export the steps with --as script")
    builder.notes.append(f"The page has to make the requests: {reason}.")
    since = landing[0].started
    taken = [
        step for step in steps.essential(trace) if since < step.time <= first.started and step.by != "start"
    ]
    # Leave out signing in, up to the step after the password. The user does that.
    taken = taken[max((index + 2 for index, step in enumerate(taken) if step.secret), default=0) :]
    if any(
        one.number in digest.writing and taken and taken[0].time <= one.started < first.started
        for one in trace.requests
    ):
        builder.tags.append("@writes")
    in_address = {value for _, value in parse_qsl(urlsplit(landing[0].url).query)}
    for slot, origin in traced.origins.items():
        if (
            origin.kind in ("typed", "address")
            and origin.value in in_address
            and "masked-" not in origin.value
        ):
            builder.parameter(str(slot[-1]), origin.value, origin.name * (origin.kind == "address"))
    plan = steps.plan(taken)
    if None in plan.variables.values():
        message = f"the steps that lead to {first.id} need a secret or a file"
        raise Error(Code.UNSUPPORTED, message, "export them with --as script")
    names = {
        name: str(builder.parameter(name, steps.expand(str(value), str)))
        for name, value in plan.variables.items()
    }
    lines = [*builder.goto(landing[0].url), *(step_call(action, names) for action in plan.steps)]
    pattern = builder.pattern(first)
    earlier = [
        one for one in trace.requests if since <= one.started and endpoint(one) == traced.source.endpoint
    ]
    if plan.steps and earlier[0] is not first:
        drain = f"async for response in {call('tab.collect', pattern, wait=0)}:"
        lines[-1:-1] = [drain, "    pass  # The list as it was before the next step."]
    turns = [step for page in traced.run[1:] if (step := trace.step_before(page.entry.started))]
    turns = [step for step in turns if step.time > first.started]
    if taken and turns and taken[-1].action == turns[0].action:
        builder.notes.append("The first page came in another way, so its records are not included.")
    if traced.paging:
        lines += ["", *_more(builder, turns)]
    loop = builder.reading(lenient=False)
    place = traced.source.place
    alike = {endpoint(one) for one in trace.requests if url_matches(pattern, one.url)}
    if place.path and EACH not in place.path and len(alike) > 1:
        loop[1:1] = [f"if {dig('data', place.path, None)} is None:", "    continue"]
    loop += ["for record in found:", "    yield record", *_ending(builder)]
    collect = call("tab.collect", pattern, **({"more": Expression("more")} if traced.paging else {}))
    lines += [
        "",
        "async def records():",
        *indented([f"async for response in {collect}:", *indented(loop)]),
        "",
    ]
    return [
        *lines,
        "return " + call("seedb.take", Expression("records()"), Expression("limit"), **builder.identity()),
    ]


def _more(builder: ModuleBuilder, turns: list[TraceStep]) -> list[str]:
    """The function that turns the page as the visit did."""
    action = turns[-1].action if turns else {"command": "scroll"}
    if action["command"] == "scroll":
        within = {"within": action["within"]} if action.get("within") else {}
        return ["async def more():", *indented(["await " + call("tab.scroll", "bottom", **within)])]
    lines = []
    turn = step_call(steps.map_texts(action, steps.escaped), {})
    number = str(len(turns) + 1)
    parts = re.split(rf"(?<![\w(]){number}(?!\w)", as_text(action.get("target")))
    if action["command"] == "click" and len(parts) == 2:
        builder.imports.add("import itertools")
        lines = ["number = itertools.count(2)", ""]
        turn = f"await tab.click({joined(parts[0], Expression('str(next(number))'), parts[1])})"
    return [*lines, "async def more():", *indented([_CLICK.format(turn.replace("\n", "\n    "))])]


def _ending(builder: ModuleBuilder) -> list[str]:
    paging = builder.traced.paging
    if not paging:
        return ["return"]
    if paging.end and paging.end.kind in ("more", "done"):
        return [
            f"if {'not ' * (paging.end.kind == 'more')}{dig('data', paging.end.path, None)}:",
            "    return",
        ]
    if paging.cursor and paging.cursor.where == "body":
        return [f"if not {dig('data', paging.cursor.path, None)}:", "    return"]
    return ["if not found:", "    return"]
