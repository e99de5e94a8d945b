"""What web search engines share."""

import re

from _typedefs import Json, Params, Record, Records

import seedb

# Without a year or a span, an opening such as a rating of 4.5 would pass for a day.
DATED = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)|\bago\b|[前昨今]")


async def suggestions(url: str, params: Params, limit: int) -> Records:
    """Completions in the OpenSearch format: an array of the query, then a list of phrases."""
    reply = await seedb.fetch(url, params=params, shape=list)
    phrases = seedb.validate(seedb.dig(reply, "1"), list[str])
    return seedb.take(({"text": phrase} for phrase in phrases), limit, empty="there are no suggestions")


def result(url: str, title: str, snippet: str) -> Record:
    """A result's record. Its date is taken from a snippet such as `Sep 10, 2009 — In bash…`."""
    text = " ".join(snippet.split())
    for mark in "—·":
        opening, _, rest = text.partition(mark)
        if rest and len(opening) < 20 and DATED.search(opening) and (published := seedb.iso_date(opening)):
            return seedb.record(url=url, title=title, published=published, text=rest.strip())
    return seedb.record(url=url, title=title, text=text)


def address(found: Json) -> str:
    """The identity of a result. Pages overlap, and may show one address with another snippet."""
    return str(found["url"])
