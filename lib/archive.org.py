"""The Internet Archive: the Wayback Machine's captures, and the library's items.

No login. It is slow, and answers a burst with 429. A time is UTC and may be cut short: 2015, 2015-03 or
20150301120000. Some networks reach archive.org but not web.archive.org, which `snapshots` and `text` use.
"""

import re
from collections.abc import Callable
from typing import Any, Literal
from urllib.parse import quote, unquote_plus

import _prose
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 2

SITE = "https://archive.org"
WAYBACK = "https://web.archive.org"
COLLAPSES = {"day": "timestamp:8", "month": "timestamp:6", "year": "timestamp:4", "change": "digest"}
SORTS = {"downloads": "downloads desc", "date": "date desc", "new": "addeddate desc", "week": "week desc"}
FIELDS = ["identifier", "title", "creator", "date", "mediatype", "downloads", "description"]
SEARCH_REACH = 10_000


async def wayback(url: str, *, at: str | None = None) -> Record:
    """The newest capture of a page, or the one closest to `--at`.

    @example wayback("example.com", at="2015")
    """
    params = {"url": url, "timestamp": _timestamp(at)}
    found = dig(
        await seedb.fetch(f"{SITE}/wayback/available", params=params, shape=dict), "archived_snapshots"
    )
    if not found:
        raise seedb.Error("NOT_FOUND", f"no capture of {url} was found", "`snapshots` searches more widely")
    original = re.sub(r"^.*?/web/\d+/", "", dig(found, "closest.url"))
    return _capture(dig(found, "closest.timestamp"), original, dig(found, "closest.status", ""))


async def snapshots(
    url: str,
    *,
    since: str | None = None,
    until: str | None = None,
    every: Literal["day", "month", "year", "change"] | None = None,
    failed: bool = False,
    newest: bool = False,
    limit: int = 25,
) -> Records:
    """A page's captures, oldest or `--newest` first; `--failed` adds redirects and errors.

    @example snapshots("example.com", every="year", limit=2)
    @evidence recorded
    """
    params: Params = {
        "url": url,
        "from": _timestamp(since),
        "to": _timestamp(until),
        "collapse": every and COLLAPSES[every],
    }
    params["filter"] = None if failed else "statuscode:200"
    params |= {"limit": -limit} if newest else {"limit": min(max(limit, 100), 5000), "showResumeKey": "true"}

    async def page(key: str | None) -> RecordPage:
        response = await _ask_wayback(f"{WAYBACK}/cdx/search/cdx", params={**params, "resumeKey": key})
        table, _, key = response.text.strip().partition("\n\n")
        rows = [_indexed(line) for line in table.splitlines()]
        if newest:
            return seedb.ListPage(rows[::-1], more=len(rows) >= limit)
        return seedb.ListPage(rows, unquote_plus(key), more=bool(key))

    return seedb.paged(page, limit, empty=f"there are no such captures of {url}")


async def text(url: str, *, at: str | None = None) -> Record:
    """The Markdown of a capture: given by its address, else a page's newest or that closest to `--at`.

    @example text("example.com", at="2015")
    """
    place = r"web\.archive\.org/web/(\d+)(?:[a-z]{2}_)?/(.+)"
    time, url = given.groups() if (given := re.search(place, url)) else (f"{seedb.now():%Y%m%d%H%M%S}", url)
    response = await _ask_wayback(f"{WAYBACK}/web/{_timestamp(at) or time}id_/{url}")
    if not (landed := re.search(place, response.url)):
        raise seedb.changed("the answer is not a capture")
    capture, kind = _capture(*landed.groups()), response.headers.get("content-type", "text/html")
    if "html" in kind:
        page = seedb.parse_html(response.text)
        return capture | record(
            title=seedb.html_text(page, "title"), text=seedb.html_markdown(page, capture["link"])
        )
    if not re.search("^text/|json|xml", kind):
        raise seedb.Error("UNSUPPORTED", f"the capture is {kind}", f"save it: seedb download {response.url}")
    return capture | {"text": response.text}


