"""Wikipedia in any language, through the MediaWiki and REST APIs.

No login. A page is a title (with `--language`) or an address. `--language zh-cn` or `zh-tw` picks a
Chinese script, though not for search snippets. `page` gives plain text without tables or infoboxes,
so `seedb read` is left to the general reader, which keeps them.

Wikimedia allows 10 requests a minute, or 200 to a caller whom it can reach: put your e-mail or web
address in WIKIMEDIA_CONTACT, and it is sent in the User-Agent. Without one, a long job slows down to 10.
"""

import os
import re
import sys
import time
from datetime import date, timedelta
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

import _days
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.35

SEARCH_REACH = 10_000
REQUESTS_A_MINUTE = 10
# When each request without a contact was sent, or will be.
_turns: list[float] = []


async def search(query: str, *, language: str = "en", limit: int = 10) -> Records:
    """Search articles; `updated` is the last edit.

    @example search("sqlite", limit=2)
    @evidence recorded
    """
    wiki = _Wiki(language)

    async def page(offset: int) -> RecordPage:
        reply = await wiki.query(list="search", srsearch=query, srlimit=min(limit, 50), sroffset=offset)
        rows = [
            record(
                url=wiki.url(dig(row, "title")),
                id=str(dig(row, "pageid")),
                title=row["title"],
                updated=iso_date(row.get("timestamp")),
                words=row.get("wordcount"),
                text=seedb.html_text(row.get("snippet")),
            )
            for row in dig(reply, "query.search")
        ]
        following = dig(reply, "continue.sroffset", 0)
        return seedb.ListPage(rows, following if following < SEARCH_REACH else None, more=bool(following))

    return seedb.paged(page, limit, start=0, empty=f"nothing matches {query!r}")


async def summary(page: str, *, language: str = "en") -> Record:
    """An article's opening paragraph.

    @example summary("SQLite")
    @evidence recorded
    """
    wiki, title = _place(page, language)
    return _summary(await wiki.rest(f"page/summary/{quote(title.replace(' ', '_'), safe='')}"))


async def page(page: str, *, language: str = "en") -> Record:
    """A whole article as text with Markdown headings, without its tables.

    @example page("SQLite")
    @evidence recorded
    """
    wiki, title = _place(page, language)
    if "|" in title:
        raise seedb.Error("BAD_VALUE", "a title cannot hold `|`", "ask for one page at a time")
    asked = {
        "prop": "extracts|info|description",
        "explaintext": 1,
        "exsectionformat": "wiki",
        "inprop": "url",
    }
    reply = dig(await wiki.query(**asked, redirects=1, converttitles=1, titles=title), "query")
    if "interwiki" in reply:
        raise seedb.Error("BAD_VALUE", f"{title!r} is on another wiki", "give its address, or use --language")
    found = dig(list(dig(reply, "pages").values()), "0")
    if found.keys() & {"missing", "invalid", "special"}:
        raise seedb.Error("NOT_FOUND", f"there is no article {title!r}", "find its title with `search`")
    text = re.sub(r"(?m)^(={2,6}) *(.*?) *\1$", lambda h: f"{'#' * len(h[1])} {h[2]}", dig(found, "extract"))
    return record(
        url=dig(found, "fullurl"),
        id=str(dig(found, "pageid")),
        title=dig(found, "title"),
        description=found.get("description"),
        text=re.sub(r"\n{3,}", "\n\n", text),
    )


async def trending(*, day: str | None = None, language: str = "en", limit: int = 20) -> Records:
    """The most read articles of a day (YYYY-MM-DD, UTC), by default yesterday.

    @example trending(limit=2)
    @example trending(language="eo", limit=2)
    """
    wiki = _Wiki(language)
    when = _days.parse(day) if day else seedb.now().date() - timedelta(1)
    # A day's feed ranks the day before. Some languages have no ranking in it, or no feed.
    feed = await _request(f"{wiki.site}/api/rest_v1/feed/featured/{when + timedelta(1):%Y/%m/%d}")
    articles = feed.status != 404 and dig(feed.check().json(), "mostread.articles", None)
    if articles:
        rows = [(dig(a, "titles.normalized"), dig(a, "views"), a.get("description")) for a in articles]
    else:
        rows = await _most_viewed(wiki, when)
    found = (record(url=wiki.url(title), title=title, views=views, text=text) for title, views, text in rows)
    return seedb.take(found, limit, empty=f"there is no ranking for {when}")


async def random(*, language: str = "en") -> Record:
    """The opening paragraph of a random article.

    @example random()
    """
    return _summary(await _Wiki(language).rest("page/random/summary"))


