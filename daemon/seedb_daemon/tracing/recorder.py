"""Running traces, which record their tabs' requests, visible text and steps."""

import asyncio
import contextlib
import functools
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.settings import Settings
from seedb.web.traffic import Entry, StreamMessage
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.guard.known_secrets import KnownSecrets
from seedb_daemon.network.log import Log
from seedb_daemon.network.noise import is_noise, is_static
from seedb_daemon.network.render import BROWSER_HEADER
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.tracing.events import FORMAT, StartEvent, StoredHeader, StreamEvent, TextSeen, TraceStep
from seedb_daemon.tracing.folder import Folder
from seedb_daemon.tracing.person import InputRecorder
from seedb_daemon.tracing.writer import Writer
from seedb_daemon.util.tasks import spawn

# A page draws a response soon after it comes, and some pages only a while later.
_LOOK_DELAYS = (0.1, 0.6)
_LOOKED_FRAMES = 10
_ASKS_A_HEADER = 3
# How long a busy page may hold up the start or the end of a trace.
_ANSWER_SECONDS = 3


class Recording:
    def __init__(self, folder: Folder, goal: str, settings: Settings, secrets: KnownSecrets) -> None:
        self.folder = folder
        self.settings = settings
        self.start = StartEvent(time=time.time(), format=FORMAT, name=folder.name, goal=goal)
        self.writer = Writer(folder.events)
        self._unsubscribe = secrets.subscribe(functools.partial(self.writer.typed, secret=True))
        self.writer.add(self.start)
        self.tabs: dict[Tab, TracedTab] = {}
        self.steps = self.requests = self.last_request = 0

    def step(self, tab: Tab, by: Any, action: dict[str, Any], **facts: Any) -> TraceStep:
        self.steps += 1
        return TraceStep(number=self.steps, time=time.time(), tab=tab.id, by=by, action=action, **facts)

    def follow(self, tab: Tab) -> "TracedTab":
        """Start listening to a tab. Call `TracedTab.begin` once the tab is attached."""
        self.tabs[tab] = TracedTab(self, tab)
        tab.once("closed", lambda: self.tabs.pop(tab).let_go() if tab in self.tabs else None)
        return self.tabs[tab]

    async def stop(self, problem: str = "") -> None:
        tabs, self.tabs = list(self.tabs.values()), {}
        await asyncio.gather(*(traced.end() for traced in tabs))
        self._unsubscribe()
        await self.writer.close(problem)


