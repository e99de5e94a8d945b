"""The step file: a trace's steps with what was typed as variables, and those filled in again."""

import json
import keyword
import re
from collections.abc import Callable, Collection, Container
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from seedb.common import files
from seedb.web.redact import STAND_IN
from seedb_daemon.tracing import success
from seedb_daemon.tracing.events import TYPED_FIELDS, Trace, TraceStep

# Four braces are two literal ones.
_VARIABLE = re.compile(r"\{\{\{\{|\{\{\s*(\w[\w-]*)\s*\}\}")
_EDITS = ("fill", "select", "check", "uncheck", "focus")
LOCATOR_FIELDS = ("target", "into", "source", "to", "within", "gone")


class StepFile(files.Stored, kw_only=True, forbid_unknown_fields=True):
    # Version 2 added `success`.
    format: int = 2
    # A variable whose default is None has to be given, and one whose default is a bool is a tick.
    variables: dict[str, str | int | float | bool | None] = {}
    # Each has `command`, that command's fields, and perhaps `tab` (from 1), `after_ms` and `success`.
    steps: list[dict[str, Any]]


def identifier(words: str, taken: Container[str], default: str = "value") -> str:
    """A name for a variable or a parameter that is not taken."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", words).lower()
    name = "_".join(re.findall(r"[a-z0-9]+", spaced)[:4])[:40] or default
    if name[0].isdigit() or keyword.iskeyword(name):
        name = f"{name}_{default}" if name[0].isalpha() else f"{default}_{name}"
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free


def essential(trace: Trace) -> list[TraceStep]:
    """The steps that worked, without those that a later one makes pointless."""
    kept: list[TraceStep] = []
    for step in trace.steps:
        if step.error:
            continue
        target = step.action.get("target")
        if step.command == "goto" and kept and kept[-1].by == "start" and kept[-1].tab == step.tab:
            kept.pop()
        if step.by == "person" and step.action.get("double"):
            single = {"command": "click", "target": target}
            kept[-2:] = [one for one in kept[-2:] if one.action != single]
        if step.by == "person" and step.command == "fill":
            # Going back to mend a field must not leave two variables for it.
            index = len(kept)
            while index and kept[index - 1].by == "person" and kept[index - 1].tab == step.tab:
                index -= 1
                earlier = kept[index]
                if earlier.action.get("target") == target and earlier.command in ("fill", "click", "focus"):
                    del kept[index]
                elif earlier.command not in _EDITS:
                    break
        kept.append(step)
    # The tab that happened to be current is no part of a visit that went on in another.
    used = {step.tab for step in kept if step.by != "start"}
    return [step for step in kept if step.tab in used or not used]


def escaped(text: str) -> str:
    return text.replace("{{", "{{{{")


def map_texts(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, list | tuple):
        return [map_texts(item, change) for item in value]
    if isinstance(value, dict):
        return {key: map_texts(item, change) for key, item in value.items()}
    return change(value) if isinstance(value, str) else value


def plan(steps: list[TraceStep], reserved: Collection[str] = ()) -> StepFile:
    made = StepFile(steps=[])
    names: dict[tuple[str, str], str] = {}
    tabs: dict[str, int] = {}

    def variable(field: str, value: str, *, given: bool, box: str = "") -> str:
        # Several checkboxes often share a name, and still need a variable each.
        key = ("" if STAND_IN.fullmatch(value) else field + box, value)
        if key not in names:
            names[key] = identifier(field, {*made.variables, *reserved})
            made.variables[names[key]] = None if given else escaped(value)
        return f"{{{{{names[key]}}}}}"

    def template(text: str) -> str:
        return STAND_IN.sub(lambda found: variable("secret", found[0], given=True), escaped(text))

    before = None
    for step in steps:
        action, typed, place = dict(step.action), step.typed, TYPED_FIELDS.get(step.command, "")
        if typed is not None:
            # A page never learns the folder of a file that a person chose.
            given = step.secret or bool(STAND_IN.search(typed)) or (step.by, place) == ("person", "files")
            box = str(action.get("target")) if step.control == "checkbox" else ""
            name = variable(step.field or "password" * step.secret, typed, given=given, box=box)
            many = isinstance(action.pop(place), list)
            action = {**map_texts(action, template), place: [name] if many else name}
        else:
            action = map_texts(action, template)
        if tabs.setdefault(step.tab, len(tabs) + 1) > 1:
            action["tab"] = tabs[step.tab]
        if before and before.by != "start":
            action["after_ms"] = max(0, round((step.time - before.time) * 1000))
        made.steps.append(action)
        before = step
    return made


def step_file(trace: Trace) -> StepFile:
    """The plan for `replay`, in which ticks and radio buttons are variables, with the signs of success."""
    recorded = essential(trace)
    taken = list(map(_with_value, recorded))
    made = plan(taken)
    for step, action in zip(recorded, made.steps, strict=True):
        if step.control == "checkbox" and (name := pieces(str(action.get("value")))[0][1]):
            ticked = str(made.variables[name]).strip().lower()
            made.variables[name] = ticked in ("true", "on", "yes", "1", "checked")
    texts = {name: value for name, value in made.variables.items() if isinstance(value, str)}
    signs = success.learn(trace, taken, texts)
    for step, action in zip(taken, made.steps, strict=True):
        if step.number in signs:
            action["success"] = msgspec.to_builtins(signs[step.number])
    return made


def _with_value(step: TraceStep) -> TraceStep:
    """A step on a checkbox or a radio button, rewritten as one that takes a value."""
    rest = {name: value for name, value in step.action.items() if name != "value"}
    if step.control == "checkbox" and step.command in ("check", "uncheck"):
        return replace(step, action=rest | {"command": "fill", "value": str(step.command == "check").lower()})
    if step.control == "radio" and step.choice and step.command != "uncheck" and "submit" not in rest:
        return replace(step, action=rest | {"command": "select", "options": [step.choice]})
    return step


def encode(file: StepFile) -> bytes:
    """One step a line, which is how people edit it."""
    steps = ",\n".join(f"    {json.dumps(step, ensure_ascii=False)}" for step in file.steps)
    head = json.dumps({"format": file.format, "variables": file.variables}, indent=2, ensure_ascii=False)
    return f'{head[:-2]},\n  "steps": [\n{steps}\n  ]\n}}\n'.encode()


def pieces(text: str) -> list[tuple[str, str]]:
    """The text as (literal, variable) pairs; the last has no variable."""
    found, literal, end = [], "", 0
    for match in _VARIABLE.finditer(text):
        literal, end = literal + text[end : match.start()], match.end()
        if match[1]:
            found.append((literal, match[1]))
            literal = ""
        else:
            literal += "{{"
    return [*found, (literal + text[end:], "")]


def expand(text: str, value_of: Callable[[str], str], field: str = "") -> str:
    """Fill in variables, so that each value stays text in an address, a locator or a script."""
    done = ""
    for literal, name in pieces(text):
        done += literal
        value = value_of(name) if name else ""
        if field == "js":
            value = re.sub(r"[^A-Za-z0-9.-]", lambda found: f"\\u{{{ord(found[0]):x}}}", value)
        elif field == "url" and re.search(r"://[^/]*/|\?", done):
            value = quote(value, safe="" if "?" in done else "/")
        elif field in LOCATOR_FIELDS and done.startswith(("getBy", "locator(")):
            value = re.sub(r"""[\\'"]""", r"\\\g<0>", value)
        done += value
    return done


def describe(action: dict[str, Any]) -> str:
    """A step in a line, much as it would be typed."""
    words = []
    for name, value in action.items():
        if name in ("command", "url", "key", "to", *LOCATOR_FIELDS[:1], "source"):
            words.append(str(value))
        elif name == "then":
            words += map(str, value)
        elif name not in ("tab", "after_ms", "success"):
            flag = (
                "" if name in (*TYPED_FIELDS.values(), "js") and action["command"] != "wait" else f"--{name}"
            )
            words += [flag, "" if value is True else json.dumps(value, ensure_ascii=False)]
    return " ".join(" ".join(words).split())
