import csv
import io
import json
import random
import re

import pytest
import yaml

from seedb.cmdline.formats import FORMATS
from seedb.web.json_path import at

STEERS_A_TERMINAL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
PIECES = [
    *("a", "第一", "🙂", " ", "\n", "\r\n", "\t", '"', "'", ",", ": ", "- ", "#", "...", "---", "no", "null"),
    *("007", "2031-03-09", "\x1b[2J", "\x9b", "\x85", "\u2028", "\u202e", "\ufeff", "\0", "[bold]"),
]


def printed(name, values, many=True, terminal=False):
    format = FORMATS[name](many, terminal)
    return "".join([*map(format.add, values), *format.end()])


def awkward_records():
    chance = random.Random(2)

    def text():
        return "".join(chance.choices(PIECES, k=chance.randrange(4)))

    return [{"text": text(), "deep": {text(): [text(), 1.5, None, True]}} for _ in range(300)]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("json", json.loads),
        ("jsonl", lambda text: [json.loads(line) for line in text.splitlines()]),
        ("yaml", yaml.safe_load),
    ],
)
@pytest.mark.parametrize("records", [[], awkward_records()])
def test_data_formats_read_back(name, read, records):
    assert read(printed(name, records)) == records


def test_one_yaml_value_reads_back():
    for value in [*(record["text"] for record in awkward_records()), {"a": "x\n...\n"}, 5, None, []]:
        assert yaml.safe_load(printed("yaml", [value], many=False)) == value


@pytest.mark.parametrize("text", ["12e45", "1e3", "0o17", "089", "1.5e3", "-.5"])
def test_text_that_yaml_1_2_takes_for_a_number_is_quoted(text):
    assert printed("yaml", [{"id": text}]) == f"- id: '{text}'\n"


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("terminal", [False, True])
def test_no_format_lets_a_page_steer_the_terminal(name, terminal):
    text = printed(name, [*awkward_records()[:60], {"\x1b]0;title\x07": 1}], terminal=terminal)

    assert "第一" in text
    assert not STEERS_A_TERMINAL.search(text)


def csv_rows(records):
    return list(csv.reader(io.StringIO(printed("csv", records).removeprefix("\ufeff"))))


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\n=1", "＝1+1"])
def test_a_csv_formula_stays_text(formula):
    assert csv_rows([{formula: formula}]) == [["'" + formula]] * 2


def test_csv_keeps_numbers_and_gathers_every_column():
    records = [{"a": -5, "b": "-1,200.50"}, {"b": 'say "hi",\nthen go', "c": {"d": [1]}}]

    assert csv_rows(records) == [
        ["a", "b", "c"],
        ["-5", "-1,200.50", ""],
        ["", 'say "hi",\nthen go', '{"d":[1]}'],
    ]


def test_csv_is_marked_as_utf8_only_where_a_spreadsheet_needs_it():
    assert printed("csv", [{"名": "第一"}]) == "\ufeff名\n第一\n"
    assert printed("csv", [{"a": "b"}]) == "a\nb\n"


def test_a_table_lines_up_wide_characters():
    table = printed("table", [{"name": "第一", "n": 1}, {"name": "abcde", "n": 2}])

    assert table == "name   n\n第一   1\nabcde  2\n"


def test_a_text_record_is_one_line():
    assert printed("text", [{"a": "x\ny", "b": None, "c": 3}]) == "x y\t\t3\n"


def test_a_column_is_a_dotted_path():
    record = {"a": {"b": [{"c": 1}]}, "x.y": 2}

    assert [at(record, path) for path in ["a.b.0.c", "x.y", "a.b.1", "a.b.0.c.d"]] == [1, 2, None, None]
