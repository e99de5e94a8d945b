"""Appends a trace's events as they come, without their secrets, in a thread of its own."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from seedb.common import files, limits
from seedb.common.drafts import draft_in
from seedb.web.redact import Redactor
from seedb.web.traffic import Entry
from seedb_daemon.tracing import events
from seedb_daemon.tracing.events import (
    TYPED_FIELDS,
    Event,
    MarkEvent,
    StartEvent,
    StopEvent,
    StoredHeader,
    StreamEvent,
    TextSeen,
    TraceStep,
)
from seedb_daemon.tracing.steps import map_texts

_BACKLOG = 500


class Writer:
    def __init__(self, file: Path) -> None:
        self.problem = ""
        self._file = file
        self._secrets = Redactor()
        self._size = 0
        self._next_sweep = 0.0
        self._jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def add(self, event: Event) -> None:
        """The event must not change afterwards."""
        if isinstance(event, Entry) and event.body and self._jobs.qsize() > _BACKLOG:
            event, self.problem = replace(event, body=None), "some responses came too fast to be kept"
        self._jobs.put(lambda: self._write(event))

    def typed(self, text: str, *, secret: bool) -> None:
        secrets = self._secrets
        self._jobs.put(lambda: secrets.hide(text, password=True) if secret else secrets.public.add(text))

    def learn(self, entry: Entry) -> None:
        self._jobs.put(lambda: self._secrets.learn(entry))

    async def flush(self) -> None:
        loop, done = asyncio.get_running_loop(), asyncio.Event()
        self._jobs.put(lambda: loop.call_soon_threadsafe(done.set))
        await done.wait()

    async def close(self, problem: str = "") -> None:
        self._jobs.put(self._sweep)
        self._jobs.put(lambda: self._write(StopEvent(time=time.time(), problem=problem or self.problem)))
        self._jobs.put(None)
        await asyncio.to_thread(self._thread.join)

    def _work(self) -> None:
        while True:
            due = max(0, self._next_sweep - time.monotonic()) if self._secrets.fresh else None
            try:
                job = self._sweep if due == 0 else self._jobs.get(timeout=due)
            except queue.Empty:
                continue
            if job is None:
                return
            try:
                job()
            except OSError as fault:
                self.problem = f"writing it failed ({fault.strerror})"
            except Exception:
                self.problem = "an event could not be written (seedb daemon logs)"
                logging.exception("a trace's event could not be written")

    def _write(self, event: Event) -> None:
        if self._size > limits.TRACE_BYTES and not isinstance(event, TraceStep | MarkEvent | StopEvent):
            self.problem = f"it reached {limits.TRACE_BYTES >> 20} MiB, after which only steps were kept"
            return
        if isinstance(event, Entry) and (event.binary or len(event.text) > limits.TRACED_BODY_BYTES):
            event = replace(event, body=None)
        self._size = files.append_line(self._file, msgspec.json.encode(self._clean(event)))

    def _clean(self, event: Event) -> Event:
        secrets = self._secrets
        match event:
            case Entry():
                return secrets.clean(event)
            case TraceStep():
                action = dict(event.action)
                if "url" in action:
                    action["url"] = secrets.mask_url(action["url"])
                if event.secret and event.typed:
                    action[TYPED_FIELDS[event.command]] = secrets.hide(event.typed, password=True)
                if action.get("dialog_text"):
                    action["dialog_text"] = secrets.hide(action["dialog_text"], password=True)
                secrets.learn_text(action.get("js", ""))
                action = map_texts(action, secrets.mask) | {"command": event.command}
                changes = map_texts(event.changes, secrets.mask)
                return replace(event, action=action, changes=changes, error=secrets.mask(event.error))
            case TextSeen():
                secrets.learn_text(text := "\n".join(event.lines))
                url, title = secrets.mask_url(event.url), secrets.mask(event.title)
                return replace(event, url=url, title=title, lines=secrets.mask(text).splitlines())
            case StreamEvent():
                secrets.learn_text(event.message.data)
                return replace(event, message=replace(event.message, data=secrets.mask(event.message.data)))
            case StoredHeader():
                return replace(event, value=secrets.mask(event.value), key=secrets.mask(event.key))
            case MarkEvent():
                return replace(event, note=secrets.mask(event.note))
            case StartEvent():
                return replace(event, goal=secrets.mask(event.goal))
        return event

    def _sweep(self) -> None:
        """Clear earlier lines of what has since proved to be a secret, in at most a tenth of the time."""
        began = time.monotonic()
        holds_fresh = self._secrets.take_fresh()
        with self._file.open("rb") as file:
            stale = {number for number, line in enumerate(file) if holds_fresh(line.decode())}
        if stale:
            with draft_in(self._file.parent) as draft:
                with self._file.open("rb") as old, files.create(draft) as new:
                    for number, line in enumerate(old):
                        if number in stale:
                            line = msgspec.json.encode(self._clean(events.decode(line))) + b"\n"
                        new.write(line)
                draft.replace(self._file)
        self._next_sweep = time.monotonic() + 9 * (time.monotonic() - began)
