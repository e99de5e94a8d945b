"""Commands that look at a page."""

from typing import Annotated, Any

import msgspec

from seedb.common.quoting import titled
from seedb.protocol.base import Result, TabRequest, arg, opt

_TARGET = "A ref, CSS, text=, xpath= or getBy… locator."
Target = Annotated[str, arg(_TARGET, min_length=1)]
OptionalTarget = Annotated[str | None, arg(_TARGET)]


class Value(Result):
    """A bare value: text prints as it is, anything else as JSON."""

    value: Any

    def render(self) -> str:
        return self.value if isinstance(self.value, str) else msgspec.json.encode(self.value).decode()

    def plain(self) -> Any:
        return self.value


class Tree(Result):
    tab: str
    title: str
    url: str
    scroll: str
    tree: str
    # What the budget left out or has not arrived, and how to get it.
    cut: str | None = None

    def render(self) -> str:
        header = f"{self.tab} {titled(self.title, self.url)}" + (f" ({self.scroll})" if self.scroll else "")
        return "\n".join(filter(None, [header, self.tree, self.cut]))


class Snapshot(TabRequest[Tree]):
    """Show the page as a short tree, with a ref on everything that can be acted on."""

    command = "snapshot"
    target: Annotated[str | None, arg("Show only this element.")] = None
    interactive: Annotated[bool, opt("Only controls, headings and messages.", "-i")] = False
    diff: Annotated[bool, opt("Only what changed since the last snapshot.")] = False
    budget: Annotated[int, opt("The most characters; 0 is all.", metavar="CHARS", ge=0)] = 12_000
    offset: Annotated[int, opt("Start at this line, to go on after a cut.", metavar="LINE", ge=0)] = 0


class Match(Result):
    line: str
    ref: str | None
    where: str

    def render(self) -> str:
        return f"- {self.line}" + (f" (in {self.where})" if self.where else "")


class Matches(Result):
    matches: list[Match]
    total: int

    def render(self) -> str:
        lines = [match.render() for match in self.matches]
        if more := self.total - len(lines):
            lines.append(f"… {more} more; narrow the search or raise --limit")
        return "\n".join(lines) or "no match"


class Find(TabRequest[Matches]):
    """Show the snapshot lines that match, with their refs and where they sit."""

    command = "find"
    text: Annotated[str | None, arg("Words to look for, in any case, or /regex/.")] = None
    role: Annotated[str | None, opt("Only this role, such as button.")] = None
    value: Annotated[str | None, opt("Only fields whose value has this.")] = None
    limit: Annotated[int, opt("The most lines; 0 is all.", ge=0)] = 20


class Eval(TabRequest[Value]):
    """Run JavaScript in the page and print its value.

    It takes an expression, statements or a function, and awaits promises. A function is called with
    TARGET's element; in other code that is `el`, and statements need a `return`.
    """

    command = "eval"
    writes = True
    js: Annotated[str, arg("The code.")]
    target: OptionalTarget = None
    args: list[Any] = []
