"""`emulate`."""

import pytest

from tests.site.desktop import eventually

FITTED = '<meta name=viewport content="width=device-width">'
FACTS = """({size: [innerWidth, innerHeight], density: devicePixelRatio, touch: navigator.maxTouchPoints > 0,
  agent: navigator.userAgent, dark: matchMedia("(prefers-color-scheme: dark)").matches})"""
FETCHES = "fetch('/slow?ms=0').then(() => true, () => false)"


@pytest.mark.core
def test_options_add_up_hold_for_this_tab_only_and_reset(cli, site, show):
    other = show(FITTED)
    plain = cli.js(FACTS)
    show(FITTED)

    assert cli("emulate", "--device", "iphone-15") == "emulating iPhone 15, 393x852\n"
    assert cli.json("emulate", "--color-scheme", "dark")["device"] == "iPhone 15"
    frame = site.page("<button>In</button>", "framed.test")
    cli("goto", site.page(f"{FITTED}<iframe src={frame}></iframe>", "other.test"))

    facts = cli.js(FACTS)
    assert (facts["size"], facts["density"], facts["touch"], facts["dark"]) == ([393, 852], 3, True, True)
    in_frame = cli.json("eval", FACTS, "button")
    assert "iPhone" in in_frame["agent"] and in_frame["dark"]
    assert ["iPhone" in one.headers["User-Agent"] for one in site.asked if "page" in one.path][-2:] == [
        True
    ] * 2
    assert cli.json("eval", FACTS, "-t", other) == plain

    cli("emulate", "--reset", "--viewport", "700x500")
    assert cli.js(FACTS) == {**plain, "size": [700, 500]}
    assert cli("emulate", "--reset") == "emulating nothing\n"
    eventually(lambda: cli.js("innerWidth") == plain["size"][0], 10)
    # The height depends on whether the debugging banner was there yet.
    assert {**cli.js(FACTS), "size": plain["size"]} == plain


@pytest.mark.core
def test_offline_outlasts_the_idle_time_and_ends(cli, show):
    show("")
    cli.having(SEEDB_DETACH_AFTER="0.01")("emulate", "--offline")

    assert cli.js(f"Promise.all([navigator.onLine, {FETCHES}])") == [False, False]
    cli("emulate", "--online")
    assert cli.js(f"Promise.all([navigator.onLine, {FETCHES}])") == [True, True]


def test_a_click_lands_on_a_page_that_a_phone_shrinks(cli, show):
    show("<button style='position: absolute; left: 800px; top: 1200px' onclick='hit(event, 1)'>Far</button>")
    cli("emulate", "--device", "Pixel 8")

    cli("click", "button")

    assert cli.js("[log, innerWidth > 900, navigator.userAgentData.mobile]") == [[1], True, True]


def test_a_bad_value_changes_nothing(cli, show):
    show("")

    assert "Pixel 8" in cli.fails("BAD_VALUE", "emulate", "--offline", "--device", "Nokia")
    cli.fails("BAD_VALUE", "emulate", "--offline", "--viewport", "0x99999")
    cli.fails("USAGE", "emulate", "--offline", "--online")
    assert cli.js("navigator.onLine")
