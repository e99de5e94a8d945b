"""`--keep`: records a conversation's steps as a trace, which `replay` runs with no model."""

import json
import shlex
from pathlib import Path

from seedb.client import calls
from seedb.common.errors import Error
from seedb.common.quoting import cut, one_line
from seedb.protocol.caller import Caller
from seedb.protocol.traces import TraceRemove, TraceStart, TraceStop

_GOAL_CHARACTERS = 1000
_SHOWN_CHARACTERS = 40


async def start(name: str, goal: str, caller: Caller) -> None:
    try:
        await calls.call(TraceStart(name=name, goal=cut(goal, _GOAL_CHARACTERS)), caller)
    except Error as error:
        if "--force" in error.hint:
            error.hint = f"choose another name, or delete it: seedb trace rm {name}"
        raise


async def finish(name: str, caller: Caller, *, job_ended: bool) -> str:
    """End the trace, and say how to use it. Half a job is not kept, since a replay would do half of it."""
    report = await calls.call(TraceStop(name=name), caller)
    plan = json.loads(Path(report.steps).read_bytes())
    if not job_ended or not plan["steps"]:
        await calls.call(TraceRemove(name=name), caller)
        return f"{name} was not kept, since the job {'has no steps' if job_ended else 'did not finish'}"
    lines = [f"kept {counted(len(plan['steps']), 'step')} in {report.steps}"]
    words = ["seedb", "replay", name]
    for variable, value in plan["variables"].items():
        shown = json.dumps(value) if isinstance(value, bool) else str(value or "")
        fits = value is not None and len(shown) <= _SHOWN_CHARACTERS
        words += ["--var", f"{variable}={one_line(shown) if fits else '…'}"]
    lines.append(f"  again, with no model: {shlex.join(words)}")
    if plan["variables"]:
        lines.append(f"  for each row of a sheet with those columns: seedb replay {name} --rows FILE")
    return "\n".join(lines)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
