"""A site module as its source describes it."""

import difflib
import shlex
from typing import Any, Literal

import msgspec
from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb.protocol.base import Result

Evidence = Literal["none", "sample", "recorded", "live"]
EVIDENCE: dict[Evidence, str] = {
    "live": "checked live",
    "recorded": "run on real responses",
    "sample": "run on samples only",
    "none": "untested",
}


class Parameter(Struct, kw_only=True, omit_defaults=True):
    name: str
    # str, int, float, bool, path or dict.
    type: str = "str"
    option: bool = False
    required: bool = False
    default: Any = None
    choices: list[Any] = []
    many: bool = False
    # Declared as *name.
    spread: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.strip("_").replace("_", "-")

    @property
    def label(self) -> str:
        return self.flag if self.option else self.name.strip("_").upper()

    @property
    def usage(self) -> str:
        """A default is shown as the value, or as the first choice."""
        choices = "|".join(map(str, sorted(self.choices, key=lambda choice: choice != self.default)))
        stated = shlex.quote(str(self.default)) if self.default not in (None, "") and not self.many else ""
        if not self.option:
            word = choices or self.label + (stated and f"={stated}")
        elif self.type == "bool":
            word = f"--no-{self.flag[2:]}" if self.default else self.flag
        else:
            word = f"{self.flag} {choices or stated or ('N' if self.type in ('int', 'float') else 'TEXT')}"
        word += "…" * self.many
        return word if self.required else f"[{word}]"


class Example(Struct):
    # As the docstring has it, and as it is typed after `seedb call SITE`.
    call: str
    words: str = ""


class Function(Struct, kw_only=True):
    name: str
    help: str = ""
    parameters: list[Parameter] = []
    examples: list[Example] = []
    login: Literal["required", "optional"] | None = None
    login_note: str = ""
    writes: bool = False
    skip: str | None = None
    evidence: Evidence = "none"
    # It is the module's `read(tab)`.
    reads_pages: bool = False
    problem: str | None = None

    @property
    def usage(self) -> str:
        return " ".join([self.name, *(parameter.usage for parameter in self.parameters)])

    @property
    def default_limit(self) -> int | None:
        found = (one.default for one in self.parameters if one.name == "limit" and type(one.default) is int)
        return next(found, None)

    def describe(self, site: str) -> str:
        marks = [
            "writes" * self.writes,
            f"login {self.login}: {self.login_note}".removesuffix(": ") if self.login else "",
            EVIDENCE[self.evidence],
        ]
        lines = [*self.help.splitlines(), f"({'; '.join(filter(None, marks))})"]
        lines += [f"$ seedb call {site} {example.words}" for example in self.examples]
        lines += [f"✗ {self.problem}"] if self.problem else []
        return "\n".join([self.usage, *(f"    {line}" for line in lines if line)])


class Module(Result):
    site: str
    source: Literal["project", "user", "built-in"]
    path: str
    notes: str = ""
    pace: float = 0
    functions: list[Function] = []
    trusted: bool = True
    problem: str | None = None
    # The `_name.py` files that it may import. Only a module that is about to run has them.
    helpers: dict[str, str] = {}
    # Among other modules, its text is one line.
    among_others: bool = False

    @property
    def for_software(self) -> bool:
        """True if it is named for software that many sites run, and its functions are told the `--site`."""
        told = [any(one.name == "site" for one in function.parameters) for function in self.functions]
        return "." not in self.site and bool(told) and all(told)

    def function(self, name: str) -> Function:
        known = {function.name: function for function in self.functions}
        found = known.get(name.replace("-", "_"))
        if found is None:
            close = difflib.get_close_matches(name, known, 1)
            hint = f"did you mean {close[0]}? " if close else ""
            hint += f"it has {', '.join(known) or 'none'}; see: seedb lib list {self.site}"
            raise Error(Code.USAGE, f"{self.site} has no function {name!r}", hint)
        if found.problem:
            raise Error(Code.SCRIPT_ERROR, f"{self.path}: {found.problem}", "mend the signature")
        return found

    def plain(self) -> Any:
        private = ("helpers", "among_others")
        return {key: value for key, value in msgspec.to_builtins(self).items() if key not in private}

    def render(self) -> str:
        if self.among_others:
            return self._one_line()
        heading = self.site if self.source == "built-in" else f"{self.site} ({self.path})"
        parts = [f"{heading}\n{self.notes}".strip(), *filter(None, [self._trouble])]
        return "\n\n".join(parts + [function.describe(self.site) for function in self.functions])

    @property
    def _trouble(self) -> str:
        if not self.trusted:
            return "✗ not trusted: read it, then run `seedb lib trust`"
        return f"✗ {self.path}: {self.problem}" if self.problem else ""

    def _one_line(self) -> str:
        def name(function: Function) -> str:
            marks = ["login" * (function.login == "required"), "writes" * function.writes]
            marks += ["broken" * bool(function.problem)]
            return function.name + "".join(f"[{mark}]" for mark in marks if mark)

        levels = {level: [name(f) for f in self.functions if f.evidence == level] for level in EVIDENCE}
        groups = [
            f"{' '.join(names)} ({level.replace('none', 'untested')})"
            for level, names in levels.items()
            if names
        ]
        return f"{self.site}: {'; '.join(filter(None, [*groups, self._trouble])) or 'no functions'}"
