"""DuckDuckGo: web search in a tab; suggestions and instant answers over plain HTTP.

No login. `search --plain` uses the HTML-only site and no browser, but is often refused.
"""

import re
from typing import Literal
from urllib.parse import parse_qs, urlsplit

import _pages
import _refusals
import _search_engines
from _typedefs import Element, Params, Record, RecordPage, Records

import seedb
from seedb import dig, record

PACE = 1

SITE = "https://duckduckgo.com"
PLAIN = "https://html.duckduckgo.com/html/"
ROW = "article[data-testid=result]"
NO_MATCH = "[data-testid=no-results-message], .no-results"
PUZZLE = "form#challenge-form, [class*=anomaly-modal]"


async def search(
    query: str,
    *,
    period: Literal["day", "week", "month", "year"] | None = None,
    region: str = "wt-wt",
    plain: bool = False,
    limit: int = 10,
) -> Records:
    """Search the web; `url` is the result's own address. A region is like us-en or cn-zh.

    @example search("sqlite", limit=2)
    @example search("sqlite", plain=True, limit=2)
    @evidence recorded
    """
    if jump := re.search(r"(?<!\S)!(?:\w+|(?!\S))|^\s*\\\S*", query):
        raise seedb.Error("BAD_VALUE", f"{jump[0]} would jump to another site", "put it in double quotes")
    asked = record(q=query, kl=region, df=period and period[0])
    empty = f"nothing matches {query!r}"
    if plain:
        return seedb.paged(_plain_page, limit, start=asked, key=_search_engines.address, empty=empty)
    tab = await seedb.tab(SITE)
    await tab.goto(f"{SITE}/", params={**asked, "ia": "web"})

    async def page(shown: int) -> RecordPage:
        if shown:
            await tab.click("#more-results")
            grown = f"document.querySelectorAll('{ROW}').length > {shown}"
            await tab.wait(js=f"{grown} || !document.querySelector('#more-results')", timeout=10)
        found = await _pages.checked(tab, wait=f"{ROW}, {NO_MATCH}, {PUZZLE}")
        rows = _results(found, ROW, "a[data-testid=result-title-a]", "[data-result=snippet]")
        return seedb.ListPage(rows, len(rows), more=bool(found.cssselect("#more-results")))

    return seedb.paged(page, limit, start=0, key=_search_engines.address, empty=empty)


async def suggest(query: str, *, limit: int = 10) -> Records:
    """What the search box would offer to complete.

    @example suggest("sqlite")
    """
    return await _search_engines.suggestions(f"{SITE}/ac/", {"q": query, "type": "list"}, limit)


async def answer(query: str, *, limit: int = 5) -> Records:
    """The instant answer for a topic, then related topics. Most queries have none.

    @example answer("sqlite")
    """
    params = {"q": query, "format": "json", "no_html": 1, "no_redirect": 1}
    reply = await seedb.fetch("https://api.duckduckgo.com/", params=params, shape=dict)
    direct = reply.get("Answer") if isinstance(reply.get("Answer"), str) else None
    rows = [
        record(
            url=reply.get("AbstractURL"), title=reply.get("Heading"), text=direct or reply.get("AbstractText")
        )
    ]
    for group in dig(reply, "RelatedTopics"):
        rows += [
            record(url=one.get("FirstURL"), text=one.get("Text")) for one in group.get("Topics", [group])
        ]
    return seedb.take(
        (row for row in rows if "text" in row), limit, empty=f"there is no answer for {query!r}"
    )


async def _plain_page(form: Params) -> RecordPage:
    response = await seedb.request(PLAIN, data=form)
    # This is how it refuses a client that is no browser, with a puzzle or with nothing at all.
    if response.status == 202:
        raise seedb.Error("BLOCKED", "DuckDuckGo refuses plain HTTP from here", "leave out --plain")
    page = seedb.parse_html(response.check().text, PLAIN)
    rows = _results(
        page, "#links .web-result:not(.result--ad):not(.result--no-result)", "h2 a", ".result__snippet"
    )
    fields = page.xpath("(//form[input[@value='Next']])[1]/input[@name]")
    return seedb.ListPage(
        rows, {field.get("name"): field.get("value", "") for field in fields}, more=bool(fields)
    )


def _results(page: Element, row: str, title: str, snippet: str) -> list[Record]:
    rows = [_result(one, title, snippet) for one in page.cssselect(row) if one.cssselect(title)]
    if not rows and page.cssselect(PUZZLE):
        raise _refusals.blocked("duckduckgo.com", "DuckDuckGo answered with a puzzle")
    if not rows and not page.cssselect(NO_MATCH):
        raise seedb.changed(f"the page has no `{row}`")
    return rows


def _result(row: Element, title: str, snippet: str) -> Record:
    link = row.cssselect(title)[0]
    address = urlsplit(link.get("href", ""))
    hidden = address.path == "/l/" and dig(parse_qs(address.query), "uddg.0", None)
    # A date stands in a span of its own, with nothing between it and the text.
    for date in row.cssselect(f"{snippet} span > span:first-child:not(:last-child)"):
        if seedb.iso_date(date.text):
            date.tail = " — "
    return _search_engines.result(
        hidden or address.geturl(), seedb.html_text(link), seedb.html_text(row, snippet)
    )
