"""Text for records and page readers."""

import seedb


def excerpt(text, length=300):
    """The opening of a text, on one line, for a row of a list. A cut ends in an ellipsis."""
    text = " ".join((text or "").split())
    return text if len(text) <= length else text[:length].rstrip() + "…"


def names(people, most=6):
    people = list(people)
    return ", ".join(people[:most]) + (" et al." if len(people) > most else "")


def paragraphs(*parts):
    return "\n\n".join(filter(None, parts))


def discussion(replies):
    """Comment records as Markdown: one at depth 0 opens a section, and its replies are quoted under it."""
    parts = []
    for reply in replies:
        quote = "> " * reply.get("depth", 0)
        author = reply.get("author", "[deleted]")
        score = f" ({reply['score']:+})" if reply.get("score") else ""
        heading = f"{quote}**{author}**{score}" if quote else f"## {author}{score}"
        parts.append("\n".join([heading, *(quote + line for line in reply.get("text", "").splitlines())]))
    return paragraphs(*parts)


def page(item, *parts, sections=None):
    """What a page reader returns for a record's byline and these parts."""
    byline = {key: item.get(key) for key in ("title", "author", "published")}
    return seedb.record(**byline, sections=sections) | {"content": paragraphs(*parts)}
