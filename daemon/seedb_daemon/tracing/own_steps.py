"""Records seedb's own commands in a traced tab as steps."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import msgspec
from msgspec.structs import replace

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Action, Changes, Fill, Goto, Press, Wait
from seedb.protocol.snapshot import Eval
from seedb.protocol.tabs import TabOpen
from seedb.web.redact import is_secret_name
from seedb.web.urls import to_url
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model.element import Element, resolve
from seedb_daemon.tabs.model.locators import is_ref
from seedb_daemon.tabs.model.view import look
from seedb_daemon.tracing.events import TYPED_FIELDS, TraceStep
from seedb_daemon.tracing.recorder import Recordings, TracedTab
from seedb_daemon.tracing.steps import LOCATOR_FIELDS
from seedb_daemon.util.tasks import spawn

_KEPT_CHANGES = 12
# The key for the element that keys go to.
_FOCUSED = ""
_AT_THE_FOCUS = ("type", "press", "paste")


async def record_step(call: Call, proceed: Proceed) -> Any:
    if not isinstance(call.request, Action | Wait | Eval) or not (traced := await _traced_tab(call)):
        return await proceed()
    taking = _StepRecorder(call, traced)
    try:
        with taking.listening():
            await taking.locate_refs()
            result = await proceed()
    except (Error, asyncio.CancelledError) as fault:
        error = fault if isinstance(fault, Error) else call.if_late
        if error and error.code == Code.NEEDS_APPROVAL and not call.progress.sent_input:
            # It will be repeated. As a step whose field is unknown, its text would count as a password.
            taking.discard()
        else:
            taking.write(None, str(error or "it did not finish"))
        raise
    taking.write(result, "")
    return result


async def _traced_tab(call: Call) -> TracedTab | None:
    recordings, tabs = call.daemon.service(Recordings), call.daemon.tabs
    if not recordings.by_agent or (call.parent and isinstance(call.parent.request, Action | Wait)):
        return None
    own = recordings.by_agent.get(call.agent) if isinstance(call.request, Goto) else None
    try:
        tab = tabs.meant_by(call.caller)
        opened = bool(call.parent and isinstance(call.parent.request, TabOpen))
    except Error:
        if not own or call.caller.settings.tab:
            return None
        # `goto` is about to open one, which has to be listened to first.
        tab, opened = await tabs.open(await call.browser(), call.agent), True
        tabs.make_current(call.agent, tab)
    if own and opened and not recordings.tracing(tab):
        own.follow(tab)
    return recordings.tracing(tab)


class _StepRecorder:
    """One command's steps. `fill` has one for each field."""

    def __init__(self, call: Call, traced: TracedTab) -> None:
        self._call = call
        self._traced = traced
        self._writer = traced.recording.writer
        # A person may well act while a `wait` runs, and be what it waits for. So it is a step as it ends.
        self._waits = isinstance(call.request, Wait)
        self._steps = [] if self._waits else self._next_steps()
        self._facts: dict[str, Json] = {}
        self._paused: set[Frame] = set()

    def _next_steps(self) -> list[TraceStep]:
        traced = self._traced
        traced.person.interrupt()
        return [traced.recording.step(traced.tab, "seedb", action) for action in _actions(self._call)]

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        tab, person = self._traced.tab, self._traced.person
        mutes = not self._waits
        person.muted += mutes
        try:
            with tab.listening("resolved", self._resolved), tab.listening("acting", self._acting):
                yield
        finally:
            person.muted -= mutes
            for frame in self._paused & set(tab.part(Frames).by_id.values()):
                spawn(frame.call("pauseRecording", False))
            self._traced.look_if_due()

    async def locate_refs(self) -> None:
        """An action announces its elements; `wait` and `eval` do not."""
        request, tab = self._call.request, self._traced.tab
        for name in () if isinstance(request, Action) else LOCATOR_FIELDS:
            if (target := getattr(request, name, None)) and is_ref(target):
                with contextlib.suppress(Error):
                    element = await resolve(tab, await look(await self._call.use(tab)), target)
                    self._facts[target] = await element.call("stepInfo", True)
                    await element.frame.call("pauseRecording", False)

    def _acting(self, call: Call, element: Element) -> None:
        if call.request.command in _AT_THE_FOCUS:
            self._resolved(call, _FOCUSED, element)

    def _resolved(self, call: Call, target: str, element: Element) -> None:
        def learn(reply: asyncio.Future[Json]) -> None:
            if (
                not reply.cancelled()
                and not reply.exception()
                and (facts := reply.result()["result"].get("value"))
            ):
                # Keys that began in a password field stay secret when the focus moves on.
                if call.request.command != "press" or not self._facts.get(target, {}).get("secret"):
                    self._facts[target] = facts
                for step in map(self._with_field, self._steps):
                    if step.typed and _field_target(step) == target:
                        self._writer.typed(step.typed, secret=step.secret)

        if call is self._call:
            self._paused.add(element.frame)
            # Sent at once, so that it is answered before the input changes the page.
            element.world.send("stepInfo", element.id, is_ref(target), returnByValue=True).add_done_callback(
                learn
            )

    def _with_field(self, step: TraceStep) -> TraceStep:
        facts = self._facts.get(_field_target(step))
        key = step.action.get("key", "")
        if facts and facts["secret"] and step.command == "press" and len(key) == 1:
            step = replace(
                step, action={"command": "type", "text": key + "".join(step.action.get("then", []))}
            )
        if facts and facts["control"] and step.command in ("check", "uncheck", "fill"):
            return replace(step, field=facts["field"], control=facts["control"], choice=facts["choice"])
        if step.command not in TYPED_FIELDS:
            return step
        # Text for a field that is not known may be a password.
        hidden = facts["secret"] or is_secret_name(facts["field"]) if facts else step.command == "fill"
        secret = hidden and step.command in ("fill", "type", "paste")
        return replace(step, field=facts["field"] if facts else "", secret=secret)

    def discard(self) -> None:
        recording = self._traced.recording
        if self._steps and self._steps[-1].number == recording.steps:
            recording.steps -= len(self._steps)

    def write(self, result: Any, error: str) -> None:
        if self._traced.tab.rule_for(getattr(result, "url", "")) == "deny":
            result = None
        if self._waits:
            self._steps = self._next_steps()
        for step in map(self._with_field, self._steps):
            action, problem = dict(step.action), error
            for name in LOCATOR_FIELDS:
                if is_ref(ref := action.get(name, "")):
                    action[name] = self._facts.get(ref, {}).get("target", ref)
                    problem = problem or f"{ref} has no lasting locator" * (action[name] == ref)
            if error and step.secret:
                self._writer.typed(step.typed or "", secret=True)
            changes = []
            if isinstance(result, Changes) and step.number == self._steps[-1].number:
                moved = [f"now at {result.url}"] * (result.navigated and step.command != "goto")
                changes = [*moved, *(f"new tab {tab.tab}" for tab in result.new_tabs), *result.changes]
            done = replace(
                step, action=action, changes=changes[:_KEPT_CHANGES], error=problem, until=time.time()
            )
            self._writer.add(done)


