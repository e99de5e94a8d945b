"""Downloads, patterns and nesting are bounded, and work stops when its command or its tab does."""

import contextlib
import socket
import threading
from pathlib import Path

import pytest

from seedb.common import limits
from tests.site.server import Reply
from tests.site.users_chrome import eventually

SLOW_REGEX = r"/(\w+\s?)+$/"
SAVING = """<script>function save(name) {
  Object.assign(document.createElement("a"), {href: "data:,x", download: name}).click()
}</script>"""


class EndlessFile:
    """A server of one download that never ends. `hung_up` is set when the browser stops taking it."""

    def __init__(self, length=None):
        self.hung_up = threading.Event()
        self.server = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.server.getsockname()[1]}/endless"
        self._head = "HTTP/1.0 200 OK\r\nContent-Disposition: attachment; filename=endless.bin\r\n"
        self._head += f"Content-Length: {length}\r\n\r\n" if length else "\r\n"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._send, args=self.server.accept()[:1], daemon=True).start()

    def _send(self, connection):
        with connection, contextlib.suppress(OSError):
            if b"/endless" not in connection.recv(65536):
                connection.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Home")
                return
            connection.sendall(self._head.encode())
            while not self.hung_up.wait(0.02):
                connection.sendall(bytes(16384))
        self.hung_up.set()


@pytest.fixture
def endless(request):
    running = EndlessFile(getattr(request, "param", None))
    with running.server:
        yield running
    running.hung_up.set()


def test_an_endless_download_stops_at_the_timeout_and_leaves_no_file(cli, endless):
    cli("open")
    said = cli.fails("TIMEOUT", "download", endless.url, "--save", "out", "--timeout", "3")
    assert "the download of" in said
    assert endless.hung_up.wait(30) and list((cli.cwd / "out").iterdir()) == []


@pytest.mark.core
def test_a_clicks_download_stops_with_its_command(cli, show, endless):
    show(f"<a href={endless.url}>Get</a>")
    cli.fails("TIMEOUT", "click", "a", "--download", "--timeout", "2")
    assert endless.hung_up.wait(30)


@pytest.mark.core
def test_a_download_stops_with_its_tab(cli, show, endless):
    show(f"<a href={endless.url}>Get</a>")
    assert "still running" in cli("click", "a") and not endless.hung_up.is_set()
    cli("tab", "close")
    assert endless.hung_up.wait(30)


@pytest.mark.parametrize("endless", [limits.DOWNLOAD_BYTES + 1], indirect=True)
def test_too_large_a_download_is_refused(cli, show, endless):
    cli.fails("TOO_LARGE", "download", endless.url)
    endless.hung_up.wait(30)
    endless.hung_up.clear()
    show(f"<a href={endless.url}>Get</a>")
    cli.fails("TOO_LARGE", "click", "a", "--download")


@pytest.mark.core
def test_a_page_that_is_only_read_saves_nothing(cli, site):
    cli("read", site.page(f"<p>An article.</p>{SAVING}<script>save('dropped.sh')</script>"))

    cli("open", site.page(f"{SAVING}<button onclick=\"save('wanted.txt')\">Save</button>"))
    folder = Path(cli.json("click", "button", "--download")["downloads"][0]).parent
    eventually(lambda: not list(folder.glob("dropped*")))


@pytest.mark.slow
def test_an_action_starts_only_so_many_downloads(own_cli, site):
    script = "for (let n = 0; n < 120; n++) setTimeout(() => { save('a.txt'); done = n == 119 }, 110 * n)"
    own_cli("open", site.page(f'{SAVING}<script>done = false</script><p onclick="{script}">All'))
    own_cli("click", "p")
    own_cli("wait", "--ms", "15000")
    assert len(list(own_cli.home.glob("state/downloads/a*.txt"))) == limits.DOWNLOADS_PER_ACTION


@pytest.mark.parametrize(
    "words",
    [("find", SLOW_REGEX), ("exists", f"text={SLOW_REGEX}"), ("eval", "for (;;);")],
    ids=lambda one: one[0],
)
def test_a_runaway_pattern_or_script_frees_its_tab(cli, show, words):
    show("<p>The quick brown fox jumps over the lazy dog and then keeps on running far away!</p>")
    cli("snapshot")
    cli.fails("TIMEOUT", *words, "--timeout", "1")
    assert "quick brown fox" in cli("snapshot")


def test_a_deep_page_gives_its_controls_or_is_refused(cli, show):
    nest = """<body><script>let at = document.body;
    for (let n = 0; n < %d; n++) (at = at.appendChild(document.createElement("section"))).ariaLabel = "part";
    at.innerHTML = "<button>Bottom</button>"</script>"""
    show(nest % 300)
    assert 'button "Bottom"' in cli("snapshot", "-i", "--budget", "0")
    show(nest % 2000)
    cli.fails("TOO_LARGE", "snapshot")


@pytest.mark.parametrize("depth", [150, 100_000])
def test_deep_json_is_text(cli, site, depth):
    text = "[" * depth + "]" * depth
    site.routes["/deep"] = Reply(text, headers={"Content-Type": "application/json"})
    assert cli.json("fetch", site.url("/deep"))["body"] == text


def test_an_endless_line_of_a_batch_is_stopped(cli):
    module = cli.home / "lib" / "endless.test.py"
    module.parent.mkdir(exist_ok=True)
    module.write_text("def rows():\n    while True:\n        yield {'a': 'x' * 100_000}\n")
    try:
        cli.fails("TOO_LARGE", "batch", stdin="call endless.test rows")
    finally:
        module.unlink()
