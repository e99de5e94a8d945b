"""The real `seedb` command, in a home of its own."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from tests.site.server import OFFLINE_FLAGS

SEEDB = os.environ.get("SEEDB_BIN") or str(Path(sys.executable).with_name("seedb"))
SHARED = Path(__file__).resolve().parents[3] / "shared"
# For `Cli.start`. A shell starts background jobs, such as these tests may be, with Ctrl-C ignored.
HEEDING_CTRL_C = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}


class Said(str):
    """A command's stdout, with its `err`, exit `status` and error `code`."""

    err = ""
    status = 0

    @property
    def code(self):
        found = re.search(r'✗ \[(\w+)\]|"code":"(\w+)"', self.err)
        return found and (found[1] or found[2])


@dataclass
class Cli:
    home: Path
    env: dict
    cwd: Path
    program: str = SEEDB

    def __call__(self, *words, exits=0, stdin="", limit=90):
        """Run a command, and assert its exit status unless `exits` is None."""
        data = stdin.encode() if isinstance(stdin, str) else stdin
        command = [self.program, *map(str, words)]
        done = subprocess.run(
            command, input=data, capture_output=True, env=self.env, cwd=self.cwd, timeout=limit
        )
        said = Said(done.stdout.decode())
        said.err, said.status = done.stderr.decode(), done.returncode
        assert exits in (None, said.status), (
            f"{shlex.join(command[1:])[:200]}: exit {said.status}\n{said}{said.err}"
        )
        assert "Traceback" not in said.err or "--debug" in words, said.err
        return said

    def fails(self, code, *words, **how):
        """Run a command, assert its error code, and give its stderr."""
        said = self(*words, exits=None, **how)
        assert said.status and said.code == code, f"wanted {code}, got exit {said.status}\n{said}{said.err}"
        return said.err

    def json(self, *words, **how):
        return json.loads(self("-o", "json", *words, **how))

    def records(self, *words, **how):
        return [json.loads(line) for line in self("-o", "jsonl", *words, **how).splitlines()]

    def js(self, code):
        """Ask the page."""
        return self.json("eval", code)

    def ref(self, role, name, within=""):
        """The ref of the one element of this role and name, on a line that has `within` on or above it."""
        found = self.json("find", name, "--role", role, "--limit", "0")["matches"]
        exact = f'{role} "{name}"'
        refs = [one["ref"] for one in found if exact in one["line"] and within in one["line"] + one["where"]]
        assert len(refs) == 1, found
        return refs[0]

    def start(self, *words, **how):
        """Start a command without waiting for it."""
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL, **how}
        return subprocess.Popen(
            [self.program, *map(str, words)], env=self.env, cwd=self.cwd, encoding="utf-8", **how
        )

    def having(self, cwd=None, **variables):
        return replace(self, env={**self.env, **variables}, cwd=cwd or self.cwd)


@contextlib.contextmanager
def scratch_seedb(**variables):
    """A `Cli` whose daemon is stopped, and whose home is removed, afterwards."""
    with tempfile.TemporaryDirectory(prefix="seedb-", ignore_cleanup_errors=True) as home:
        env = {name: value for name, value in os.environ.items() if not name.startswith("SEEDB_")}
        env.update({name: os.environ[name] for name in ["SEEDB_CHROME"] if name in os.environ})
        env.update(SEEDB_HOME=home, SEEDB_CHROME_ARGS=shlex.join(OFFLINE_FLAGS), SEEDB_AGENT="default")
        # Tests leave the keychain of whoever runs them alone.
        env.update(PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
        cli = Cli(Path(home), {**env, **variables}, Path(home))
        try:
            # Under Wine no Chrome can be launched, so `./dev wine` starts one outside it.
            if port := os.environ.get("TEST_CHROME_PORT"):
                cli("browser", "connect", port)
                cli.env["SEEDB_BROWSER"] = "remote"
            yield cli
        finally:
            cli("daemon", "stop", exits=None)
