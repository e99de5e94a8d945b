"""What is not HTML, and HTML that is not UTF-8."""

import codecs
import json

import pytest

from seedb.common.errors import Error
from seedb_daemon.extract.document import Source
from seedb_daemon.extract.formats import extract
from tests.site.documents import FEED, pdf


def read(body, content_type="text/html", name="file"):
    return extract(Source(f"https://h.test/{name}", body, content_type))


CHINESE = "今天的渡轮准时出发，虽然风浪很大，但是没有一位乘客被留在码头上。"


@pytest.mark.parametrize(
    ("text", "declared", "encoding"),
    [
        ("朱镕基乘坐的渡轮", "gb2312", "gbk"),
        (CHINESE * 3, None, "gbk"),
        ("本日の連絡船は①予定どおり", "Shift_JIS", "cp932"),
        ("“Café” €5", "iso-8859-1", "cp1252"),
        (CHINESE, None, "utf-8"),
        (CHINESE, "gbk", "utf-8-sig"),
        (CHINESE, "utf-8", "utf-16"),
    ],
)
def test_saved_pages_are_decoded_as_a_browser_would(text, declared, encoding):
    tag = f"<meta charset='{declared}'>" if declared else ""
    assert read(f"{tag}<p>{text}</p>".encode(encoding)).content == text


def test_json_stays_json_with_a_record_a_line_and_its_numbers_as_written():
    records = ",".join(f'{{"id":{n},"name":"\\u6e21 {n}","price":1.10}}' for n in range(30))
    document = read(codecs.BOM_UTF8 + f'{{"items":[{records}]}}'.encode(), "application/vnd.api+json")
    assert document.type == "json"
    assert '  {"id": 7, "name": "渡 7", "price": 1.10},\n' in document.content
    assert len(json.loads(document.content)["items"]) == 30


def test_text_is_kept_as_it_is():
    assert read(b"a <b>\r\n  c", "text/plain").content == "a <b>\n  c"
    assert read(b"{broken", "application/json").content == "{broken"
    markdown = read(b"# Notes\n\ntext", "text/plain", "notes.md")
    assert (markdown.type, markdown.title) == ("markdown", "Notes")


def test_a_feed_is_its_entries():
    document = read(FEED, "application/rss+xml")
    assert (document.type, document.title) == ("feed", "Harbour news")
    assert document.content == "## [Ferries return](https://h.test/1)\n2024-05-01\n\nOn **time**."


def test_a_pdf_is_its_text_by_page():
    document = read(pdf("First sheet", "Second sheet"), "application/octet-stream", "fares.pdf")
    assert document.content == "## Page 1\n\nFirst sheet\n\n## Page 2\n\nSecond sheet"


@pytest.mark.parametrize(
    ("body", "content_type", "code"),
    [
        (pdf(""), "application/pdf", "EMPTY"),
        (b"%PDF-1.4 cut", "application/pdf", "UNSUPPORTED"),
        (bytes(range(256)), "text/plain", "UNSUPPORTED"),
    ],
    ids=["scan", "damaged", "binary"],
)
def test_what_has_no_text_points_to_download(body, content_type, code):
    with pytest.raises(Error) as raised:
        read(body, content_type)
    assert raised.value.code == code
    assert "seedb download" in raised.value.hint


def test_a_table_in_a_pdf_keeps_its_columns():
    cells = [
        *[(20, 250, "The fees for this year are these, for each night.")],
        *[(20, 230, "Berth name"), (150, 230, "Length"), (250, 230, "Note")],
        *[(20, 212, "North quay"), (250, 212, "Open to the"), (250, 198, "west wind")],
        *[(20, 180, "Inner"), (20, 166, "basin"), (160, 180, "8 m"), (250, 180, "Locked")],
        *[(20, 140, "Pay at the office, which is beside the gate to the quay.")],
    ]
    assert read(pdf(cells), "application/pdf").content.split("\n") == [
        "The fees for this year are these, for each night.",
        "",
        "| Berth name | Length | Note |",
        "| --- | --- | --- |",
        "| North quay | | Open to the west wind |",
        "| Inner basin | 8 m | Locked |",
        "",
        "Pay at the office, which is beside the gate to the quay.",
    ]


def test_columns_of_prose_and_lists_in_a_pdf_are_no_tables():
    lines = [f"{side} column, line {n} of the ferry story" for side in ("Left", "Right") for n in range(5)]
    placed = [(20 + n // 5 * 280, 250 - n % 5 * 14, line) for n, line in enumerate(lines)]
    placed += [(20, 160, "1."), (50, 160, "Moor"), (20, 146, "2."), (50, 146, "Pay")]
    assert read(pdf(placed), "application/pdf").content.split("\n") == [*lines, "1. Moor", "2. Pay"]
