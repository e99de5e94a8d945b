"""Files are written whole or not at all. A limit on the size of files stands in for a full disk."""

import contextlib
import os
import subprocess
import sys

import pytest

from seedb.common import files
from seedb.common.drafts import draft_in
from seedb.protocol.profiles import Profile


@contextlib.contextmanager
def room_for(size):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError) as raised:
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield raised
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_failed_write_keeps_the_older_file_and_names_it(tmp_path):
    (file := tmp_path / "a.png").write_text("older")
    with room_for(10) as raised:
        files.write_whole(file, bytes(100), private=False)
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "older"
    assert raised.value.filename == str(file)


def test_a_profile_that_cannot_be_written_does_not_exist(tmp_path):
    with room_for(10):
        Profile(proxy="http://proxy.test:8080").save(tmp_path / "private")
    assert list(tmp_path.iterdir()) == []


def test_a_log_takes_a_whole_line_or_none_and_survives_half_of_one(tmp_path):
    (log := tmp_path / "log").write_bytes(b"one\nhal")
    files.append_line(log, b"two")
    with room_for(20):
        files.append_line(log, bytes(100))
    files.append_line(log, b"three")
    assert log.read_bytes() == b"one\nhal\ntwo\nthree\n"


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_a_write_follows_a_link_keeps_permissions_and_replaces_no_device(tmp_path):
    (file := tmp_path / "a").touch(mode=0o640)
    (link := tmp_path / "link").symlink_to(file)
    files.write_whole(link, b"new", private=False)
    assert link.is_symlink() and file.read_bytes() == b"new" and file.stat().st_mode & 0o777 == 0o640

    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(OSError, match="device"):
        files.write_whole(pipe, b"new")


def test_only_a_dead_processs_draft_is_removed(tmp_path):
    leave = "import os, sys, pathlib; from seedb.common.drafts import draft_in\n"
    leave += "with draft_in(pathlib.Path(sys.argv[1])) as draft: draft.touch(); os._exit(0)"
    with draft_in(tmp_path) as ours:
        ours.touch()
        for _ in range(2):
            subprocess.run([sys.executable, "-c", leave, tmp_path], check=True)
            assert ours.exists() and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("given", "safe"),
    [
        ("../../.bashrc", "bashrc"),
        ("a\\b:c.txt", "b_c.txt"),
        ("in\u202evoice\u2028\x9b.pdf", "in_voice__.pdf"),
        ("نامه\u200cها 报告.pdf", "نامه\u200cها 报告.pdf"),
        ("é" * 500 + ".zip", "é" * 100 + ".zip"),
        (" . ", "download"),
    ],
)
def test_a_safe_name(given, safe):
    assert files.safe_name(given) == safe