def _field_target(step: TraceStep) -> str:
    return _FOCUSED if step.command in _AT_THE_FOCUS else str(step.action.get("target"))


def _actions(call: Call) -> list[dict[str, Any]]:
    request = call.request
    fields = {
        name: value for name, value in msgspec.to_builtins(request).items() if name not in ("snap", "once")
    }
    if isinstance(request, Goto):
        fields["url"] = to_url(request.url, call.caller.cwd)
    if "files" in fields:
        fields["files"] = [str(call.caller.path(name)) for name in fields["files"]]
    if isinstance(request, Press):
        # Characters get steps apart from named keys, so that those of a password can be hidden.
        runs = [list(run) for _, run in groupby([request.key, *request.then], lambda key: len(key) == 1)]
        options = {name: value for name, value in fields.items() if name not in ("key", "then")}
        return [
            {"command": "press", "key": key, **({"then": then} if then else {}), **options}
            for key, *then in runs
        ]
    if not isinstance(request, Fill):
        return [{"command": request.command, **fields}]
    actions = [{"command": "fill", "target": to, "value": value} for to, value in request.plain_pairs()]
    actions += [{"command": "fill", "target": to, "secret": name} for to, name in request.secret_pairs()]
    actions[-1] |= {
        name: value for name, value in fields.items() if name not in ("fields", "words", "secret")
    }
    return actions
