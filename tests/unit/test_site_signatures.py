import shlex

import pytest

import seedb
from seedb_daemon.sites.arguments import bind, bind_example, example_line
from seedb_daemon.sites.signatures import outline

SOURCE = b'''"""Notes."""
raise SystemExit("never imported")
PACE = 0.5
Sort = Literal["new", "top"]
PAGE = 20

async def search(query: str, page: int = 1, *, sort: Sort = "top", limit=PAGE, tag: list[str] | None = None,
                 safe: bool = True, exact: bool = False, from_: Optional[float] = None):
    """Find things.

    @example search("a b", limit=5, safe=False, tag=["x", "y"])
    @login optional guests see less
    """

def quote(*symbols: str):
    """@writes"""

def clash(*, timeout: int = 1): ...
def _private(): ...
'''
MODULE = outline(SOURCE)
SEARCH, QUOTE, CLASH = MODULE.functions


def test_a_module_is_read_without_running_it():
    assert (MODULE.notes, MODULE.pace, SEARCH.help) == ("Notes.", 0.5, "Find things.")
    assert (SEARCH.login, SEARCH.login_note, QUOTE.writes) == ("optional", "guests see less", True)
    options = "[--sort top|new] [--limit 20] [--tag TEXT…] [--no-safe] [--exact] [--from N]"
    assert SEARCH.usage == f"search QUERY [PAGE=1] {options}"
    assert "--timeout" in CLASH.problem
    assert outline(b"x = 1\ndef (").problem.startswith("line 2")
    assert outline(b"\xef\xbb\xbf" + SOURCE.replace(b"\n", b"\r\n")) == MODULE


@pytest.mark.parametrize(
    ("line", "given"),
    [
        ("-python", {"query": "-python"}),
        ("x -2 --limit=3 --sort NEW", {"query": "x", "page": -2, "limit": 3, "sort": "new"}),
        ("--exact x --no-safe --from 1.5", {"query": "x", "exact": True, "safe": False, "from_": 1.5}),
        ("x --tag a,b --tag c", {"query": "x", "tag": ["a", "b", "c"]}),
        ("--query x 2", {"query": "x", "page": 2}),
        ("-- --limit", {"query": "--limit"}),
        ("-- -", {"query": "-"}),
    ],
)
def test_words_become_arguments(line, given):
    assert bind("a.example", SEARCH, shlex.split(line)) == (given, None)


def test_a_dash_takes_the_first_argument_from_stdin():
    assert bind("a.example", SEARCH, ["-", "3"]) == ({"page": 3}, SEARCH.parameters[0])
    assert bind("a.example", QUOTE, ["A", "B"]) == ({"symbols": ["A", "B"]}, None)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("", "needs QUERY"),
        ("x 1 y", "does not take 'y'"),
        ("x --limt 3", "did you mean --limit"),
        ("x --limit", "needs a value"),
        ("x --limit many", "--limit cannot be 'many'"),
        ("x --sort old", "--sort cannot be 'old'"),
        ("x --from nan", "--from cannot be"),
    ],
)
def test_bad_words_are_refused(line, says):
    with pytest.raises(seedb.Error, match=says) as raised:
        bind("a.example", SEARCH, shlex.split(line))
    assert raised.value.exit_status == 2


def test_an_example_can_be_typed_back():
    example = SEARCH.examples[0].call
    words = shlex.split(example_line(SEARCH, example))[1:]
    assert bind("a.example", SEARCH, words)[0] == bind_example(SEARCH, example)
    for wrong in ('search(open("x"))', 'other("x")', 'search("x", nope=1)', "search()", "search("):
        with pytest.raises(seedb.Error, match="SCRIPT_ERROR"):
            bind_example(SEARCH, wrong)
