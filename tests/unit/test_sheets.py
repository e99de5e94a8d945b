import asyncio
import datetime
import io

import openpyxl
import pytest

from seedb.common.errors import Error
from seedb.protocol.base import Collector
from seedb_daemon.sites.inputs import WantedColumns, batches, records

PEOPLE = [{"first_name": "Zoë", "note": "a, b; c"}, {"first_name": "Bo", "note": "two\nlines"}]


def read(data, names=("first_name", "note")):
    return records(data.encode() if isinstance(data, str) else data, names, "rows")


def piped(text, file=None, **wanted):
    async def run():
        found = batches(Collector(text.encode()), WantedColumns(**wanted), file)
        return [one async for batch in found for one in batch]

    return asyncio.run(run())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", ["", 'The 5" list, March\r\n\r\n', "sep=;\r\n"])
def test_csv_as_people_save_it(encoding, separator, above):
    text = 'First Name~NOTE~\r\n Zoë ~"a, b; c"~\r\n~~\r\n\r\nBo~"two\r\nlines"\r\n'.replace("~", separator)
    assert [one.item for one in read((above + text).encode(encoding))] == PEOPLE


def test_xlsx_gives_cells_as_they_would_be_typed():
    book = openpyxl.Workbook()
    book.active.append(["About these figures"])
    sheet = book.create_sheet()
    for row in [["March"], [], ["Note", "Count", "Day", "Paid"], ["x", 3.0, datetime.date(2031, 3, 9), True]]:
        sheet.append(row)
    book.save(saved := io.BytesIO())

    [one] = read(saved.getvalue())

    assert (one.line, one.item) == (4, {"note": "x", "Count": "3", "Day": "2031-03-09", "Paid": "true"})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('note\nfine\n"open\nmore\n', "line 3"),
        ("note,Note\na,b\n", "two columns"),
        ("note\nZoë\n".encode("cp1252"), "not UTF-8"),
        (b"PK\x03\x04cut", "xlsx"),
    ],
)
def test_a_bad_file_names_its_cause(data, cause):
    with pytest.raises(Error, match=cause):
        read(data)


@pytest.mark.parametrize("text", ["```csv\nnote\na\n```\n", '```json\n[{"note": "a"}]\n```\n'])
def test_pasted_rows_lose_their_fence(text):
    assert [one.item for one in read(text)] == [{"note": "a"}]


def test_a_row_with_too_many_cells_fails_alone():
    bad, good = read("first_name,note\nAnn,a,b\nBo\n")
    assert (bad.line, bad.error.message) == (2, "it has 3 cells, and the header 2")
    assert good.item == {"first_name": "Bo", "note": ""}


def test_stdin_is_csv_only_with_a_header():
    [one] = piped("Links\nName;URL\nAnn;https://a.test/?q=1,2\n", keep=["name"])
    assert (one.value(None), one.kept(["name"])) == ("https://a.test/?q=1,2", {"name": "Ann"})
    assert [one.value(None) for one in piped("url\nhttps://a.test/1,2", addresses=True)] == [
        "https://a.test/1,2"
    ]
    for lines in (["url", "uri"], ["red, green", "a;b"], ["https://a.test/?f=id,url", "https://b.test"]):
        assert [one.item for one in piped("\n".join(lines))] == lines


def test_a_csv_file_without_the_column_is_refused(tmp_path):
    (file := tmp_path / "words.csv").write_text("Word\nlamp\n")
    with pytest.raises(Error, match="no column `url`"):
        piped("", file)
    assert [one.value("word") for one in piped("", file, field="word")] == ["lamp"]
