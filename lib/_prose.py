"""Text for records and page readers."""

from collections.abc import Iterable
from typing import Literal

from _typedefs import Record

import seedb


def excerpt(text: str | None, length: int = 300) -> str:
    """The opening of a text, on one line, for a row of a list. A cut ends in an ellipsis."""
    text = " ".join((text or "").split())
    return text if len(text) <= length else text[:length].rstrip() + "…"


def names(people: Iterable[str], most: int = 6) -> str:
    people = list(people)
    return ", ".join(people[:most]) + (" et al." if len(people) > most else "")


def paragraphs(*parts: str | Literal[False] | None) -> str:
    return "\n\n".join(part for part in parts if part)


def discussion(replies: Iterable[Record]) -> str:
    """Comment records as Markdown: one at depth 0 opens a section, and its replies are quoted under it."""
    parts = []
    for reply in replies:
        quote = "> " * reply.get("depth", 0)
        author = reply.get("author", "[deleted]")
        score = f" ({reply['score']:+})" if reply.get("score") else ""
        heading = f"{quote}**{author}**{score}" if quote else f"## {author}{score}"
        parts.append("\n".join([heading, *(quote + line for line in reply.get("text", "").splitlines())]))
    return paragraphs(*parts)


def page(item: Record, *parts: str | Literal[False] | None, sections: list[Record] | None = None) -> Record:
    """What a page reader returns for a record's byline and these parts."""
    byline = {key: item.get(key) for key in ("title", "author", "published")}
    return seedb.record(**byline, sections=sections) | {"content": paragraphs(*parts)}
