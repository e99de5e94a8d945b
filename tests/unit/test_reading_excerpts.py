"""Budgets, sections and grep."""

import random
import re

import pytest

from seedb.common.errors import Error
from seedb.protocol.read import Read
from seedb_daemon.extract.document import Document
from seedb_daemon.extract.excerpt import excerpt

TEXT = (
    "Opening.\n\n## Fares\n\nAdults pay 9.\n\n### [Bikes](https://h.test/b)\n\nBikes pay 2.\n\n```sh\n"
    "# no heading\n```\n\n## 时刻表\n\nDaily."
)


def read(text=TEXT, **options):
    return excerpt(Document("https://h.test/", "article", text, "Ferries"), Read(**options))


def read_on(text, **options):
    parts, offset = [], 0
    while offset is not None:
        parts.append(reading := read(text, offset=offset, **options))
        offset = reading.next_offset
    return parts


def random_text(chance):
    return "x" + "".join(
        chance.choices(
            ["ferry ", "渡轮。", "\n", "\n\n", "🙂", "## Head\n", "y" * 700], k=chance.randrange(120)
        )
    )


def test_reading_on_gives_the_whole_text_exactly_once():
    chance = random.Random(1)
    for _ in range(60):
        text, budget = random_text(chance), chance.choice([37, 300, 2000])
        parts = read_on(text, budget=budget)
        assert "".join(part.content for part in parts) == text
        assert all(0 < len(part.content) <= budget for part in parts)


def test_grep_reads_on_too_and_each_offset_is_where_its_text_stands():
    chance = random.Random(2)
    for _ in range(60):
        text = random_text(chance)
        parts = read_on(text, grep="FERRY", context=chance.randrange(3), budget=chance.choice([1, 500]))
        covered = set()
        for part in parts:
            for at, shown in re.findall(r"^@(\d+)[:-] …?(.*?)…?$", part.content, re.M):
                assert text.startswith(shown, int(at))
                covered.update(range(int(at), int(at) + len(shown)))
        assert all(found.start() in covered for found in re.finditer("ferry", text))


def test_grep_with_context():
    reading = read(grep="adults|daily", context=1)
    assert reading.matches == 2
    assert re.sub(r"@\d+", "@", reading.content).splitlines() == [
        "@- ## Fares",
        "@: Adults pay 9.",
        "@- ### [Bikes](https://h.test/b)",
        "--",
        "@- ## 时刻表",
        "@: Daily.",
    ]
    assert "No match" in read(grep="trains").render()


@pytest.mark.parametrize("name", ["s1", "1", "fares", "FAR"])
def test_a_section_holds_its_subsections(name):
    reading = read(section=name)
    assert reading.content == TEXT[TEXT.index("## Fares") : TEXT.index("## 时刻表")]
    assert reading.next_offset is None


def test_brief_lists_sections_but_not_comments_in_code():
    assert "s1 Fares (94)\n  s2 Bikes (69)\ns3 时刻表 (14)" in read(brief=True).render()


def test_the_next_command_keeps_the_options():
    reading = read(url="https://h.test/?a=1&b=2", section="s1", budget=20)
    assert reading.next == "seedb read 'https://h.test/?a=1&b=2' --section s1 --budget 20 --offset 27"


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"grep": "("}, "not a regular expression"),
        ({"section": "Trains"}, "s2 Bikes"),
        ({"offset": len(TEXT)}, "past the end"),
    ],
)
def test_bad_input(options, says):
    with pytest.raises(Error, match=rf"(?s)BAD_VALUE.*{says}"):
        read(**options)
