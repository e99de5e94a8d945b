"""Gives one job to `seedb chat`, in a new home with a browser that reaches only loopback."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.eval.jobs import JOBS
from tests.site.cli import scratch_seedb

_COST = re.compile(r"^([\d,]+) steps?, (?:([\d,]+) tokens in, ([\d,]+) out|no tokens counted)$", re.MULTILINE)


@dataclass
class Score:
    done: bool
    steps: int
    tokens_in: int
    tokens_out: int
    # The code of the error that ended the chat.
    error: str
    log: str


def run_job(name, flags=(), **variables):
    with (
        tempfile.TemporaryDirectory() as folder,
        scratch_seedb(**variables) as cli,
        JOBS[name](cli, Path(folder)) as task,
    ):
        said = cli("chat", task.prompt, "--approve", "auto", *task.flags, *flags, exits=None, limit=3600)
        cost = _COST.findall(said.err) or [("", "", "")]
        counts = (int(number.replace(",", "") or 0) for number in cost[-1])
        error = re.findall(r"^✗ \[(\w+)\]", said.err, re.MULTILINE)[-1:] if said.status else []
        return Score(not said.status and task.is_done(said), *counts, "".join(error), said.err + said)
