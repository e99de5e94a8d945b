"""The step file: a trace's steps with what was typed as variables, and those filled in again."""

import json
import keyword
import re
from collections.abc import Callable, Collection, Container
from typing import Any
from urllib.parse import quote

from seedb.common import files
from seedb.web.redact import STAND_IN
from seedb_daemon.tracing.events import TYPED_FIELDS, Trace, TraceStep

# Four braces are two literal ones.
_VARIABLE = re.compile(r"\{\{\{\{|\{\{\s*(\w[\w-]*)\s*\}\}")
_EDITS = ("fill", "select", "check", "uncheck", "focus")
LOCATOR_FIELDS = ("target", "into", "source", "to", "within", "gone")


class StepFile(files.Stored, kw_only=True, forbid_unknown_fields=True):
    # A variable whose default is None has to be given.
    variables: dict[str, str | int | float | bool | None] = {}
    # Each has `command`, that command's fields, and perhaps `tab` (from 1) and `after_ms`.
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
    return kept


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

    def variable(field: str, value: str, *, given: bool) -> str:
        key = ("" if STAND_IN.fullmatch(value) else field, value)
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
            name = variable(step.field or "password" * step.secret, typed, given=given)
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
        elif name not in ("tab", "after_ms"):
            flag = (
                "" if name in (*TYPED_FIELDS.values(), "js") and action["command"] != "wait" else f"--{name}"
            )
            words += [flag, "" if value is True else json.dumps(value, ensure_ascii=False)]
    return " ".join(" ".join(words).split())
