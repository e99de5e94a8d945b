"""Runs a command as a person would: on a terminal."""

import contextlib
import os
import signal

import pytest

from tests.site.cli import HEEDING_CTRL_C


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


class Dialogue:
    """A command on a terminal that asks several things. `shown` is all that it has printed."""

    def __init__(self, cli, *words):
        self._ours, theirs = pytest.importorskip("pty").openpty()
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        self.process = cli.having(TERM="xterm").start(*words, **streams, **HEEDING_CTRL_C)
        os.close(theirs)
        self._data, self._place = b"", 0

    @property
    def shown(self):
        return self._data.decode(errors="replace").replace("\r\n", "\n")

    def until(self, text):
        """Wait for the text, and give what was printed since the last wait."""
        while (found := self._data.find(text.encode(), self._place)) < 0:
            assert self._read(), f"it ended before {text!r}:\n{self.shown}"
        start, self._place = self._place, found + len(text.encode())
        return self._data[start : self._place].decode()

    def reply(self, question, line):
        printed = self.until(question)
        os.write(self._ours, f"{line}\n".encode())
        return printed

    def ctrl_c(self):
        self.process.send_signal(signal.SIGINT)

    def end(self):
        """Its exit status."""
        while self._read():
            pass
        assert "Traceback" not in self.shown, self.shown
        return self.process.wait()

    def _read(self):
        with contextlib.suppress(OSError):
            self._data += (piece := os.read(self._ours, 65536))
            return piece
        return b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)
