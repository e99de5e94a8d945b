"""Runs a command as a person would: on a terminal."""

import contextlib
import os

import pytest


def on_terminal(cli, *words, typed=""):
    """Its exit status, and all that the terminal showed."""
    ours, theirs = pytest.importorskip("pty").openpty()
    shown = b""
    with cli.having(TERM="xterm").start(*words, stdin=theirs, stdout=theirs, stderr=theirs) as running:
        os.close(theirs)
        os.write(ours, typed.encode())
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    return running.returncode, shown.decode()
