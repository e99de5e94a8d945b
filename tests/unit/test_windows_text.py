"""Text as Windows saves and types it."""

import asyncio

import pytest

from seedb.common.files import text_or_file
from seedb.common.settings import resolve
from seedb.protocol.base import Collector
from seedb.protocol.stdin import read_text
from seedb_daemon.commands.batch_lines import split_lines
from seedb_daemon.cookies import formats
from seedb_daemon.guard import rules
from seedb_daemon.sites.inputs import batches


@pytest.fixture(params=["utf-16-le", "utf-16-be", "utf-8"])
def saved(request):
    return lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(request.param)


def test_files_with_a_byte_order_mark(saved, tmp_path):
    (tmp_path / "note.txt").write_bytes(saved("中\n文"))
    (tmp_path / "config.toml").write_bytes(saved('agent = "é"\n'))

    assert text_or_file("@note.txt", tmp_path, 100) == "中\n文"
    assert resolve({}, {"SEEDB_HOME": str(tmp_path)}, "/")[0].agent == "é"
    assert rules.parse(saved('[sites]\n"bank.test" = "deny"\n')).level_of("https://bank.test/") == "deny"
    assert formats.parse(saved("a.test\tFALSE\t/\tFALSE\t0\tn\tv\n"), "jar").cookies[0].value == "v"


def test_stdin_with_a_byte_order_mark(saved):
    async def piped():
        return [one.item async for batch in batches(Collector(saved('{"a": "中"}\nb\n'))) for one in batch]

    assert asyncio.run(piped()) == [{"a": "中"}, "b"]
    assert split_lines(asyncio.run(read_text(Collector(saved("type 中\n")), "batch", 100))) == [
        (1, ["type", "中"])
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"shot C:\w\b.png", ["shot", r"C:\w\b.png"]),
        (r'upload e1 "\\server\My Files\a.txt"', ["upload", "e1", r"\\server\My Files\a.txt"]),
        ("click e1 --save C:\\out\\\nback", ["click", "e1", "--save", "C:\\out\\"]),
        (r'type "a \"b\""', ["type", 'a "b"']),
        ("type \\\n text", ["type", "text"]),
    ],
)
def test_a_backslash_in_a_batch_stays_on_windows(line, words):
    assert split_lines(line, windows=True)[0][1] == words
