"""Two ways to turn a tab into a video file: Chrome's own recorder, and ffmpeg fed with the screencast."""

import asyncio
import base64
import contextlib
import subprocess
import time
from pathlib import Path

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb_daemon.tabs.screencast import Screencast, ScreenFrame, Viewer
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.util.jpeg import jpeg_size
from seedb_daemon.util.tasks import is_set_within

_PIXELS = 1280
_CHROME_PER_SECOND, _FFMPEG_PER_SECOND = 25, 10
_COLLECT_SECONDS = 1
_DRAWING_SECONDS, _ARRIVAL_SECONDS = 2, 0.25
_FORMAT_FLAGS = {"mp4": [], "webm": ["-deadline", "realtime"]}


async def record_in_chrome(tab: Tab, file: Path, begun: asyncio.Event, ending: asyncio.Event) -> None:
    """Write an MP4 until `ending`. Raises `CdpError` before `begun` if the browser has no recorder."""
    session = tab.session
    with tab.part(Screencast).giving_way(), files.create(file) as output:
        bounds = {"maxWidth": _PIXELS, "maxHeight": _PIXELS, "frameRate": _CHROME_PER_SECOND}
        try:
            stream = (await session.send("Page.startScreenRecording", **bounds))["stream"]
        except asyncio.CancelledError:
            session.send("Page.stopScreenRecording")
            raise

        async def collect(*, to_end: bool) -> None:
            while True:
                piece = await session.send("IO.read", handle=stream)
                output.write(base64.b64decode(piece["data"]))
                if piece["eof"] or not (piece["data"] or to_end):
                    return

        try:
            await _let_picture_arrive(tab)
            begun.set()
            while not await is_set_within(ending, _COLLECT_SECONDS):
                await collect(to_end=False)
            await _let_picture_arrive(tab)
            await session.send("Page.stopScreenRecording")
            await collect(to_end=True)
        finally:
            session.send("Page.stopScreenRecording")
            session.send("IO.close", handle=stream)


async def record_with_ffmpeg(
    ffmpeg: str, format: str, tab: Tab, file: Path, begun: asyncio.Event, ending: asyncio.Event
) -> None:
    """Write a video until `ending`. Each tick repeats the latest picture, so that it keeps real time."""
    latest: list[ScreenFrame] = []

    def keep(frame: ScreenFrame) -> None:
        latest[:] = [frame]
        tab.wake()

    with tab.part(Screencast).viewing(Viewer(keep, _PIXELS, _FFMPEG_PER_SECOND, films=True)):
        await tab.until(lambda: latest)
        files.create(file).close()
        command = _ffmpeg_command(ffmpeg, format, jpeg_size(latest[0].jpeg), file)
        process = await asyncio.create_subprocess_exec(
            *command, stdin=subprocess.PIPE, stderr=subprocess.PIPE
        )
        assert process.stdin and process.stderr
        complaints = asyncio.ensure_future(process.stderr.read())
        try:
            begun.set()
            began, written, is_last = time.monotonic(), 0, False
            with contextlib.suppress(ConnectionError):
                while not is_last:
                    is_last = await is_set_within(ending, 1 / _FFMPEG_PER_SECOND) or not tab.sessions
                    if is_last and tab.sessions:
                        await _let_picture_arrive(tab)
                    due = 1 + int((time.monotonic() - began) * _FFMPEG_PER_SECOND)
                    for _ in range(due - written):
                        process.stdin.write(latest[0].jpeg)
                        await process.stdin.drain()
                    written = due
            process.stdin.close()
            if await process.wait():
                why = (await complaints).decode(errors="replace").strip()[-300:]
                raise Error(
                    Code.UNSUPPORTED, f"ffmpeg failed: {why}", f"check that {ffmpeg} can write {format}"
                )
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()


def _ffmpeg_command(ffmpeg: str, format: str, size: tuple[int, int], file: Path) -> list[str]:
    # Encoders want even sides, and one size throughout.
    width, height = (side + side % 2 for side in size)
    fit = f"scale={width}:{height}:force_original_aspect_ratio=decrease,pad={width}:{height},format=yuv420p"
    source = ["-f", "image2pipe", "-c:v", "mjpeg", "-framerate", str(_FFMPEG_PER_SECOND), "-i", "-"]
    return [ffmpeg, "-v", "error", "-y", *source, "-vf", fit, *_FORMAT_FLAGS[format], "-f", format, str(file)]


async def _let_picture_arrive(tab: Tab) -> None:
    """Make Chrome draw the page as it is now, and give that picture time to reach the encoder."""
    with contextlib.suppress(Error, TimeoutError):
        async with asyncio.timeout(_DRAWING_SECONDS):
            await tab.session.send("Page.captureScreenshot", format="jpeg", quality=1)
    await asyncio.sleep(_ARRIVAL_SECONDS)
