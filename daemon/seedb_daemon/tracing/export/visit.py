"""The generated code that repeats the visit's steps up to the list."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from seedb.common.errors import Code, Error
from seedb.web.traffic import Entry
from seedb_daemon.tracing import steps
from seedb_daemon.tracing.events import TraceStep
from seedb_daemon.tracing.export.module import ModuleBuilder
from seedb_daemon.tracing.export.python import Expression, call, indented, joined
from seedb_daemon.tracing.export.script import step_call
from seedb_daemon.tracing.fields import as_text, name_of

_QUOTED_NAME = re.compile(r"""(name: |ByText\()(['"])(.+?)\2|(?<=^text=)(.+)""")


def landing(builder: ModuleBuilder) -> Entry | None:
    """The page on which the steps that lead to the list begin."""
    trace, first = builder.trace, builder.traced.run[0].entry
    loaded = (one for one in trace.requests if one.kind in ("document", "rendered") and not one.sender)
    pages = [one for one in loaded if one.started < first.started and (one.status or 0) // 100 == 2]
    return pages[-1] if pages else None


def steps_to_list(builder: ModuleBuilder, page: Entry) -> list[TraceStep]:
    """The steps from that page to the list's first request."""
    until = builder.traced.run[0].entry.started
    taken = [one for one in steps.essential(builder.trace) if page.started < one.time <= until]
    taken = [one for one in taken if one.by != "start"]
    # Leave out signing in, up to the step after the password. The user does that.
    return taken[max((index + 2 for index, step in enumerate(taken) if step.secret), default=0) :]


def has_writes(builder: ModuleBuilder, taken: list[TraceStep]) -> bool:
    until = builder.traced.run[0].entry.started
    writes = (one for one in builder.trace.requests if one.number in builder.digest.writing)
    return bool(taken) and any(taken[0].time <= one.started < until for one in writes)


def unused_input(builder: ModuleBuilder) -> TraceStep | None:
    """The step that typed a text just before the list's request, if that text is no argument."""
    page = landing(builder)
    known = [str(one.default).casefold() for one in builder.arguments.values()]
    for step in steps_to_list(builder, page)[-2:] if page else ():
        text = (step.typed or "").strip().casefold()
        if step.command in ("fill", "type") and text and text not in known and not text.isdigit():
            return step
    return None


def lines(builder: ModuleBuilder, page: Entry, taken: list[TraceStep]) -> list[str]:
    """The lines that load the page and take the steps, with what was typed or clicked as parameters."""
    address = urlsplit(_address(builder, page))
    in_address = {*(value for _, value in parse_qsl(address.query)), *map(unquote, address.path.split("/"))}
    labels = {label for step in taken if (label := _label(step))}
    for slot, origin in builder.traced.origins.items():
        usable = origin.value in in_address or (origin.kind == "clicked" and origin.value in labels)
        if origin.kind in ("typed", "clicked", "address") and usable and "masked-" not in origin.value:
            builder.argument(name_of(slot) or origin.name, origin.value, origin)
    plan = steps.plan(taken)
    if None in plan.variables.values():
        message = f"the steps that lead to {builder.traced.run[0].entry.id} need a secret or a file"
        raise Error(Code.UNSUPPORTED, message, "export them with --as script")
    names = {
        name: str(builder.argument(name, steps.expand(str(value), str)))
        for name, value in plan.variables.items()
    }
    calls = [
        _click_on_argument(builder, one) or step_call(step, names)
        for one, step in zip(taken, plan.steps, strict=True)
    ]
    return [builder.goto(_address(builder, page)), *calls]


def renewal(builder: ModuleBuilder) -> list[str]:
    """The lines that make the page ask for the list itself, so that it renews its token if refused."""
    page, first = landing(builder), builder.traced.run[0].entry
    if not page:
        return []
    taken = steps_to_list(builder, page)
    plan = steps.plan(taken)
    if has_writes(builder, taken) or None in plan.variables.values():
        taken, plan = [], steps.plan([])
    names = {
        name: joined(builder.given(steps.expand(str(value), str))) for name, value in plan.variables.items()
    }
    builder.imports.add("import contextlib")
    answered = [
        f"async for own in {call('tab.collect', builder.pattern(first))}:",
        "    if own.status < 400:",
        "        break",
    ]
    calls = [
        builder.goto(_address(builder, page)),
        *(step_call(step, dict(names)) for step in plan.steps),
        *answered,
    ]
    return [
        "with contextlib.suppress(seedb.Error):  # The page renews it when it is refused.",
        *indented(calls),
    ]


def note_late_start(builder: ModuleBuilder) -> None:
    builder.notes.append("The first page came in another way, so its records are not included.")
    builder.unconfirmed.append("the first page, which came in another way and is NOT included")


def _address(builder: ModuleBuilder, page: Entry) -> str:
    """The address to load for a page. Its request lacks the fragment, and any route that the app moved to."""
    step = builder.trace.step_before(page.started)
    url = as_text(step.action.get("url")) if step and step.command == "goto" else ""
    return url if step and url and (step.by == "start" or url.partition("#")[0] == page.url) else page.url


def _label(step: TraceStep) -> str:
    found = _QUOTED_NAME.search(as_text(step.action.get("target"))) if step.command == "click" else None
    return (found[3] or found[4]) if found else ""


def _click_on_argument(builder: ModuleBuilder, step: TraceStep) -> str | None:
    """The line for a click on the label that a parameter names, if the step is one."""
    argument = builder.given(label) if (label := _label(step)) else ""
    if not isinstance(argument, Expression):
        return None
    builder.imports.add("import json")
    role = re.match(r"getByRole\('\w+', ", step.action["target"])
    before, after = (
        (f"{role[0]}{{ name: ", ", exact: true })") if role else ("getByText(", ", { exact: true })")
    )
    name = Expression(f"json.dumps({argument}, ensure_ascii=False)")
    return f"await tab.click({joined(before, name, after)})"
