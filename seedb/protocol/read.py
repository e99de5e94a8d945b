"""The `read` command."""

import shlex
from typing import Annotated

from msgspec import Struct

from seedb.common import limits
from seedb.common.quoting import one_line
from seedb.protocol.base import Result, arg, opt
from seedb.protocol.pipes import Piped

BUDGET = 12_000
_LISTED_SECTIONS = 60
_TITLE_WITHIN = 500


class Section(Struct):
    id: str
    title: str
    level: int
    offset: int
    length: int


class Reading(Result):
    title: str
    url: str
    type: str
    # What read it: `page` (the live page), `html` (saved), `response` (no page), or a site's module.
    via: str
    author: str | None = None
    published: str | None = None
    facts: dict[str, str] = {}
    # `full`, `brief` or `grep`.
    view: str = "full"
    content: str = ""
    offset: int = 0
    total: int = 0
    next_offset: int | None = None
    # The command that gives what the budget cut off.
    next: str | None = None
    matches: int | None = None
    sections: list[Section] = []
    omitted: list[str] = []
    # The page had not finished loading, or had more to load on scrolling.
    partial: bool = False
    # The site's functions, each as a command line.
    functions: list[str] = []

    def render(self) -> str:
        blocks = [self._header(), self._body(), self._outline(), "\n".join(self._footer())]
        return "\n\n".join(filter(None, blocks))

    def _header(self) -> str:
        facts = {"author": self.author, "published": self.published, **self.facts}
        known = [
            one_line(f"{name}: {value}", limits.TITLE_CHARACTERS)
            for name, value in facts.items()
            if value and not self.offset
        ]
        title = [f"# {one_line(self.title, limits.TITLE_CHARACTERS)}"] if self.title else []
        return "\n".join(
            [*title, " · ".join([one_line(self.url, limits.ADDRESS_CHARACTERS), self.type, *known])]
        )

    def _body(self) -> str:
        if self.matches == 0:
            return f"No match in {self.total:,} characters. --all also searches what surrounds them."
        # The header has said the title.
        text = f"\n{self.content}\n"
        opening = text[:_TITLE_WITHIN].replace(f"\n# {self.title}\n\n", "\n", not self.offset)
        return (opening + text[_TITLE_WITHIN:]).strip("\n")

    def _outline(self) -> str:
        if self.view != "brief" or not self.sections:
            return ""
        levels = sorted({section.level for section in self.sections})
        listed = self.sections
        while len(listed) > _LISTED_SECTIONS and len(levels) > 1:
            upper = [section for section in listed if section.level < levels[-1]]
            if len(upper) < 5:
                break
            listed, levels = upper, levels[:-1]
        lines = [
            f"{'  ' * levels.index(section.level)}{section.id} {one_line(section.title, 200)}"
            f" ({section.length:,})"
            for section in listed[:_LISTED_SECTIONS]
        ]
        more = len(self.sections) - len(lines)
        rest = [f"… and {more:,} more: -o json lists all"] if more else []
        return "\n".join(["Sections (--section ID):", *lines, *rest])

    def _footer(self) -> list[str]:
        lines = []
        if self.next_offset is not None:
            lines.append(f"[{self.next_offset:,} of {self.total:,} characters; more: {self.next}]")
            if self.view == "full" and not self.offset and self.total > 2 * self.next_offset > 10_000:
                lines.append("[to read less: --grep REGEX, or --brief and --section]")
        if self.partial:
            lines.append("[the page has not come whole, so there may be more]")
        if self.omitted and not self.offset:
            lines.append(f"[left out: {', '.join(self.omitted)}; --all has everything]")
        if later := [section.id for section in self.sections if not section.length and not self.offset]:
            lines.append(f"[loaded on demand with --section: {', '.join(later)}]")
        if self.functions and not self.offset:
            others = [function.split(" ", 3)[3].partition(" --site ")[0] for function in self.functions[1:]]
            same_site = " (each with that --site)" * (" --site " in self.functions[0])
            lines.append(f"Site functions: {', '.join([self.functions[0], *others])}{same_site}")
        return lines


class Read(Piped[Reading]):
    """Read a page's main content as Markdown: the current tab's, or a URL's, loaded out of sight.

    JSON, text, feeds and PDFs are read too. A login wall, a challenge or a missing page is an error.
    With `-` as the address it reads each record or line of stdin, and gives one record each.
    """

    command = "read"
    url: Annotated[str | None, arg("A URL, a host or a local file. Default: the current tab.")] = None
    brief: Annotated[bool, opt("Only the opening and the list of sections.", "-b")] = False
    section: Annotated[str | None, opt("One section, by its id or title.", "-s", metavar="ID")] = None
    grep: Annotated[str | None, opt("Only lines that match, in any case.", metavar="REGEX")] = None
    context: Annotated[int, opt("Lines to show around each match.", "-C", ge=0)] = 0
    offset: Annotated[int, opt("Start at this character, such as a `next_offset`.", ge=0)] = 0
    budget: Annotated[int, opt("The most characters to give; 0 is all.", metavar="CHARS", ge=0)] = BUDGET
    all: Annotated[bool, opt("All text, with menus, comments and closed tabs.")] = False
    html: Annotated[str | None, opt("Read this saved page, as if it came from URL.", metavar="FILE")] = None
    general: Annotated[bool, opt("Use the general reader, even if the site has its own.")] = False
    scrolls: Annotated[int, opt("The most times to scroll to the end for more; 0 is never.", ge=0)] = (
        limits.READ_SCROLLS
    )

    def continued(self, offset: int) -> str:
        """The command line that reads on from `offset`."""
        options = {
            "--html": self.html,
            "--section": self.section,
            "--grep": self.grep,
            "-C": self.context,
            "--budget": self.budget != BUDGET and self.budget,
            "--scrolls": self.scrolls != limits.READ_SCROLLS and str(self.scrolls),
            "--offset": offset,
        }
        words = [str(word) for pair in options.items() if pair[1] for word in pair]
        return shlex.join(
            [
                "seedb",
                "read",
                *filter(None, [self.url, "--all" * self.all, "--general" * self.general]),
                *words,
            ]
        )