class _Wiki:
    def __init__(self, language: str) -> None:
        language = language.lower()
        if not re.fullmatch(r"[a-z]+(-[a-z]+)*", language):
            raise seedb.Error("BAD_VALUE", f"{language!r} is not a language", "give a code such as en or de")
        self.variant = language if re.fullmatch("zh-(cn|tw|hk|mo|sg|my|hans|hant)", language) else None
        self.language = "zh" if self.variant else language
        self.site = f"https://{self.language}.wikipedia.org"

    def url(self, title: str) -> str:
        return f"{self.site}/wiki/{quote(title.replace(' ', '_'), safe='/:(),')}"

    async def query(self, **params: Any) -> Record:
        params |= {"action": "query", "format": "json", "variant": self.variant}
        reply = (await _request(f"{self.site}/w/api.php", params)).check().json(dict)
        if error := reply.get("error"):
            busy = re.search("ratelimited|maxlag|busy", error.get("code", ""))
            code, hint = ("BLOCKED", "try later") if busy else ("BAD_VALUE", "check the arguments")
            raise seedb.Error(code, f"Wikipedia says: {error.get('info')}", hint)
        return reply

    async def rest(self, path: str) -> Record:
        headers = {"accept-language": self.variant or self.language}
        return (await _request(f"{self.site}/api/rest_v1/{path}", headers=headers)).check().json(dict)


async def _request(url: str, params: Params | None = None, headers: Params | None = None) -> seedb.Response:
    contact = " ".join(os.environ.get("WIKIMEDIA_CONTACT", "").split())
    agent = f"seedb/{seedb.__version__}" + (f" ({contact})" if contact else "")
    if not contact:
        await _keep_to_the_allowance()
    response = await seedb.request(url, params=params, headers={**(headers or {}), "user-agent": agent})
    if response.status in (403, 429):
        hint = "wait a minute" + ("" if contact else ", and put your e-mail address in WIKIMEDIA_CONTACT")
        raise seedb.Error("BLOCKED", f"Wikimedia answered {response.status}", hint)
    return response


async def _keep_to_the_allowance() -> None:
    now = time.monotonic()
    turn = max(now, _turns[-REQUESTS_A_MINUTE] + 60) if len(_turns) >= REQUESTS_A_MINUTE else now
    _turns.append(turn)
    if turn > now and len(_turns) == REQUESTS_A_MINUTE + 1:
        print("slowing down to 10 requests a minute; set WIKIMEDIA_CONTACT for 200", file=sys.stderr)
    await seedb.sleep(turn - now)


def _place(page: str, language: str) -> tuple[_Wiki, str]:
    if not (page := page.strip()):
        raise seedb.Error("BAD_VALUE", "the title is empty", "give a title or its address")
    if not re.match(r"https?://|[\w.-]+\.wikipedia\.org/", page):
        return _Wiki(language), page
    address = urlsplit(page if "://" in page else f"//{page}")
    host = re.fullmatch(r"([a-z-]+)(?:\.m)?\.wikipedia\.org", address.hostname or "")
    folder, _, title = address.path[1:].partition("/")
    title = dig(parse_qs(address.query), "title.0", "") if folder == "w" else unquote(title)
    if not host or not title:
        raise seedb.Error("BAD_VALUE", f"{page!r} is not a Wikipedia article", "give a title or its address")
    scripts = (code for code in (folder, language) if host[1] == "zh" and code.startswith("zh-"))
    return _Wiki(next(scripts, host[1])), title


def _summary(row: Json) -> Record:
    return record(
        url=dig(row, "content_urls.desktop.page"),
        id=str(dig(row, "pageid")),
        title=dig(row, "title"),
        description=row.get("description"),
        updated=iso_date(row.get("timestamp")),
        disambiguation=row.get("type") == "disambiguation" or None,
        image=dig(row, "thumbnail.source", None),
        text=dig(row, "extract"),
    )


async def _most_viewed(wiki: "_Wiki", when: date) -> list[tuple[str, int, None]]:
    """The day's most viewed articles from the raw counts, without the main page and special pages."""
    path = f"metrics/pageviews/top/{wiki.language}.wikipedia/all-access/{when:%Y/%m/%d}"
    response = await _request(f"https://wikimedia.org/api/rest_v1/{path}")
    if response.status == 404:
        hint = "a day's comes some hours after its end: give an earlier --day"
        raise seedb.Error("EMPTY", f"there is no ranking for {when}", hint)
    counts = dig(response.check().json(), "items.0.articles")
    about = dig(await wiki.query(meta="siteinfo", siprop="general|namespaces"), "query")
    spaces = dig(about, "namespaces").values()
    prefixes = tuple(f"{space[key]}:" for space in spaces for key in ("*", "canonical") if space.get(key))
    rows = [(dig(row, "article").replace("_", " "), dig(row, "views"), None) for row in counts]
    others = ("-", dig(about, "general.mainpage"))
    return [row for row in rows if row[0] not in others and not row[0].startswith(prefixes)]