async def search(
    query: str,
    *,
    sort: Literal["relevance", "downloads", "date", "new", "week"] = "relevance",
    limit: int = 20,
) -> Records:
    """Search the library. The query may hold "phrases" and fields such as `mediatype:texts`.

    @example search("apollo mediatype:movies", limit=2)
    @evidence recorded
    """
    size = min(limit, 100)
    params = {"q": query, "fl[]": FIELDS, "sort[]": SORTS.get(sort), "rows": size, "output": "json"}

    async def page(number: int) -> RecordPage:
        reply = await seedb.fetch(f"{SITE}/advancedsearch.php", params={**params, "page": number}, shape=dict)
        if "error" in reply:
            raise seedb.Error("BAD_VALUE", f"the archive says: {reply['error']}", "check the query")
        rows = [_item(row, _prose.excerpt) for row in dig(reply, "response.docs")]
        total = dig(reply, "response.numFound")
        following = number + 1 if number * size < SEARCH_REACH else None
        return seedb.ListPage(rows, following, total=total, more=number * size < total)

    return seedb.paged(page, limit, start=1, empty=f"nothing matches {query!r}")


async def item(item: str, *, derived: bool = False) -> Record:
    """An item with its original files, by identifier or address; `--derived` adds converted copies.

    @example item("nasa")
    @evidence recorded
    """
    id = seedb.find_id(item, r"[\w@.-]+", r"archive\.org/(?:details|download|metadata)/{}", what="an item")
    reply: Json = await seedb.fetch(f"{SITE}/metadata/{id}")
    if isinstance(reply, str):
        raise seedb.changed("the item's metadata is not JSON")
    if "metadata" not in reply:
        raise seedb.Error("NOT_FOUND", f"there is no item {id}, or it is withheld", "check the identifier")
    files = [
        record(
            url=f"{SITE}/download/{id}/{quote(dig(file, 'name'))}",
            format=file.get("format"),
            bytes=seedb.parse_count(file.get("size")),
        )
        for file in dig(reply, "files", [])
        if derived or file.get("source") == "original"
    ]
    about = reply["metadata"]
    return _item(about, str) | record(
        collections=_list(about, "collection"), tags=_list(about, "subject"), files=files
    )


def _timestamp(time: str | None) -> str | None:
    if time and not re.fullmatch(r"\d{4}([-T: ]?\d\d){0,5}(Z|\+00:00)?", time):
        raise seedb.Error("BAD_VALUE", f"{time!r} is not a time", "write 2015, 2015-03 or 2015-03-01")
    return time and re.sub(r"\D", "", time.removesuffix("+00:00"))


async def _ask_wayback(url: str, **options: Any) -> seedb.Response:
    response = await seedb.request(url, **options)
    if response.status >= 400 and "memento-datetime" in response.headers:
        message = f"the page answered {response.status} when it was captured"
        raise seedb.Error("NOT_FOUND", message, "choose a good capture with `snapshots`")
    if response.status == 403:
        raise seedb.Error("BLOCKED", "the site is excluded from the Wayback Machine", "try another source")
    # A capture of a login page or of a challenge is still the answer.
    return response if response.status < 400 else response.check()


def _capture(time: str, original: str, status: str = "") -> Record:
    link = original if "://" in original else f"http://{original}"
    code = int(status) if status.isdigit() else None
    return record(url=f"{WAYBACK}/web/{time}/{link}", link=link, published=iso_date(time), status=code)


def _indexed(line: str) -> Record:
    found = re.fullmatch(r"\S+ (\d{14}) (.+) (\S+) (\S+) (\S+) \S+", line)
    if not found:
        raise seedb.changed("a line of the index does not have its seven columns")
    time, original, kind, status, digest = found.groups()
    return _capture(time, original, status) | {"type": kind, "digest": digest}


def _list(row: Json, key: str) -> list[str]:
    """A field's values as a list, since any field may hold one or several."""
    value = row.get(key) or []
    return [str(one) for one in (value if isinstance(value, list) else [value])]


def _item(row: Json, shorten: Callable[[str], str]) -> Record:
    date = dig(_list(row, "date"), "0", None)
    return record(
        url=f"{SITE}/details/{dig(row, 'identifier')}",
        id=row["identifier"],
        title="; ".join(_list(row, "title")),
        author=_prose.names(_list(row, "creator")),
        published=iso_date(date),
        date=None if iso_date(date) else date,
        type=row.get("mediatype"),
        downloads=row.get("downloads"),
        text=shorten(seedb.html_text("<br>".join(_list(row, "description")))),
    )
