import pytest

from seedb_daemon.interact.actions.controls import verdict
from seedb_daemon.interact.actions.controls.verdict import judge


@pytest.mark.parametrize(
    ("given", "held", "judged"),
    [
        ("a b", "a b", "same"),
        ("5551234567", "(555) 123-4567", "reformatted"),
        ("5551234567", "+1 555 123 4567", "reformatted"),
        ("4242424242424242", "4242 4242 4242 4242", "reformatted"),
        ("1234.5", "$1,234.50", "reformatted"),
        ("1234.5", "1.234,50 €", "reformatted"),
        ("1234.5", "1\u2009234,50", "reformatted"),
        ("1234.5", "CHF 1’234.50", "reformatted"),
        ("2031-03-09", "09/03/2031", "reformatted"),
        ("2031-03-09 18:45", "03/09/2031 6:45 PM", "reformatted"),
        ("2031-03-09 18:45", "03/09/2031 6:45 AM", "lost"),
        ("2031-03-09 18:45", "2031-03-09", "lost"),
        ("03/09/2031 06:45 PM", "3/9/2031 6:45 PM", "reformatted"),
        ("03/09/2031 06:45 PM", "3/8/2031 6:45 PM", "lost"),
        ("2031-03", "March 2031", "reformatted"),
        ("2031-03", "04/2031", "lost"),
        ("03092031", "03/09/2031", "reformatted"),
        ("ab", "AB", "reformatted"),
        ("", "(___) ___", "reformatted"),
        ("", "old", "lost"),
        ("-5", "5", "lost"),
        ("12.5", "125", "lost"),
        ("1250", "12.50", "lost"),
        ("5", "15", "lost"),
        ("150", "100", "lost"),
        ("hello 🙂", "hello", "lost"),
        ("abcdef", "abc", "lost"),
        ("new", "old new", "lost"),
        ("...", "", "lost"),
        ("2031-03-09", "Sunday, March 9th, 2031", "reformatted"),
        ("9 March 2031", "3/9/31", "reformatted"),
        ("2031-03-09", "2031-09-03", "lost"),
        ("2031-03-09", "3 Sep 2031", "lost"),
        ("2031-03-09", "2030-01-012031-03-09", "lost"),
        ("if a:\n  b\nc", "if a:\n  b\n  c", "lost"),
        ("one\ntwo", "one two", "lost"),
        ("14:30", "2:30pm", "reformatted"),
        ("0:05", "12:05 AM", "reformatted"),
        ("14:30", "2:30 a.m.", "lost"),
        ("14", "2pm", "lost"),
    ],
)
def test_judge(given, held, judged):
    assert judge(given, held) == judged


@pytest.mark.parametrize(
    ("label", "text", "shown"),
    [
        ("City 3", "City 3", True),
        ("City 3", "City 30", False),
        ("green", "red, green", True),
        ("green", "dark green", False),
        ("L", "XL", False),
        ("1", "1.5", False),
        ("rope", "rope ×", True),
        ("Lima", "Peru / Lima", True),
        ("A very long name", "A very lo…", True),
    ],
)
def test_shows(label, text, shown):
    assert verdict.shows(label, [text]) == shown


@pytest.mark.parametrize(
    ("given", "held", "beside", "moved"),
    [
        ("+47 912 34 567", "912 34 567", ["Norway: +47"], "+47"),
        ("+47 912 34 567", "912 34 567", ["+471"], None),
        ("rope, tar", "", ["Cargo", "oak", "rope ×", "tar ×"], "rope ×, tar ×"),
        ("rope, tar", "", ["rope"], None),
    ],
)
def test_moved_beside(given, held, beside, moved):
    assert verdict.moved_beside(given, held, beside) == moved


@pytest.mark.parametrize(
    ("sample", "number", "typed"),
    [
        ("$ 5.00", "1234.5", "1234.50"),
        ("0,00 €", "7", "7,00"),
        ("1,000", "7", "7"),
        ("5.00", "0.125", "0.125"),
    ],
)
def test_with_decimals_of(sample, number, typed):
    assert verdict.with_decimals_of(sample, number) == typed
