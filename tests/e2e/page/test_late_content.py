"""Content that comes after the page has loaded: in `shot --full`, and in the shell of an app."""

import base64
import struct
from pathlib import Path

import pytest

from tests.site.server import Reply

RED = "<svg xmlns='http://www.w3.org/2000/svg' width='400' height='50'><rect width='400' height='50' fill='red'/></svg>"
END = "<div style='height:50px; background:red'></div>"
APP = """<style>body {{ margin: 0 }}</style><div style="{shell}; display:flex; flex-direction:column; overflow:hidden">
<header style="height:40px; flex:none">App</header><div style="display:flex; flex:1; min-height:0"><nav>Menu</nav>
<main id=pane style="flex:1; overflow:auto"><div style="height:3000px"></div>{end}</main></div></div>"""


def height_of(path):
    return struct.unpack(">I", Path(path).read_bytes()[20:24])[0]


def ends_in_red(cli, path):
    picture = base64.b64encode(Path(path).read_bytes()).decode()
    return cli.js(f"""
        const bitmap = await createImageBitmap(await (await fetch("data:image/png;base64,{picture}")).blob());
        const canvas = new OffscreenCanvas(1, 1).getContext("2d");
        canvas.drawImage(bitmap, -200, 20 - bitmap.height);
        canvas.getImageData(0, 0, 1, 1).data.join() === "255,0,0,255" """)


@pytest.mark.parametrize("shell", ["height:100vh", "position:fixed; inset:0"])
def test_a_full_shot_covers_an_inner_pane_and_leaves_it_as_it_was(cli, show, shell):
    show(APP.format(shell=shell, end=END))
    state = "[pane.scrollTop, pane.clientHeight, document.documentElement.outerHTML]"
    before = cli.js(f"pane.scrollTop = 700; {state}")

    path = cli("shot", "--full").strip()

    assert height_of(path) == 3090
    assert ends_in_red(cli, path)
    assert cli.js(state) == before


def test_a_full_shot_has_a_lazy_picture(cli, site):
    site.routes["/red.svg"] = Reply(RED.encode(), headers={"Content-Type": "image/svg+xml"})
    lazy = "<img loading=lazy width=400 height=50 src=/red.svg style=display:block>"
    cli("open", site.page(f"<body style=margin:0><div style=height:9000px></div>{lazy}"))

    assert ends_in_red(cli, cli("shot", "--full").strip())
    assert cli.js("scrollY") == 0


def test_a_full_shot_stops_an_endless_feed_and_says_so(cli, show):
    show("""<body style=margin:0><div id=feed><div style=height:1000px></div></div><div id=end style=height:1px></div>
    <script>new IntersectionObserver(([one]) => one.isIntersecting && feed.append(feed.firstChild.cloneNode()))
    .observe(end)</script>""")

    said = cli("shot", "--full", "--scrolls", "2")

    assert "still grew after 2 scrolls" in said.err
    assert height_of(said.strip()) >= 3001
    assert cli.js("scrollY") == 0


@pytest.mark.parametrize("shell", ["", "<div class=Skeleton style=height:40px></div>", "Loading…"])
def test_a_snapshot_says_when_it_shows_a_shell(cli, site, shell):
    page = f"<nav><a href=/>Home</a></nav><div id=app>{shell}</div><script>var ready</script>"

    assert "still loading its content" in cli("open", site.page(page), "--snap")
    cli("eval", "setTimeout(() => { app.innerHTML = '<h1>Orders</h1>' }, 300)")
    assert cli("wait", "--load").strip().endswith("has loaded")
    assert cli("snapshot", "-i").splitlines()[1:] == ['- link "Home" [ref=e1]', '- heading "Orders"']
