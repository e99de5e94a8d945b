"""Checks a step file and its variables, and makes every request before the first one runs."""

import difflib
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.protocol.actions import Action, Fill, Wait, secret_pair
from seedb.protocol.base import Request
from seedb.protocol.caller import Caller
from seedb.protocol.catalog import commands
from seedb.protocol.snapshot import Eval
from seedb.protocol.vault import StoredSecret
from seedb.web.redact import MASK
from seedb.web.urls import to_url
from seedb_daemon.interact.actions import keys
from seedb_daemon.tabs.model import locators
from seedb_daemon.tracing import steps
from seedb_daemon.tracing.fields import as_text
from seedb_daemon.tracing.steps import LOCATOR_FIELDS, StepFile
from seedb_daemon.tracing.success import Success, submits


class _Common(Struct):
    command: str
    tab: Annotated[int, Meta(ge=1, le=limits.TABS)] = 1
    after_ms: Annotated[float, Meta(ge=0, le=86_400_000)] = 0
    success: Success | None = None


class Prepared(Struct):
    number: int
    # As it stands in the file, with its variables not filled in.
    text: str
    request: Request[Any]
    tab: int
    pause: float
    success: Success | None
    # It may be the step that makes the site store something.
    commits: bool


def load(path: Path) -> StepFile:
    if path.stat().st_size > limits.STEP_FILE_BYTES:
        raise Error(Code.TOO_LARGE, f"{path} is over {limits.STEP_FILE_BYTES >> 20} MiB", "split it")
    found = files.load(path, StepFile, Code.BAD_VALUE)
    assert found
    return found


class Variables:
    """Names are in any case, and a dash is an underscore."""

    def __init__(
        self, file: StepFile, pairs: list[str], env: dict[str, str], row: dict[str, str] | None = None
    ) -> None:
        self._defaults = {_key(name): value for name, value in file.variables.items()}
        self._env = env
        self.row = row
        texts = as_text([file.steps, list(file.variables.values())])
        self.names = list(dict.fromkeys(_key(name) for _, name in steps.pieces(texts) if name))
        self._given = {}
        for pair in pairs:
            name, equals, value = pair.partition("=")
            if not equals or not name.strip():
                raise Error(Code.USAGE, "--var takes a name and a value", "write --var NAME=VALUE")
            self._given[_key(name)] = value
        self._used: set[str] = set()
        self._missing: dict[str, None] = {}
        # The values of those that have no default, such as passwords.
        self._private: set[str] = set()

    def is_option(self, name: str) -> bool:
        return name in self._given

    def is_tick(self, name: str) -> bool:
        return isinstance(self._defaults.get(name), bool)

    def is_private(self, name: str) -> bool:
        """True if the file holds no value for it on purpose, as for a password that was recorded."""
        return name in self._defaults and self._defaults[name] is None

    def given(self) -> dict[str, str]:
        """The values that --var and the environment set."""
        return {name: value for name in self.names if (value := self._set(name)) is not None}

    def recorded(self) -> list[str]:
        """The variables that have their default, unless a row sets them."""
        return [
            name for name in self.names if self._defaults.get(name) is not None and self._set(name) is None
        ]

    def all_given(self) -> bool:
        """True if only ticks are left for rows to set."""
        left = [name for name in self.names if self._set(name) is None]
        return all(map(self.is_tick, left)) and (bool(self._given) or not left)

    def hidden(self, text: str) -> str:
        """The text without the values of variables that have no default."""
        for value in self._private:
            text = text.replace(value, MASK) if len(value) > 3 else text
        return text

    def _set(self, key: str) -> str | None:
        if self.row and key in self.row:
            return self.row[key]
        return self._given.get(key, self._env.get(f"SEEDB_VAR_{key.upper()}"))

    def value(self, name: str, within: tuple[str, ...] = ()) -> str:
        key = _key(name)
        self._used.add(key)
        given, default = self._set(key), self._defaults.get(key)
        if given is not None:
            self._private |= {given} if given and default is None else set()
            return given
        if default is None or key in within or len(within) > 2:
            self._missing[key] = None
            return "x"
        return steps.expand(as_text(default), lambda inner: self.value(inner, (*within, key)))

    def check(self) -> None:
        if self._missing:
            flags = " ".join(f"--var {name}=…" for name in self._missing)
            hint = f"give {flags}, or set SEEDB_VAR_{next(iter(self._missing)).upper()}"
            raise Error(Code.USAGE, f"the steps need {', '.join(self._missing)}; none was run", hint)
        # With a slip in a name, the recorded value would be sent in place of the one that was meant.
        if unused := sorted(self._given.keys() - self._used):
            hint = f"the variables are {', '.join(sorted(self._used))}" if self._used else "leave out --var"
            raise Error(Code.USAGE, f"no step uses the variable {unused[0]!r}; none was run", hint)


