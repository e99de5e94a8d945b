import random

from seedb_daemon.interact.data.download import file_name
from seedb_daemon.tabs.model.diff import brief, compare
from seedb_daemon.tabs.model.tree import Node, render


def test_a_difference_leads_from_one_page_to_the_other():
    chance = random.Random(3)
    for _ in range(200):
        old, new = ([f"text {chance.randrange(8)}" for _ in range(chance.randrange(8))] for _ in range(2))
        difference = compare(render(old, "d"), render(new, "d"))
        lines = [f"text: {text}" for text in old] + [
            line.text for mark, line in difference.came if mark == "+"
        ]
        for line in difference.went:
            lines.remove(line.text)

        assert sorted(lines) == sorted(f"text: {text}" for text in new)
        assert bool(difference) == (old != new)


def test_an_error_is_in_the_report_however_much_else_changed():
    after = [*(f"filler {n}" for n in range(99)), Node("alert", children=["Card declined"])]

    lines = brief(compare([], render(after, "d")), "see more", 100)

    assert "+ alert: Card declined" in lines
    assert lines[-1] == f"… {101 - len(lines)} more: see more"


def test_a_downloads_name_is_safe_and_has_its_ending():
    encoded = {"content-disposition": "attachment; filename=a.txt; filename*=UTF-8''%E7%AC%AC.txt"}

    assert file_name(encoded, "http://x/y") == "第.txt"
    assert file_name({"content-disposition": 'attachment; filename="..\\\\.bashrc"'}, "http://x/") == "bashrc"
    assert file_name({"content-type": "application/pdf"}, "http://x/a%20b?c=d") == "a b.pdf"
