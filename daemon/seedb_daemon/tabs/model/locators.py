"""Parses a TARGET. Pure: js/query.js does the matching."""

import re
from typing import Any

from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error

_REF = re.compile(r"@?e(\d{1,12})|\[?ref=e(\d{1,12})\]?")
_CALL_START = re.compile(r"(page\.)?(getBy\w*|locator)\s*\(")
_TOKEN = re.compile(
    r"""\s*(?:(?P<string>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`)"""
    r"|(?P<regex>/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\[])+/[a-z]*)"
    r"|(?P<number>-?\d{1,9})|(?P<word>[A-Za-z_]+)|(?P<sign>[(){},:.]))",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|u\{([\da-fA-F]{1,6})\}|x([\da-fA-F]{2})|(.))", re.ASCII)
_CONTROLS = dict(zip("ntrbfv", "\n\t\r\b\f\v", strict=True))
_ATTRIBUTES = {
    "getByPlaceholder": "placeholder",
    "getByTestId": "data-testid",
    "getByAltText": "alt",
    "getByTitle": "title",
}
_STATES = ("checked", "disabled", "expanded", "pressed", "selected")
_EXAMPLE = "write it like getByRole('button', { name: 'Save', exact: true }).first()"


class Pattern(Struct):
    text: str
    exact: bool = False
    # Set, if only to "", for a regex.
    flags: str | None = None


class LocatorStep(Struct):
    by: str
    value: str = ""
    pattern: Pattern | None = None
    index: int = 0
    level: int | None = None
    states: dict[str, bool] = {}


def is_ref(target: str) -> bool:
    return bool(_REF.fullmatch(target.strip()))


def parse(target: str) -> int | list[LocatorStep]:
    """A ref's number, or the steps of a locator."""
    target = target.strip()
    if len(target) > limits.LOCATOR_CHARACTERS:
        raise Error(
            Code.TOO_LARGE, f"a target is at most {limits.LOCATOR_CHARACTERS} characters", "use a ref"
        )
    if ref := _REF.fullmatch(target):
        return int(ref[1] or ref[2])
    if start := _CALL_START.match(target):
        return _Parser(target, len(start[1] or "")).chain()
    return [_selector(target)]


def _selector(target: str) -> LocatorStep:
    kind, _, rest = target.partition("=")
    if not target or (kind in ("css", "xpath", "text") and target != kind and not rest.strip()):
        raise Error(Code.USAGE, "the target is empty", "give a ref such as e5, CSS, or text=Save")
    if target.startswith(("http://", "https://")):
        raise Error(Code.USAGE, "a target is an element, not an address", "first: seedb open URL")
    if kind == "text" and rest:
        if len(rest) > 1 and rest[0] == rest[-1] and rest[0] in "\"'":
            return LocatorStep("text", pattern=Pattern(rest[1:-1], exact=True))
        regex = re.fullmatch(r"/(.+)/([imsu]*)", rest, re.DOTALL)
        return LocatorStep("text", pattern=Pattern(regex[1], flags=regex[2]) if regex else Pattern(rest))
    if kind in ("css", "xpath") and rest:
        return LocatorStep(kind, rest)
    return LocatorStep("xpath" if target.startswith(("/", "(/")) else "css", target)


