"""`video start` and `video stop`."""

import asyncio
import shutil
import time
from pathlib import Path

from seedb.common import limits
from seedb.common.drafts import draft_in
from seedb.common.errors import Code, Error
from seedb.common.files import numbered, private_folder
from seedb.protocol.base import Done
from seedb.protocol.watching import Video, VideoStart, VideoStop
from seedb_daemon.browsers.cdp import CdpError
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.guard import pages
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.pictures import check_picture, objection_to_picture
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.util.tasks import is_set_within, spawn
from seedb_daemon.watch.encoders import record_in_chrome, record_with_ffmpeg

_FINISHING_SECONDS = 10
_JUDGING_SECONDS = 0.5


class Recording:
    """One video, from its start until its file is in place."""

    def __init__(self, call: Call, tab: Tab, path: Path, ffmpeg: str | None) -> None:
        self.path = path
        self.begun, self._ending = asyncio.Event(), asyncio.Event()
        # Why it ended before `video stop`.
        self.cut_short: str | None = None
        self._call, self._tab, self._ffmpeg = call, tab, ffmpeg
        self._sites = set(pages.sites_within(tab))
        self._forbidden: str | None = None
        self._began = time.monotonic()
        self._seconds = 0.0
        self.task = spawn(self._run())

    def end(self, why: str | None = None) -> None:
        if not self._ending.is_set():
            self.cut_short, self._seconds = why, round(time.monotonic() - self._began, 1)
            self._ending.set()

    async def finish(self) -> None:
        """End it, and wait for its file, whatever the outcome."""
        self.end()
        await asyncio.wait([self.task], timeout=_FINISHING_SECONDS)

    async def _run(self) -> Video:
        tab, loop = self._tab, asyncio.get_running_loop()
        why = f"it reached the limit of {limits.VIDEO_SECONDS // 60} minutes"
        limit = loop.call_later(limits.VIDEO_SECONDS, self.end, why)
        tab.before_closing.append(self.finish)
        judging = spawn(self._keep_judging())
        try:
            with draft_in(self.path.parent, self.path) as draft:
                with tab.listening("Page.frameNavigated", self._judge_sites):
                    await self._encode(draft)
                await self._judge_content()
                if self._forbidden:
                    hint = "record only the steps before or after that"
                    raise Error(Code.DENIED, f"the video is discarded: {self._forbidden}", hint)
                draft.replace(self.path)
        except OSError as fault:
            raise Error.unexpected(fault, "") from fault
        finally:
            limit.cancel()
            judging.cancel()
            tab.before_closing.remove(self.finish)
        self.end("seedb lost the tab")
        return Video(path=str(self.path), seconds=self._seconds)

    async def _encode(self, draft: Path) -> None:
        format, lack = self.path.suffix.lower()[1:], "WebM needs ffmpeg"
        if format == "mp4":
            try:
                return await record_in_chrome(self._tab, draft, self.begun, self._ending)
            except CdpError as fault:
                if self.begun.is_set():
                    raise
                lack = f"this browser cannot record a video itself ({fault.reason})"
        if not self._ffmpeg:
            hint = "install ffmpeg" + (", or update Chrome" if format == "mp4" else ", or name an .mp4")
            raise Error(Code.UNSUPPORTED, f"{lack}, and there is none on PATH", hint)
        return await record_with_ffmpeg(self._ffmpeg, format, self._tab, draft, self.begun, self._ending)

    def _forbid(self, why: str | None) -> None:
        """A video cannot leave out what may not be seen, so it ends, and is discarded."""
        if why:
            self._forbidden = self._forbidden or why
            self.end()

    def _judge_sites(self, *_: object) -> None:
        self._sites.update(pages.sites_within(self._tab))
        if not Gate.of(self._call).may_show(pages.address_of(self._tab), list(self._sites)):
            self._forbid("the tab showed a page that agents may not see")

    async def _judge_content(self) -> None:
        self._judge_sites()
        if self._tab.sessions and not self._tab.crashed:
            self._forbid(await objection_to_picture(self._tab, self._call))

    async def _keep_judging(self) -> None:
        """After each command, which may have typed a secret, and now and then between them."""
        is_idle = asyncio.Event()
        with self._tab.listening("idle", is_idle.set):
            while True:
                await is_set_within(is_idle, _JUDGING_SECONDS)
                is_idle.clear()
                await self._judge_content()


class Recordings(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.by_tab: dict[Tab, Recording] = {}

    async def start(self) -> None:
        self.daemon.tabs.on("added", lambda tab: tab.on("closed", lambda: self.by_tab.pop(tab, None)))

    async def close(self) -> None:
        await asyncio.gather(*(recording.finish() for recording in self.by_tab.values()))


@handles(VideoStart)
async def start(request: VideoStart, call: Call) -> Done:
    tab, recordings = await call.tab(), call.daemon.service(Recordings).by_tab
    if tab in recordings:
        message = f"{tab.id} is already being recorded to {recordings[tab].path}"
        raise Error(Code.USAGE, message, "end that first: seedb video stop")
    path = _path_for(request.file, tab, call)
    if any(one.path == path and not one.task.done() for one in recordings.values()):
        raise Error(Code.BAD_VALUE, f"another tab is being recorded to {path}", "name another file")
    await check_picture(tab, call)
    ffmpeg = shutil.which("ffmpeg", path=call.caller.env.get("PATH"))
    recording = recordings[tab] = Recording(call, tab, path, ffmpeg)
    begun = asyncio.ensure_future(recording.begun.wait())
    try:
        await asyncio.wait([begun, recording.task], return_when=asyncio.FIRST_COMPLETED)
        if not recording.begun.is_set():
            await recording.task
    except BaseException:
        recordings.pop(tab, None)
        recording.task.cancel()
        raise
    finally:
        begun.cancel()
    return Done(message=f"recording {tab.id}; `seedb video stop` saves it as {path}")


@handles(VideoStop)
async def stop(request: VideoStop, call: Call) -> Video:
    tab, recordings = await call.tab(even_crashed=True), call.daemon.service(Recordings).by_tab
    if not (recording := recordings.get(tab)):
        raise Error(Code.USAGE, f"{tab.id} is not being recorded", "begin with: seedb video start")
    recording.end()
    call.if_late = Error(Code.TIMEOUT, "the video is still being written", "repeat: seedb video stop")
    await asyncio.wait([recording.task])
    recordings.pop(tab, None)
    if recording.cut_short:
        call.note(f"the video ends early: {recording.cut_short}")
    return recording.task.result()


def _path_for(file: str | None, tab: Tab, call: Call) -> Path:
    if not file:
        folder = private_folder(call.daemon.places.state / "videos")
        return numbered(folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{tab.id}.mp4")
    path = call.caller.path(file)
    if path.suffix.lower() not in (".mp4", ".webm") or path.is_dir():
        raise Error(Code.BAD_VALUE, f"{file} is not a video's name", "end it in .mp4 or .webm")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
