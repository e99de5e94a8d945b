"""Steps as calls of the SDK, and `--as script`."""

from typing import Any

from seedb.common.errors import Code, Error
from seedb_daemon.tracing import steps
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.export.python import (
    Expression,
    bracketed,
    call,
    docstring,
    indented,
    joined,
    literal,
)

# The fields that a `Tab` method takes by position.
_POSITIONAL = {
    "goto": ["url"],
    "fill": ["target", "value"],
    "type": ["text"],
    "paste": ["text"],
    "highlight": ["text"],
    "press": ["key", "*then"],
    "select": ["target", "*options"],
    "upload": ["target", "*files"],
    "drag": ["source", "to"],
    "scroll": ["to"],
    "eval": ["js"],
    "mouse wheel": ["x", "y", "*deltas"],
    "mouse drag": ["x", "y", "to_x", "to_y"],
    "wait": [],
}
_OWN_NAMES = {"seedb", "os", "tab", "main", "changes", *(f"tab_{number}" for number in range(200))}


def step_call(action: dict[str, Any], names: dict[str, str], tab: str = "tab") -> str:
    """`names` has the Python name of each variable."""

    def filled(text: str) -> Expression:
        pairs = steps.pieces(text)
        return joined(*(part for plain, name in pairs for part in (plain, name and Expression(names[name]))))

    fields = {
        k: steps.map_texts(v, filled) for k, v in action.items() if k not in ("command", "tab", "after_ms")
    }
    args: list[Any] = []
    for name in _POSITIONAL.get(action["command"], ["target", "key", "x", "y"]):
        if name.lstrip("*") in fields:
            args += fields.pop(name[1:]) if name[0] == "*" else [fields.pop(name)]
    return "await " + call(f"{tab}.{action['command'].replace(' ', '_')}", *args, **fields)


def script(trace: Trace) -> str:
    plan = steps.plan(steps.essential(trace), _OWN_NAMES)
    if not plan.steps:
        hint = "record it again: seedb trace start NAME --force"
        raise Error(Code.EMPTY, "the trace has no step that worked", hint)
    names = {name: name for name in plan.variables}
    needed = [name for name, value in plan.variables.items() if value is None]
    body = []
    for name in needed:
        variable = f"SEEDB_VAR_{name.upper()}"
        refusal = call(
            "seedb.Error", "USAGE", f"the script needs {name}", f"give it as an argument, or set {variable}"
        )
        body += [
            f'{name} = {name} or os.environ.get("{variable}")',
            f"if not {name}:",
            *indented([f"raise {refusal}"]),
        ]
    opened = set()
    for action in plan.steps:
        number = action.get("tab", 1)
        tab = "tab" if number == 1 else f"tab_{number}"
        if number not in opened:
            opened.add(number)
            if action["command"] == "goto":
                body.append(f"{tab} = await seedb.open()")
            elif number > 1:
                body[-1] = f"changes = {body[-1]}"
                body.append(f"{tab} = await seedb.tab(changes.new_tabs[-1].tab)")
            else:
                body.append("tab = await seedb.tab()")
        body.append(step_call(action, names, tab))
    parameters = [
        f"{name}={literal(None if value is None else steps.expand(str(value), str))}"
        for name, value in plan.variables.items()
    ]
    usage = " ".join(["seedb run -f FILE", *(f"[{name.upper()}]" for name in names)])
    lines = [docstring(f"The steps of the trace {trace.start.name}.", trace.start.goal, usage), ""]
    lines += [*["import os", ""] * bool(needed), "import seedb", "", ""]
    lines += [bracketed("async def main(", parameters, "):"), *indented([*body, f"return {tab}.url"])]
    return "\n".join([*lines, "", "", "await main(*seedb.args)", ""])