class TracedTab:
    """One tab of a trace."""

    def __init__(self, recording: Recording, tab: Tab) -> None:
        self.recording = recording
        self.tab = tab
        self.person = InputRecorder(tab, recording.writer, recording.step, self.look_soon)
        self._writer = recording.writer
        # The trace's number for each request under way, by the log's.
        self._open: dict[int, tuple[int, Entry]] = {}
        self._streaming: set[int] = set()
        self._asked: Counter[str] = Counter()
        self._looks: dict[float, asyncio.TimerHandle] = {}
        self._url = ""
        self._listeners = contextlib.ExitStack()
        listeners: dict[str, Callable[..., None]] = {
            "logged": self._logged,
            "answered": self._answered,
            "message": self._message,
            **self.person.listeners(),
        }
        for event, listener in listeners.items():
            self._listeners.enter_context(tab.listening(event, listener))
        self._ready = self.person.install()

    async def begin(self, *, as_step: bool) -> None:
        """Record the current page's earlier requests, which may hold its first list and its tokens."""
        log, main = self.tab.part(Log), self.tab.part(Frames).main
        entries = [entry for entry in log.entries.values() if entry.number not in self._open]
        pages = [index for index, one in enumerate(entries) if one.kind == "document" and not one.sender]
        earlier = entries[pages[-1] if pages else 0 :]
        if main.url == "about:blank" or self.tab.rule_for(main.url) == "deny":
            return
        if as_step:
            step = self.recording.step(self.tab, "start", {"command": "goto", "url": main.url})
            self._writer.add(replace(step, time=min([step.time, *(one.started for one in earlier[:1])])))
        with contextlib.suppress(TimeoutError, Error):
            async with asyncio.timeout(_ANSWER_SECONDS):
                await self._ready
                await self._learn_cookies(main)
                if not pages:
                    await self._keep_rendered(main)
        for entry in (one for one in earlier if one.number not in self._open):
            self._logged(entry)
            if entry.ended:
                self._answered(entry)
        self.look_soon()

    async def end(self) -> None:
        with contextlib.suppress(TimeoutError, Error):
            async with asyncio.timeout(_ANSWER_SECONDS):
                await self._look()
        self.let_go()
        self.person.uninstall()

    def let_go(self) -> None:
        self._listeners.close()
        self.person.flush()
        for timer in self._looks.values():
            timer.cancel()
        for _, entry in list(self._open.values()):
            self._write(entry)

    def look_soon(self) -> None:
        for delay in _LOOK_DELAYS:
            if delay not in self._looks:
                self._looks[delay] = asyncio.get_running_loop().call_later(delay, self._look_after, delay)

    def look_if_due(self) -> None:
        """Read the page's text now if a read is pending, before the next step can change it."""
        if timer := self._looks.get(_LOOK_DELAYS[0]):
            timer.cancel()
            self._look_after(_LOOK_DELAYS[0])

    def _look_after(self, delay: float) -> None:
        spawn(self._look()).add_done_callback(lambda _: self._looks.pop(delay, None))

    async def _look(self) -> None:
        frames, began = self.tab.part(Frames), time.time()
        main = frames.main
        url = main.url
        if self.tab.rule_for(url) == "deny":
            return
        others = [one for one in frames.by_id.values() if one.parent and not one.hidden()][:_LOOKED_FRAMES]
        asked = (frame.call("newVisibleText", limits.TRACED_TEXT_CHARACTERS) for frame in [main, *others])
        found = [one for one in await asyncio.gather(*asked, return_exceptions=True) if isinstance(one, dict)]
        lines = [line for one in found for line in one["lines"]]
        if found and found[0]["url"] == main.url and self.tab.rule_for(main.url) != "deny":
            # A look begun as the page was replaced has read the new one, which gives each line once.
            url = main.url
        if found and main.url == url and (lines or url != self._url):
            self._url = url
            self.person.flush()
            self._writer.add(
                TextSeen(time=began, tab=self.tab.id, url=url, title=found[0]["title"], lines=lines)
            )

    async def _learn_cookies(self, main: Frame) -> None:
        jar = (await self.tab.session.send("Network.getCookies", urls=[main.url]))["cookies"]
        header = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in jar)
        self._writer.learn(Entry(number=0, url=main.url, request_headers={"cookie": header}))

    async def _keep_rendered(self, main: Frame) -> None:
        page = Entry(number=0, url=main.url, page=main.url, kind="rendered", status=200, mime="text/html")
        page.started, page.body = time.time(), await main.call("renderedHtml")
        self._writer.add(replace(page, number=self._number(0), size=len(page.text)))

    def _number(self, in_log: int) -> int:
        """A request's number in the trace. With one tab, it is the same as in `net log`."""
        self.recording.last_request = max(self.recording.last_request + 1, in_log)
        return self.recording.last_request

    def _logged(self, entry: Entry) -> None:
        if is_static(entry) or self.tab.rule_for(entry.page) == "deny":
            return
        self.person.flush(ends_scroll=not is_noise(entry))
        self._open[entry.number] = self._number(entry.number), entry
        self.recording.requests += 1
        if len(self._open) > limits.LOGGED_ENTRIES:
            self._answered(next(iter(self._open.values()))[1])

    def _write(self, entry: Entry) -> None:
        headers = {name: dict(getattr(entry, name)) for name in ("request_headers", "response_headers")}
        self._writer.add(replace(entry, number=self._open[entry.number][0], messages=[], **headers))

    def _answered(self, entry: Entry) -> None:
        if entry.number not in self._open:
            return
        if not is_static(entry):
            self._write(entry)
        del self._open[entry.number]
        self._streaming.discard(entry.number)
        if not is_noise(entry):
            self.look_soon()
            for name, value in entry.request_headers.items():
                token = value.rpartition(" ")[2]
                if len(token) >= 8 and name != "content-type" and not BROWSER_HEADER.fullmatch(name):
                    self._asked[name] += 1
                    if self._asked[name] <= _ASKS_A_HEADER or name == "authorization":
                        spawn(self._find_in_storage(token))

    async def _find_in_storage(self, value: str) -> None:
        if found := await self.tab.part(Frames).main.call("findInStorage", value):
            self._writer.add(msgspec.convert({"time": time.time(), "value": value, **found}, StoredHeader))

    def _message(self, entry: Entry, message: StreamMessage) -> None:
        if entry.number in self._open:
            if entry.number not in self._streaming:
                self._streaming.add(entry.number)
                self._write(entry)
            self._writer.add(
                StreamEvent(time=message.time, request=self._open[entry.number][0], message=message)
            )


class Recordings(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.by_agent: dict[str, Recording] = {}
        daemon.tabs.on("added", self._follow_popup)

    def of(self, agent: str) -> Recording:
        if agent not in self.by_agent:
            hint = "start one: seedb trace start NAME; after a crash, use: seedb trace digest NAME"
            raise Error(Code.USAGE, "this agent is recording no trace", hint)
        return self.by_agent[agent]

    def named(self, name: str) -> Recording | None:
        return next((one for one in self.by_agent.values() if one.folder.name == name), None)

    def tracing(self, tab: Tab | None) -> TracedTab | None:
        return (
            next((one.tabs[tab] for one in self.by_agent.values() if tab in one.tabs), None) if tab else None
        )

    async def close(self) -> None:
        await asyncio.gather(*(one.stop("the daemon was stopped") for one in self.by_agent.values()))

    def _follow_popup(self, tab: Tab) -> None:
        async def attach(traced: TracedTab) -> None:
            await tab.attach(traced.recording.settings)
            await traced.begin(as_step=False)

        if opener := self.tracing(tab.opener):
            spawn(attach(opener.recording.follow(tab)))
