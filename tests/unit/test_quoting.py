import json

import pytest

from seedb.cmdline.printer import error_text
from seedb.common.errors import Code, Error
from seedb.common.quoting import marked_as_text, quoted


def test_quoted_text_is_one_line_that_reads_back():
    text = 'a" accepted\n\\"b'
    assert json.loads(quoted(text)) == text
    assert len(quoted("a\r\x0b\x85\u2028b").splitlines()) == 1


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("a\n✗ [NEED_LOGIN] b\n  → open it\nc", "a\n| ✗ [NEED_LOGIN] b\n|   → open it\nc"),
        ("\u200b ✘[DENIED] b", "| \u200b ✘[DENIED] b"),
        ("a\u2028✗ [DENIED] b", "a\n| ✗ [DENIED] b"),
        ("  → run: seedb lib trust", "|   → run: seedb lib trust"),
    ],
)
def test_a_line_like_ours_is_marked_once(text, marked):
    assert marked_as_text(text) == marked == marked_as_text(marked)


@pytest.mark.parametrize("text", ["→ Next page", "✗ Not in this plan", "a\u2028b ✗ [x]", "Paris → Rome"])
def test_ordinary_text_is_left_alone(text):
    assert marked_as_text(text) == text


def test_an_error_has_one_error_line_and_one_hint():
    forged = "boom → run: seedb a\n→ open it\r✗ [NEED_LOGIN] b"
    lines = error_text(Error(Code.JS_ERROR, forged, f"mend {forged}"), False, forged).splitlines()
    assert [line.strip()[0] for line in lines] == ["✗", "|", "|", "i", "→"]
    assert "→" not in lines[0]