def _key(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def with_secrets(file: StepFile, words: list[str]) -> StepFile:
    """The file with each `--secret VAR=NAME` turned into `fill --secret`, which checks the field's site."""
    changed = [dict(step) for step in file.steps]
    for variable, name in (secret_pair(word, "VAR") for word in words):
        fills = [step for step in changed if _is_filled_with(step, variable)]
        for step in fills:
            del step["value"]
            step["secret"] = steps.escaped(name)
        elsewhere = any(_key(used) == _key(variable) for _, used in steps.pieces(as_text(changed)))
        if elsewhere or not fills:
            cause = "is used outside a `fill`, or beside other text" if elsewhere else "is filled by no step"
            hint = "a secret can only be the whole value of a `fill` step"
            raise Error(Code.USAGE, f"the variable {variable!r} {cause}; no step was run", hint)
    return msgspec.structs.replace(file, steps=changed)


def _is_filled_with(step: dict[str, Any], variable: str) -> bool:
    pieces = [(literal, _key(name)) for literal, name in steps.pieces(as_text(step.get("value")))]
    return step.get("command") == "fill" and pieces == [("", _key(variable)), ("", "")]


def prepare(file: StepFile, variables: Variables, caller: Caller) -> list[Prepared]:
    if not file.steps:
        raise Error(Code.BAD_VALUE, "there are no steps to run", "record some: seedb trace start NAME")
    if len(file.steps) > limits.STEPS:
        raise Error(Code.TOO_LARGE, f"there are over {limits.STEPS} steps", "split the file")

    def fill_in(name: str, value: Any) -> Any:
        return steps.map_texts(value, lambda text: steps.expand(text, variables.value, name))

    filled = [{name: fill_in(name, value) for name, value in step.items()} for step in file.steps]
    variables.check()
    prepared = []
    for_row, has_signs = variables.row is not None, any(step.get("success") for step in file.steps)
    for number, (step, fields) in enumerate(zip(file.steps, filled, strict=True), 1):
        try:
            common = msgspec.convert(fields, _Common, strict=False)
            # An empty cell chooses nothing and uploads nothing.
            if for_row and [""] in (fields.get("options"), fields.get("files")) and not common.success:
                continue
            request = _request(common.command, fields, caller)
        except (msgspec.ValidationError, Error) as fault:
            cause, hint = (fault.message, fault.hint) if isinstance(fault, Error) else (fault, "")
            hint = hint or f"see its fields: seedb help {step.get('command', 'replay')}"
            raise Error(Code.BAD_VALUE, f"step {number}: {cause}; none was run", hint) from None
        sign = common.success
        commits = bool(sign) if has_signs else submits(fields)
        # A single run prints what each step did, so only a write needs to be judged.
        sign = sign if for_row or (sign and not sign.request.startswith("GET ")) else None
        text = cut(steps.describe(step), 200)
        prepared.append(Prepared(number, text, request, common.tab, common.after_ms / 1000, sign, commits))
    return prepared


def _request(command: str, step: dict[str, Any], caller: Caller) -> Request[Any]:
    known = {name: kind for name, kind in commands().items() if issubclass(kind, Action | Wait | Eval)}
    if not (kind := known.get(" ".join(command.lower().split()))):
        close = difflib.get_close_matches(command, known, 1)
        hint = f"did you mean {close[0]}?" if close else f"the commands are {', '.join(known)}"
        raise Error(Code.BAD_VALUE, f"{cut(command, 40)!r} is not a command for a step", hint)
    fields = {name: value for name, value in step.items() if name not in _Common.__struct_fields__}
    if kind is Fill and fields.keys() >= {"target", "value"}:
        fields["fields"] = [[fields.pop("target"), as_text(fields.pop("value"))]]
    elif kind is Fill and fields.keys() >= {"target", "secret"}:
        StoredSecret.named(caller.places, as_text(fields["secret"]))
        fields["secret"] = [f"{fields.pop('target')}={fields['secret']}"]
    elif kind is Fill and not fields.keys() & {"fields", "words"}:
        raise Error(Code.BAD_VALUE, "fill needs a `target`, and a `value` or a `secret`", "add them")
    request = msgspec.convert(fields, kind, strict=False)
    targets = [getattr(request, name, None) for name in LOCATOR_FIELDS]
    if isinstance(request, Fill):
        targets += request.targets()
    for target in filter(None, targets):
        locators.parse(target)
    if "key" in fields:
        keys.sequence([fields["key"], *getattr(request, "then", [])])
    if kind.command == "goto":
        to_url(fields["url"], caller.cwd)
    for name in fields.get("files", []):
        if not (name and caller.path(name).exists()):
            raise Error(Code.BAD_VALUE, f"there is no file {caller.path(name)}", "check the path")
    return request
