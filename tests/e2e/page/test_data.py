import struct
from pathlib import Path

import pytest

from tests.site.server import Reply, redirect


def test_eval_gives_any_value_and_runs_once(cli, show):
    show("<p id=p>Hi</p><script>var runs = 0</script>")
    cases = {
        "{a: 1n, b: undefined, c: NaN, d: new Date(0)}": {
            "a": "1",
            "b": None,
            "c": "NaN",
            "d": "1970-01-01T00:00:00.000Z",
        },
        "[new Map([['k', new Set([1])]]), /x/g, p, new Error('no')]": [
            *({"k": [1]}, "/x/g", '<p id="p">Hi</p>'),
            {"name": "Error", "message": "no"},
        ],
        "const a = {}; a.self = a; a": {"self": "[circular]"},
        "const a = await Promise.resolve(2); a * 2": 4,
        "if (p) return 'early'; return 'late'": "early",
        "async () => 7": 7,
        "undefined": None,
    }

    assert {code: cli.js(code) for code in cases} == cases
    assert cli.json("eval", "el => el.id", "text=Hi") == cli.json("eval", "el.id", "#p") == "p"
    cli.fails("JS_ERROR", "eval", "runs++; await new Response('<').json()")
    assert cli.js("runs") == 1


def test_get_exists_state_storage_and_console(cli, show):
    show("""<title>T</title><a id=a href=/x>A <b>link</b></a><input value=v><p id=h hidden>x</p>
    <script>localStorage.clear(); console.warn('low', {n: 1}, [2]); oops()</script>""")

    assert [cli("get", *words) for words in (["text", "#a"], ["value", "input"], ["attr", "#a", "href"])] == [
        *("A link\n", "v\n", "/x\n")
    ]
    assert cli("get", "html", "b") == "<b>link</b>\n"
    cli.fails("NOT_FOUND", "get", "attr", "#a", "title")
    assert (cli("exists", "#h"), cli("exists", "#none", exits=1)) == ("true, hidden\n", "false\n")
    assert cli.json("state")["ready_state"] == "complete"
    cli("storage", "set", "k", "-1 第一")
    assert cli.js("[localStorage.k, sessionStorage.length]") == ["-1 第一", 0]
    assert cli.records("storage") == [{"key": "k", "value": "-1 第一"}]
    cli("storage", "clear")
    cli.fails("NOT_FOUND", "storage", "get", "k")
    logged = [(one["level"], one["text"]) for one in cli.records("console")]
    assert logged == [("warning", "low {n: 1} [2]"), ("exception", "ReferenceError: oops is not defined")]


@pytest.mark.core
def test_download_saves_with_the_login_and_overwrites_nothing(cli, show, site, tmp_path):
    def report(asked):
        named = {"Content-Type": "text/plain", "Content-Disposition": 'inline; filename="../../report.txt"'}
        return Reply(b"\x00\xff", headers=named) if asked.cookies.get("who") == "me" else redirect("/login")

    site.routes.update({"/report": report, "/login": "Log in"})
    show("""<a href=/report>Report</a><button onclick="Object.assign(document.createElement('a'),
    {href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt'}).click()">Export</button>""")
    cli.fails("NEED_LOGIN", "download", site.url("/report"))
    cli.fails("NOT_FOUND", "download", site.url("/absent"))
    cli("eval", "document.cookie = 'who=me; path=/; max-age=60'")

    paths = [
        Path(cli("download", what, "--save", "got").strip()) for what in ("a", site.url("/report"), "button")
    ]
    cli("eval", "document.cookie = 'who=; path=/; max-age=0'")

    assert [path.relative_to(tmp_path).as_posix() for path in paths] == [
        "got/report.txt",
        "got/report (1).txt",
        "got/made.txt",
    ]
    assert [path.read_bytes() for path in paths] == [b"\x00\xff", b"\x00\xff", b"made"]


def test_a_button_that_fails_to_make_its_file_says_why(cli, show):
    show("<button onclick='makeFile()'>Export</button>")

    assert "makeFile is not defined" in cli.fails("TIMEOUT", "download", "button", limit=20)


@pytest.mark.core
def test_pictures(cli, show, tmp_path):
    def size(*words):
        return struct.unpack(">II", Path(cli("shot", *words).strip()).read_bytes()[16:24])

    show(
        "<body style=margin:0><div style=height:2950px></div><button style='display:block;width:120px;height:50px'>Go</button>"
    )
    before = cli.js("document.documentElement.outerHTML")

    assert size("--full")[1] == 3000
    assert size("part.png", "--target", "button") == (120, 50)
    assert size("plain.png") == size("marked.png", "--marks")
    assert (tmp_path / "plain.png").read_bytes() != (tmp_path / "marked.png").read_bytes()
    assert cli.js("document.documentElement.outerHTML") == before
    assert Path(cli("shot", "a.JPG", "--quality", "50").strip()).read_bytes()[:2] == b"\xff\xd8"
    assert Path(cli("pdf").strip()).read_bytes()[:4] == b"%PDF"
    cli.fails("BAD_VALUE", "shot", "a.gif")
