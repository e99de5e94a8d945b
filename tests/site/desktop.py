"""A virtual screen for headed browsers, with a keyboard and mouse that belong to no program."""

import contextlib
import os
import shutil
import subprocess
import time


def eventually(look, seconds=60):
    """Ask until the answer is true, and give it. For what another process does in its own time."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"still {found!r} after {seconds} s"
        time.sleep(0.05)
    return found


class Screen:
    def __init__(self, display):
        self.env = {"DISPLAY": display}

    def xdotool(self, *words):
        """Real input, such as `xdotool("mousemove", 90, 200, "click", 1)` or `xdotool("type", "hi")`."""
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env={**os.environ, **self.env}, text=True, timeout=60)


def can_have_screen():
    return bool(shutil.which("Xvfb") and shutil.which("xdotool"))


@contextlib.contextmanager
def virtual_screen():
    """It has no window manager, so keys go to the window under the pointer."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Screen(f":{int(server.stdout.readline())}")
        finally:
            server.terminate()
