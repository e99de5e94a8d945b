"""The form job as one `batch`, beside agent-browser, which this installs under .cache."""

import contextlib
import os
import platform
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from seedb.protocol.caller import Caller
from seedb_daemon.browsers.executable import find_chrome
from tests.bench._form import FORM, job
from tests.bench._timing import medians, report
from tests.site.cli import scratch_seedb
from tests.site.server import OFFLINE_FLAGS, Site

PEERS = Path(__file__).resolve().parents[2] / ".cache" / "peers"


@contextlib.contextmanager
def agent_browser():
    """Its native program, with no Node in front, in a home of its own."""
    chip = "arm64" if platform.machine() in ("aarch64", "arm64") else "x64"
    program = PEERS / f"node_modules/agent-browser/bin/agent-browser-{sys.platform}-{chip}"
    if not program.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", PEERS, "agent-browser@0.41.2"], check=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        chrome = Path(home, "chrome")
        command = [find_chrome(Caller.here()), *OFFLINE_FLAGS, *["--no-sandbox"] * (os.geteuid() == 0)]
        chrome.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        chrome.chmod(0o755)
        env = {**os.environ, "HOME": home, "AGENT_BROWSER_EXECUTABLE_PATH": str(chrome)}

        def run(*words):
            return subprocess.run(
                [program, *words], env=env, capture_output=True, text=True, check=True
            ).stdout

        try:
            yield run
        finally:
            run("close")


def main():
    with Site() as site, scratch_seedb() as cli, agent_browser() as peer:
        url = site.page(FORM)
        lines = ["snapshot", "fill '#version' 2.4.0", "click '#save'", "eval saved.textContent"]

        def ours():
            assert cli("batch", stdin="\n".join([f"goto {url}", *lines])).rstrip().endswith("Saved 2.4.0")

        def theirs():
            assert "Saved 2.4.0" in peer("batch", f"open {url}", *lines)

        cli("open", url)
        peer("open", url)
        times = medians(
            {
                "seedb, one batch": ours,
                "agent-browser, five commands": lambda: job(peer, url, goto="open"),
                "seedb, five commands": lambda: job(cli, url),
                "agent-browser, one batch": theirs,
            }
        )
    for name, milliseconds in times.items():
        report(name, milliseconds)
    batch = times["seedb, one batch"]
    report(
        "one batch / its five commands", batch / times["agent-browser, five commands"], "times", "at most 1"
    )
    report("one batch / its batch", batch / times["agent-browser, one batch"], "times")


if __name__ == "__main__":
    main()
