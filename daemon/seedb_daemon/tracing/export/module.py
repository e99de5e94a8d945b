"""`ModuleBuilder`: the parameters, imports and helpers of the site module that is being written."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from msgspec import Struct

from seedb.web.redact import STAND_IN
from seedb.web.traffic import Entry
from seedb_daemon.sites.signatures import RESERVED
from seedb_daemon.tracing.digest import Digest, TracedList
from seedb_daemon.tracing.export.python import (
    Expression,
    bracketed,
    call,
    docstring,
    indented,
    joined,
    literal,
)
from seedb_daemon.tracing.fields import endpoint
from seedb_daemon.tracing.origins import Origin
from seedb_daemon.tracing.report import location_text, paging_text
from seedb_daemon.tracing.steps import identifier

FUNCTION = "items"
# The names that the generated code uses itself.
OWN_NAMES = frozenset(
    [
        "seedb",
        "tab",
        "limit",
        "page",
        "cursor",
        "number",
        "offset",
        "address",
        "data",
        "found",
        "response",
        "html",
        "more",
        "pages",
        "records",
        "record",
        "message",
        "item",
        "detail",
        "tokens",
        "read_tokens",
        "with_tokens",
        "send",
        "own",
        "labels",
        "json",
        "re",
        "time",
        "uuid",
        "random",
        "itertools",
        "contextlib",
        "quote",
        "unquote",
        "parse_qs",
        "urlsplit",
        "urljoin",
        "urlencode",
        "str",
        "int",
        "bool",
        "len",
        "next",
        "iter",
        "print",
    ]
) | {name.replace("-", "_") for name in RESERVED}
_FIRST = """def _first(found, what):
    if not found:
        raise seedb.changed(f"the page has no {what}")
    return found[0]"""


class Argument(Struct):
    name: str
    # Its value in the visit.
    default: str | int
    # Typed text comes first, then what was clicked (the last click first), then values from the address.
    order: tuple[int, int]


class ModuleBuilder:
    def __init__(self, digest: Digest, traced: TracedList, renames: Mapping[str, str]) -> None:
        self.digest = digest
        self.trace = digest.trace
        self.traced = traced
        self.imports: set[str] = set()
        self.helpers: dict[str, None] = {}
        self.notes: list[str] = []
        self.tags: list[str] = []
        # By their recorded value, and by their name in the address if they are from there.
        self.arguments: dict[tuple[str, str | int], Argument] = {}
        # The responses that the function reads tokens from, by their number.
        self.token_sources: dict[int, Entry] = {}
        # What a run against the trace cannot confirm.
        self.unconfirmed: list[str] = []
        # How many of the visit's steps the function repeats before it reads the list.
        self.steps = 0
        # True if the page makes the requests.
        self.collects = False
        self.function = renames.get(FUNCTION, FUNCTION)
        self.names = [FUNCTION]
        self._renames = renames
        self._taken = {FUNCTION, *OWN_NAMES}

    def name(self, words: str) -> Expression:
        self._taken.add(name := identifier(words, self._taken))
        return Expression(name)

    def argument(self, words: str, value: str | int, origin: Origin | None = None) -> Expression:
        """The function's parameter for a recorded value. Without an origin, the value was typed."""
        if origin is None or origin.kind == "typed":
            key, order = ("", value), (0, 0)
        elif origin.kind == "address":
            key, order = (origin.name or words, value), (2, 0)
        else:
            key, order = (origin.name or words, value), (1, -origin.step)
        if key not in self.arguments:
            self.names.append(name := str(self.name(words)))
            self.arguments[key] = Argument(self._renames.get(name, name), value, order)
        return Expression(self.arguments[key].name)

    def given(self, value: str, name: str = "") -> str:
        """The parameter that stands for a recorded value, or else the value."""
        for (own, default), argument in self.arguments.items():
            if str(default) == value and (own in ("", name) or (not name and argument.order[0] == 1)):
                return Expression(argument.name)
        return value

    def first(self, found: str, what: str) -> Expression:
        self.helpers[_FIRST] = None
        return call("_first", Expression(found), what)

    def pattern(self, entry: Entry) -> str:
        """The pattern that picks out the page's requests to this one's endpoint."""
        name = endpoint(entry)
        segments = name.split(" ")[1].split("/")[1:]
        steady = ("*" if isinstance(self.given(unquote(one)), Expression) else one for one in segments)
        path = STAND_IN.sub("*", "/" + "/".join(steady))
        return path + "?" * all("?" in one.url for one in self.trace.requests if endpoint(one) == name)

    def path(self, segments: list[Any], origin: str = "") -> Expression:
        """An address from its path's segments, some of which may be expressions."""
        parts = [origin]
        for segment in segments[1:]:
            parts[-1] += "/"
            if isinstance(segment, Expression):
                self.imports.add("from urllib.parse import quote")
                is_text = any(
                    one.name == segment and type(one.default) is str for one in self.arguments.values()
                )
                parts += [Expression(f"quote({segment if is_text else f'str({segment})'})"), ""]
            else:
                parts[-1] += quote(segment, safe=":@,;=+$!*~()")
        return joined(*parts)

    def goto(self, url: str) -> str:
        """The line that loads a page, with the function's parameters in its address."""
        address, paging = urlsplit(url), self.traced.paging
        params = {
            name: self.given(value, name)
            for name, value in parse_qsl(address.query, keep_blank_values=True)
            if not STAND_IN.search(value) and not (paging and paging.slot[1:] == (name,))
        }
        segments = [self.given(unquote(one)) for one in address.path.split("/")]
        fragment = f"#{address.fragment}" if address.fragment and "masked-" not in url else ""
        if any(isinstance(one, Expression) for one in segments):
            place: str = joined(self.path(segments), fragment)
        else:
            place = address.path + fragment
        return "await " + call("tab.goto", place, **({"params": params} if params else {}))

    def tab(self, url: str) -> str:
        return "tab = await " + call("seedb.tab", "{}://{}".format(*urlsplit(url)))

    def module(self, body: list[str]) -> str:
        traced, start = self.traced, self.trace.start
        entry = traced.run[0].entry
        address = urlsplit(entry.url)
        path = STAND_IN.sub("*", address.path)
        about = f"{entry.method} {path} has the records in {location_text(traced)}."
        about += f" It pages {paging_text(traced.paging)}." if traced.paging else " No paging was seen."
        site = urlsplit(entry.page).hostname or address.hostname
        title = f"{site}, from the trace {start.name}. Keep it as lib/{site}.py."
        lines = [docstring(title, about, *self.notes), ""]
        lines += [*sorted(self.imports, key=lambda line: (line[0] == "f", line)), ""] if self.imports else []
        lines += ["import seedb", "", "PACE = 0.2", "", ""]
        parameters = [
            f"{one.name}: {type(one.default).__name__} = {literal(one.default)}"
            for one in sorted(self.arguments.values(), key=lambda one: one.order)
        ]
        limit = f"limit: int = {max(100, 2 * traced.count)}"
        # One page more than the visit saw, so that the example tests the paging.
        past = traced.count + len(traced.run[0].items or []) * bool(traced.paging)
        cookies = ["@login optional it was recorded with cookies"] * ("cookie" in entry.request_headers)
        tags = (f"@example {self.function}(limit={past})", *cookies, *self.tags)
        lines.append(bracketed(f"async def {self.function}(", [*parameters, "*", limit], "):"))
        lines += indented([docstring(start.goal or f"The records of {path}.", tags=tags), *body])
        return "\n".join(lines) + "".join(f"\n\n\n{helper}" for helper in self.helpers) + "\n"