class _Parser:
    def __init__(self, text: str, position: int) -> None:
        self.text = text
        self.position = position

    def chain(self) -> list[LocatorStep]:
        steps = [self.call()]
        while self.position < len(self.text):
            self.expect(".")
            steps.append(self.call())
        return steps

    def call(self) -> LocatorStep:
        name = self.take("word")
        self.expect("(")
        arguments = []
        while not self.accept(")"):
            arguments.append(self.options() if self.accept("{") else self.value())
            if not self.accept(","):
                self.expect(")")
                break
        options = arguments.pop() if arguments and isinstance(arguments[-1], dict) else {}
        step = self.step(name, arguments, options)
        if options:
            raise self.bad(f"{name} has no option {next(iter(options))!r}")
        return step

    def step(self, name: str, arguments: list[Any], options: dict[str, Any]) -> LocatorStep:
        match name, arguments:
            case "first" | "last", []:
                return LocatorStep("nth", index=0 if name == "first" else -1)
            case "nth", [index] if type(index) is int:
                return LocatorStep("nth", index=index)
            case "locator", [Pattern(selector, flags=None)]:
                return _selector(selector)
            case "filter", [] if "hasText" in options:
                return LocatorStep("filter", pattern=self.typed(options, "hasText", Pattern))
            case "getByRole", [Pattern(role, flags=None)]:
                pattern = self.exactly(self.typed(options, "name", Pattern), options)
                states = {state: self.typed(options, state, bool) for state in _STATES if state in options}
                level = self.typed(options, "level", int)
                return LocatorStep("role", role.lower(), pattern, level=level, states=states)
            case "getByText" | "getByLabel", [Pattern() as pattern]:
                return LocatorStep(name[5:].lower(), pattern=self.exactly(pattern, options))
            case _, [Pattern() as pattern] if name in _ATTRIBUTES:
                pattern.exact = name == "getByTestId"
                return LocatorStep("attribute", _ATTRIBUTES[name], self.exactly(pattern, options))
        raise self.bad(f"{name}(…) is unknown or has the wrong arguments")

    def exactly(self, pattern: Pattern | None, options: dict[str, Any]) -> Pattern | None:
        if self.typed(options, "exact", bool) and pattern:
            pattern.exact = True
        return pattern

    def typed(self, options: dict[str, Any], name: str, kind: type) -> Any:
        value = options.pop(name, None)
        if value is not None and type(value) is not kind:
            raise self.bad(f"{name} has the wrong kind of value")
        return value

    def options(self) -> dict[str, Any]:
        found = {}
        while not self.accept("}"):
            name = self.take("word", "string").strip("'\"")
            if name in found:
                raise self.bad(f"{name} is given twice")
            self.expect(":")
            found[name] = self.value()
            if not self.accept(","):
                self.expect("}")
                break
        return found

    def value(self) -> Any:
        token = self.take("string", "regex", "number", "word")
        if token[0] in "'\"`":
            return Pattern(self.unescaped(token[1:-1]))
        if token[0] == "/":
            source, _, flags = token[1:].rpartition("/")
            return Pattern(source, flags=flags)
        if token.lower() in ("true", "false"):
            return token.lower() == "true"
        if not token[-1].isdigit():
            raise self.bad(f"{token} needs quotes")
        return int(token)

    def unescaped(self, text: str) -> str:
        """As JavaScript reads a string, where two escapes may make one character."""

        def character(found: re.Match[str]) -> str:
            digits = found[1] or found[2] or found[3]
            return chr(int(digits, 16)) if digits else _CONTROLS.get(found[4], found[4])

        try:
            return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16")
        except ValueError:
            raise self.bad("an escape names no character") from None

    def take(self, *kinds: str) -> str:
        token = _TOKEN.match(self.text, self.position)
        if not token or token.lastgroup not in kinds:
            raise self.unexpected()
        self.position = token.end()
        return token[0].strip()

    def accept(self, sign: str) -> bool:
        token = _TOKEN.match(self.text, self.position)
        if token and token["sign"] == sign:
            self.position = token.end()
            return True
        return False

    def expect(self, sign: str) -> None:
        if not self.accept(sign):
            raise self.unexpected()

    def unexpected(self) -> Error:
        rest = self.text[self.position :].strip()
        return self.bad(f"unexpected {rest[:20]!r}" if rest else "it ends too soon")

    def bad(self, cause: str) -> Error:
        return Error(Code.USAGE, f"bad locator {self.text[:200]}: {cause}", _EXAMPLE)
