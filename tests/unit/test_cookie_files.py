import json
import random
import string

import pytest

from seedb.common.errors import Error
from seedb.protocol.cookies import Cookie
from seedb_daemon.cookies.formats import CookieFileContents, parse, render

CLEAN = "#HttpOnly_.shop.test\tTRUE\t/\tTRUE\t2000000000\tsid\ta b=c\n"
CLEAN += "shop.test\tFALSE\t/cart\tFALSE\t0\tempty\t\n"
WANTED = [
    Cookie(name="sid", value="a b=c", domain=".shop.test", expires=2000000000, http_only=True, secure=True),
    Cookie(name="empty", value="", domain="shop.test", path="/cart"),
]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "# Netscape HTTP Cookie File\n\n  # a\tcomment\n" + CLEAN + "\n\t\n",
        CLEAN.replace("\t", "    "),
        CLEAN.replace("\n", "  \n"),
        CLEAN.rstrip(),
        CLEAN.replace("TRUE", "true").replace("shop", "SHOP"),
        CLEAN.replace("\t0\t", "\t\t"),
        CLEAN.replace("_.shop", "_shop"),
    ],
)
def test_cookies_txt_as_people_save_it(text):
    assert parse(text.encode(), "file").cookies == WANTED


def test_a_cookie_editors_json():
    first = {"domain": "shop.test", "hostOnly": False, "httpOnly": True, "secure": True, "sameSite": None}
    second = {"domain": "shop.test", "hostOnly": True, "path": "/cart", "sameSite": "no_restriction", "id": 2}
    saved = [
        {**first, "name": "sid", "value": "a b=c", "expirationDate": 2000000000.25, "storeId": "0"},
        {**second, "name": "empty", "value": "", "session": True},
    ]
    assert parse(json.dumps(saved).encode("utf-8-sig"), "file").cookies == WANTED


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.encode() + b"name=value", "line 3"),
        (CLEAN.replace("FALSE", "no").encode(), "line 2"),
        (CLEAN.replace("2000000000", "tomorrow").encode(), "line 1"),
        (CLEAN.replace("a b", "a;b").encode(), "line 1"),
        (CLEAN.encode() + b"caf\xe9", "UTF-8"),
        (b"", "no cookies"),
        (b'[\n{"name": }]', "line 2"),
        (b'[{"name": "a", "value": "b"}]', "cookie 1: its domain"),
        (b'[{"name": "a", "domain": "b.test"}]', "cookie 1"),
        (b'{"cookies": [], "origins": [{"origin": "file:///x"}]}', "origin 1"),
        (b'{"name": "package"}', "cookies"),
        pytest.param(b"[" * 100_000, "recursion", id="deep"),
    ],
)
def test_a_bad_file_names_its_fault(data, cause):
    with pytest.raises(Error, match=cause):
        parse(data, "file")


@pytest.mark.parametrize("kind", ["netscape", "playwright", "editor"])
def test_what_is_written_reads_back_the_same(kind):
    dice = random.Random(9)
    letters = string.ascii_letters + "#\"'{}[],%/\\é"
    cookies = [
        Cookie(
            name="".join(dice.choices(letters, k=5)),
            value="".join(dice.choices(letters + "=", k=dice.randrange(9))),
            domain=dice.choice(["a.test", ".a.test", "127.0.0.1", "localhost", "[::1]"]),
            expires=dice.choice([None, dice.randrange(1, 2**32)]),
            http_only=dice.random() < 0.5,
            secure=dice.random() < 0.5,
            same_site=None if kind == "netscape" else dice.choice(["Strict", "Lax"]),
        )
        for _ in range(200)
    ]
    assert parse(render(CookieFileContents(kind, cookies)), "file") == CookieFileContents(kind, cookies)
