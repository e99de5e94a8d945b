"""Runs a command as a person would: on a terminal."""

import contextlib
import os

import pytest


def on_terminal(cli, *words, typed="", after=""):
    """Its exit status, and all that the terminal showed. It types once the terminal shows `after`."""
    ours, theirs = pytest.importorskip("pty").openpty()
    shown = b""
    with cli.having(TERM="xterm").start(
        *words, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=bool(after)
    ) as running:
        os.close(theirs)
        while after.encode() not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, typed.encode())
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    return running.returncode, shown.decode()
