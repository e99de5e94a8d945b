"""What Bilibili's player offers for one part of a video: subtitles, a summary and the streams."""

import re
from pathlib import Path
from urllib.parse import urljoin

import _bilibili as bili
import _pages
from _bilibili import SITE
from _fields import pick, rows
from _refusals import blocked, empty, need_login
from _typedefs import Json, Record, Records

import seedb

QUALITIES = {"360p": 16, "480p": 32, "720p": 64, "1080p": 80, "1080p+": 112, "4k": 120}
PIECE_BYTES = 4 << 20


async def subtitles(video: str, language: str | None) -> list[Record]:
    _, part = await bili.view(video)
    api = await bili.signed_api()
    data = await api("/x/player/wbi/v2", bvid=part["bvid"], cid=part["cid"])
    tracks = {seedb.dig(track, "lan").lower(): track for track in rows(data, "subtitle.subtitles")}
    if not tracks and not data.get("need_login_subtitle"):
        raise empty(f"{part['bvid']} has no subtitles")
    if tracks and language and language.lower() not in tracks:
        raise seedb.Error("NOT_FOUND", f"there are no {language} subtitles", f"choose: {', '.join(tracks)}")
    address = tracks and tracks[(language or next(iter(tracks))).lower()].get("subtitle_url")
    if not address:
        raise need_login(SITE, "these subtitles are only for signed-in users")
    lines = rows(await seedb.fetch(urljoin(SITE, address), shape=dict), "body")
    return [{**pick(line, start="from", end="to"), "text": seedb.dig(line, "content")} for line in lines]


async def summary(video: str) -> Record:
    _, part = await bili.view(video)
    tab = await seedb.tab(SITE)
    await tab.goto(f"/video/{part['bvid']}/", params={"p": part["p"]})

    async def ask() -> None:
        button = ".video-ai-assistant"
        if not (await _pages.rendered(tab, button)).cssselect(button):
            if await bili.is_guest():
                raise need_login(SITE)
            raise empty(f"the page of {part['bvid']} shows no AI summary button")
        await tab.click(button)

    data = bili.unwrap(await _pages.provoked(tab, "/view/conclusion/get", ask))
    if seedb.dig(data, "code") != 0 or not seedb.dig(data, "model_result.summary", None):
        raise empty(f"{part['bvid']} has no AI summary")
    outline = [bili.chapter(row) for row in data["model_result"].get("outline") or ()]
    text = data["model_result"]["summary"]
    return seedb.record(url=f"{SITE}/video/{part['bvid']}", id=part["bvid"], text=text, outline=outline)


async def download(video: str, quality: str, audio_only: bool, folder: Path) -> Records:
    _, part = await bili.view(video)
    wanted = QUALITIES[quality]
    data = await _streams(part, wanted)
    if not data.get("dash"):
        raise blocked(SITE, f"{part['bvid']} has no streams for you: it may be paid, or locked to a region")
    sounds = rows(data, "dash.audio", nullable=True)
    streams = {"m4a": max(sounds, key=lambda stream: stream.get("bandwidth", 0))} if sounds else {}
    if not audio_only:
        pictures = [stream for stream in rows(data, "dash.video") if seedb.dig(stream, "id") <= wanted]
        # Of equal qualities, H.264 plays everywhere.
        best = max(pictures, key=lambda s: (s["id"], s.get("codecs", "").startswith("avc")), default=None)
        streams = {"mp4": best, **streams} if best else {}
    if not streams:
        raise empty(f"{part['bvid']} has no such stream")
    for suffix, stream in streams.items():
        name = re.sub(r"[^\w-]", "_", f"{part['bvid']}-p{part['p']}-{seedb.dig(stream, 'id')}")
        path = folder.absolute() / f"{name}.{suffix}"
        await _save_stream(stream.get("baseUrl") or seedb.dig(stream, "base_url"), path)
        size = path.stat().st_size
        yield seedb.record(
            path=str(path), bytes=size, codec=stream.get("codecs"), height=stream.get("height") or None
        )


async def _streams(part: Record, quality: int) -> Json:
    """The streams of one part, from the API or else from the video's own page.

    The API may refuse a request that lacks the browser facts (`dm_img_*`) which only the page gathers.
    """
    api = await bili.signed_api()
    try:
        asked = {"bvid": part["bvid"], "cid": part["cid"], "qn": quality, "fnval": 4048, "fourk": 1}
        return await api("/x/player/wbi/playurl", **asked)
    except seedb.Error as error:
        if error.code != "BLOCKED":
            raise
        refusal = error
    tab = await seedb.tab(SITE)
    await tab.goto(f"/video/{part['bvid']}/", params={"p": part["p"]})
    try:
        if embedded := seedb.dig(seedb.embedded_json(await tab.html(), "__playinfo__", None), "data", None):
            return embedded
        async for response in tab.collect(f"/playurl?*cid={part['cid']}"):
            return bili.unwrap(response)
        raise refusal
    finally:
        await tab.goto("/robots.txt")  # A lent tab stays open, and would play on.


async def _save_stream(url: str, path: Path) -> None:
    """Download a stream in pieces. It uses the tab, since the servers answer only the site's pages."""
    tab = await seedb.tab(SITE)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.part")
    try:
        with partial.open("wb") as file:
            while True:
                start = file.tell()
                piece = await tab.request(url, headers={"Range": f"bytes={start}-{start + PIECE_BYTES - 1}"})
                if start and piece.status == 416:
                    break
                file.write(piece.check().content)
                if piece.status != 206 or len(piece.content) < PIECE_BYTES:
                    break
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
