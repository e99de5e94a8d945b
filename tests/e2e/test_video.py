"""`video start` and `video stop`. Chrome itself plays each video back."""

import shutil
from pathlib import Path

import pytest

from seedb.protocol.live import LivePictures
from tests.site.policy import RULES
from tests.site.server import Reply, redirect
from tests.site.watcher import watching

# The colours in the middle of the video, in order, as `r`, `g` or `b`.
_PLAY = """const video = document.createElement("video"), pen = new OffscreenCanvas(1, 1).getContext("2d");
const next = (event) => new Promise((done, fail) => Object.assign(video, {[event]: done, onerror: fail}));
video.src = URL.createObjectURL(await (await fetch("/video")).blob());
await next("onloadeddata");
let seen = "";
for (let step = 0; step <= 20; step++) {
  video.currentTime = (video.duration * step) / 20;
  await next("onseeked");
  pen.drawImage(video, -video.videoWidth / 2, -video.videoHeight / 2);
  const parts = [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((part) => part > 127);
  const colour = parts.filter(Boolean).length == 1 ? "rgb"[parts.indexOf(true)] : "";
  if (!seen.endsWith(colour)) seen += colour;
}
seen"""
RED = "<body style='background: red'><button onclick='hit(event, 1)'>Go</button>"
# A video needs time to pass.
SHOW = """document.body.style.background = "%s";
for (let n = 0; n < 40; n++) await new Promise(requestAnimationFrame)"""


def colours_in(path, cli, site):
    site.routes["/video"] = Reply(Path(path).read_bytes())
    cli("open", site.page(""))
    return cli.js(_PLAY)


needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")


@pytest.mark.parametrize(
    "name", ["film.mp4", pytest.param("film.webm", marks=[needs_ffmpeg, pytest.mark.slow])]
)
def test_a_background_tab_is_recorded_watched_and_driven_at_once(cli, site, show, name):
    tab = show(RED)
    cli("tab", "activate", show(""))
    cli("tab", "use", tab)

    with watching(cli) as page:
        pictures = page.stream(LivePictures(id=tab))
        next(pictures)
        cli("video", "start", f"out/{name}")
        cli.fails("USAGE", "video", "start")
        cli("eval", SHOW % "red")
        cli("click", "button")
        assert cli.js("log") == [1]
        cli("goto", site.page("<body>", "other.test"))
        cli("eval", SHOW % "lime")
        cli("emulate", "--viewport", "700x500")
        pictures.until(lambda picture: picture.width == 700)
        cli("eval", SHOW % "blue")
        video = cli.json("video", "stop")
        cli("emulate", "--viewport", "600x500")
        assert cli.js("innerWidth") == 600
        pictures.until(lambda picture: picture.width == 600)

    cli.fails("USAGE", "video", "stop")
    assert [str(path) for path in (cli.cwd / "out").iterdir()] == [video["path"]]
    assert colours_in(video["path"], cli, site) == "rgb"


def test_a_video_has_its_first_and_last_picture_and_closing_its_tab_saves_it(cli, site, show):
    show(RED)
    cli("video", "start", "still.mp4")
    cli("eval", "document.body.style.background = 'blue'")
    cli("tab", "close")

    assert colours_in(cli.cwd / "still.mp4", cli, site) == "rb"


def test_a_video_that_saw_a_denied_site_is_discarded(cli, site, show):
    site.routes["/away"] = redirect(site.page("Balance", "bank.test"))
    show(RED)
    (cli.home / "policy.toml").write_text(RULES)
    try:
        cli("video", "start", "film.mp4")
        cli.fails("DENIED", "goto", site.url("/away"))
        cli("back")

        assert "discarded" in cli.fails("DENIED", "video", "stop")
    finally:
        (cli.home / "policy.toml").unlink()
    assert list(cli.cwd.iterdir()) == []


@pytest.mark.slow
def test_a_secret_in_sight_spoils_a_video_and_a_locked_pages_picture(own_cli, site):
    cli = own_cli
    cli("secret", "set", "pin", "--site", site.url(), stdin="hunter2hunter2")
    tab = cli.json("open", site.page("<input id=pin type=password>"))["tab"]
    cli("video", "start", "hidden.mp4")
    cli("fill", "--secret", "#pin=pin")
    cli("video", "stop")

    with watching(cli) as page:
        pictures = page.stream(LivePictures(id=tab))
        assert next(pictures).jpeg
        cli("video", "start", "shown.mp4")
        cli("eval", "pin.type = 'text'")
        assert "secret" in pictures.until(lambda picture: picture.withheld).withheld
        assert "secret" in cli.fails("DENIED", "video", "stop")
        cli.fails("DENIED", "video", "start")
        page.unlock()
        assert next(page.stream(LivePictures(id=tab))).jpeg
        cli("eval", "pin.remove()")
        pictures.until(lambda picture: picture.jpeg)

    assert [path.name for path in cli.cwd.glob("*.mp4")] == ["hidden.mp4"]


def test_a_video_that_cannot_be_made_is_refused_at_its_start(cli, show):
    show(RED)
    (cli.cwd / "file").touch()

    cli.fails("BAD_VALUE", "video", "start", "film.gif")
    cli.fails("BAD_VALUE", "video", "start", "file/film.mp4")
    assert "ffmpeg" in cli.having(PATH=str(cli.cwd)).fails("UNSUPPORTED", "video", "start", "film.webm")
    cli("video", "start")
    assert Path(cli("video", "stop").strip()).stat().st_size
