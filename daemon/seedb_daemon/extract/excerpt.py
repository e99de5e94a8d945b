"""The part of a document that was asked for. Every offset counts characters of its whole content."""

import re
from collections.abc import Iterator

from seedb.common.errors import Code, Error
from seedb.protocol.read import Read, Reading, Section
from seedb_daemon.extract.document import Document

_OPENING = 500
_AROUND_MATCH = 150
_STRUCTURE = re.compile(r"^(?:[ >-]*(`{3,})(.*)|(#{1,6}) +(\S.*))$", re.M)
_MARKUP = re.compile(r"!?\[([^\[\]]*)\]\([^ ]*\)|\*\*|`")


def excerpt(document: Document, request: Read) -> Reading:
    text = document.content
    sections = [] if document.type in ("json", "text") else find_sections(text)
    start, end = 0, len(text)
    sections += [Section(id, title, 1, len(text), 0) for id, title in document.on_demand.items()]
    if request.section not in (None, document.section):
        section = _choose(sections, request.section or "")
        start, end = section.offset, section.offset + section.length
    if request.offset and request.offset >= end:
        whole = "the text" if request.section is None else "that section"
        message = f"offset {request.offset:,} is past the end: {whole} ends at {end:,}"
        raise Error(Code.BAD_VALUE, message, "there is no more to read; leave out --offset to start again")
    start = max(start, request.offset)
    budget = request.budget or len(text) * 10
    reading = Reading(
        title=document.title,
        url=document.url,
        type=str(document.type),
        via=document.via,
        author=document.author or None,
        published=document.published or None,
        facts=document.facts,
        offset=start,
        total=len(text),
        sections=sections,
        omitted=document.omitted,
        partial=document.partial,
    )
    if request.grep is not None:
        reading.view = "grep"
        reading.content, reading.matches, stop = _grep(text, start, end, request, budget)
    else:
        reading.view = "brief" if request.brief else "full"
        stop = _cut(text, start, end, min(budget, _OPENING) if request.brief else budget)
        reading.content = text[start:stop]
    if stop < end:
        reading.next_offset, reading.next = stop, request.continued(stop)
    return reading


def compile_pattern(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.I)
    except (re.error, OverflowError, RecursionError) as fault:
        hint = "put a backslash before ( ) [ ] * + ? to match them as text"
        raise Error(
            Code.BAD_VALUE, f"--grep {pattern!r} is not a regular expression: {fault}", hint
        ) from None


def find_sections(text: str) -> list[Section]:
    """Each heading outside code, reaching to the next heading of its level or above."""
    sections: list[Section] = []
    unfinished: list[Section] = []
    fence = ""
    for line in _STRUCTURE.finditer(text):
        ticks, after_ticks, hashes, title = line.groups()
        if ticks and not fence and "`" not in after_ticks:
            fence = ticks
        elif ticks and len(ticks) >= len(fence) and not after_ticks.strip():
            fence = ""
        elif hashes and not fence:
            while unfinished and unfinished[-1].level >= len(hashes):
                finished = unfinished.pop()
                finished.length = line.start() - finished.offset
            name = _MARKUP.sub(r"\1", title[:2000]).strip()[:100]
            section = Section(
                f"s{len(sections) + 1}", name, len(hashes), line.start(), len(text) - line.start()
            )
            sections.append(section)
            unfinished.append(section)
    return sections


def _choose(sections: list[Section], wanted: str) -> Section:
    def words(text: str) -> str:
        return " ".join(re.findall(r"[^\W_]+", text.casefold()))

    name = words(wanted)
    found = (
        [section for section in sections if section.id in (name, f"s{name}")]
        or [section for section in sections if words(section.title) == name]
        or [
            section
            for section in sections
            if name and f" {name}" in f" {words(section.title)}" and not re.fullmatch(r"s?\d+", name)
        ]
    )
    if len(found) == 1:
        return found[0]
    if not sections:
        raise Error(Code.BAD_VALUE, "this page has no sections", "leave out --section, or use --grep")
    listed = found or sections
    lines = [f"{section.id} {section.title}" for section in listed[:40]]
    lines += [f"… and {len(listed) - 40} more"] if len(listed) > 40 else []
    problem = (
        f"{wanted!r} could mean any of these sections:" if found else f"no section {wanted!r}; there are:"
    )
    raise Error(Code.BAD_VALUE, "\n".join([problem, *lines]), f"name one by its id: --section {listed[0].id}")


def _cut(text: str, start: int, end: int, budget: int) -> int:
    """The offset after a paragraph, line, sentence or word that ends in the budget's last half."""
    if end - start <= budget:
        return end
    for gap in ("\n\n", "\n", ". ", "。", " "):
        place = text.rfind(gap, start + budget // 2, start + budget)
        if place != -1:
            return place + len(gap)
    return start + budget


def _grep(text: str, start: int, end: int, request: Read, budget: int) -> tuple[str, int, int]:
    """Matches as `@offset: text` with context as `@offset- text`; their count; where it stopped."""
    pattern = compile_pattern(request.grep or "")
    lines = [
        (line.start(), line[0]) for line in re.compile(".+").finditer(text, start, end) if line[0].strip()
    ]
    hits = {
        number: found for number, (at, line) in enumerate(lines) if (found := list(_hits(pattern, at, line)))
    }
    shown: list[str] = []
    size = reached = 0
    stop = end
    for number in hits:
        nearby = range(max(reached, number - request.context), min(len(lines), number + request.context + 1))
        for other in nearby:
            if other > number and other in hits:
                break
            at, line = lines[other]
            gap = "--\n" if request.context and shown and other > reached else ""
            context = (at, f"{gap}@{at}- {_window(line, 0, 2 * _AROUND_MATCH)}")
            for place, entry in hits.get(other, [context]):
                if shown and size + len(entry) > budget:
                    return "\n".join(shown), sum(map(len, hits.values())), place
                shown.append(gap + entry if other in hits else entry)
                size, gap = size + len(shown[-1]) + 1, ""
            reached = other + 1
    return "\n".join(shown), sum(map(len, hits.values())), stop


def _hits(pattern: re.Pattern[str], at: int, line: str) -> Iterator[tuple[int, str]]:
    """The output for one line: all of a short one, or the text around each match in a long one."""
    reached = -1
    for match in pattern.finditer(line):
        if match.end() > reached:
            first = 0 if len(line) <= 4 * _AROUND_MATCH else max(0, match.start() - _AROUND_MATCH)
            reached = len(line) if len(line) <= 4 * _AROUND_MATCH else match.end() + _AROUND_MATCH
            yield at + first, f"@{at + first}: {_window(line, first, reached)}"


def _window(line: str, first: int, last: int) -> str:
    return "…" * (first > 0) + line[first:last] + "…" * (last < len(line))
