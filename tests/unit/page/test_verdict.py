import pytest

from seedb_daemon.interact.actions.controls.verdict import judge


@pytest.mark.parametrize(
    ("given", "held", "verdict"),
    [
        ("a b", "a b", "same"),
        ("5551234567", "(555) 123-4567", "reformatted"),
        ("5551234567", "+1 555 123 4567", "reformatted"),
        ("4242424242424242", "4242 4242 4242 4242", "reformatted"),
        ("1234.5", "$1,234.50", "reformatted"),
        ("1234.5", "1.234,50 €", "reformatted"),
        ("2031-03-09", "09/03/2031", "reformatted"),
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
    ],
)
def test_judge(given, held, verdict):
    assert judge(given, held) == verdict
