import asyncio
import json
import random

import pytest

import seedb
from seedb.common import limits
from seedb_daemon.sites.inputs import batches

RECORDS = [
    {"url": "https://a.example/1", "by": {"name": "茶"}, "tags": ["}"]},
    {"url": "https://a.example/2"},
]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


def read(data, seed=None):
    class Stdin:
        left = data.encode() if isinstance(data, str) else data
        chance = random.Random(seed)

        async def read(self):
            size = 1 << 16 if seed is None else self.chance.randrange(1, 12)
            piece, self.left = self.left[:size], self.left[size:]
            return piece

    async def gather():
        return [one async for batch in batches(Stdin()) for one in batch]

    return asyncio.run(gather())


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(LINES) + "\n",
        "\n".join(LINES),
        "\ufeff" + "\r\n".join(LINES) + "\r\n",
        "\n \n" + "\n\n".join(LINES) + "\n\n",
        "[" + ",\n".join(LINES) + "]\n",
        json.dumps(RECORDS),
        "\r".join(LINES),
        "```jsonl\n// pasted\n" + "\n".join(LINES) + "\n```",
        json.dumps(RECORDS, indent=2),
        "\ufeff" + json.dumps(RECORDS, indent=4).replace("\n", "\r\n"),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        "\n".join(f"[{line}]" for line in LINES) + "\n[]\n",
    ],
)
def test_stdin_as_people_make_it_gives_the_same_records(text):
    for seed in (None, *range(5)):
        assert [(one.item, one.error) for one in read(text, seed)] == [(record, None) for record in RECORDS]


def test_plain_lines_stay_as_typed():
    lines = '007\r\n https://a.example/x?y=1 \n"quoted"\n[solved] why\n"exact" phrase\n1e5'
    expected = ["007", "https://a.example/x?y=1", "quoted", "[solved] why", '"exact" phrase', "1e5"]
    assert [one.value(None) for one in read(lines)] == expected


def test_a_bad_line_has_its_number_and_hides_no_other():
    found = read(f'{LINES[0]}\n\n{{"url": "cut\n{{"id": 3}}\n{LINES[1]}\n')
    assert [one.line for one in found] == [1, 3, 4, 5]
    for one, cause in zip(found[1:3], ("broken JSON", "no `url`"), strict=True):
        with pytest.raises(seedb.Error, match=cause):
            one.value(None)
    assert (found[0].value("by.name"), found[3].value(None)) == ("茶", "https://a.example/2")


@pytest.mark.parametrize(
    "data", ["[" + LINES[0] + ",\n", '{\n  "url": 1,\n', "a\nb\n".encode("utf-16-le"), b"caf\xe9"]
)
def test_cut_or_wrongly_encoded_input_is_reported(data):
    assert read(data)[-1].error.code == "BAD_VALUE"


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "INPUT_CHARACTERS", 100)
    assert len(read("word\n" * 100, seed=1)) == 100
    with pytest.raises(seedb.Error, match="TOO_LARGE"):
        read("x" * 200, seed=1)
