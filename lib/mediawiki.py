"""Any MediaWiki site, through its API, from your tab and so with your login.

`--site` is the wiki's address, or that of any page on it. A page is a title, or an address, which needs no
`--site`. The examples run against the wiki that `./dev apps` starts.
"""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urljoin, urlsplit

import _software
from _refusals import need_login, not_found
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.2

PAGE = 500
# By the address given: that of the API, and that of a page, in which `$1` stands for the title.
_known: dict[str, tuple[str, str]] = {}


async def search(query: str, *, site: str, namespace: int = 0, limit: int = 20) -> Records:
    """Search pages, matching titles first; `updated` is the last edit. Namespace 0 holds the articles.

    @example search("harbour", site="http://wiki.test", limit=3)
    @evidence live 2026-12-29
    """
    wiki = await _open(site)
    params = {"list": "search", "srsearch": query, "srnamespace": namespace, "srlimit": min(limit, 50)}

    async def page(cursor: Params) -> RecordPage:
        reply = await wiki.ask(**params, **cursor)
        rows = [] if "error" in reply else dig(reply, "query.search")
        found = [
            wiki.page(row)
            | record(
                updated=iso_date(row.get("timestamp")),
                words=row.get("wordcount"),
                text=" ".join(seedb.html_text(row.get("snippet")).split()),
            )
            for row in rows
        ]
        if "continue" in reply:
            return seedb.ListPage(found, cursor | reply["continue"], more=True)
        # The database's own search keeps titles and texts apart. Other engines refuse to search titles.
        if cursor["srwhat"] == "title":
            in_texts = await page({"srwhat": "text"})
            return seedb.ListPage([*found, *in_texts.records], in_texts.next, more=in_texts.more)
        return seedb.ListPage(found, more=False)

    return seedb.paged(page, limit, start={"srwhat": "title"}, empty=f"nothing matches {query!r}")


async def page(
    page: str, *, site: str | None = None, source: bool = False, revision: int | None = None
) -> Record:
    """A page as Markdown, or with `--source` as wikitext; `--revision` is an `id` from `history`.

    @example page("Harbour", site="http://wiki.test")
    @evidence live 2026-12-29
    """
    wiki = await _open(site, page)
    revision = revision or _number(page, "oldid")
    which = {"oldid": revision} if revision else {"page": await wiki.title(page), "redirects": 1}
    text = "wikitext" if source else "text"
    quiet = dict.fromkeys(("disableeditsection", "disabletoc", "disablelimitreport"), 1)
    found = dig(await wiki.ask(action="parse", prop=f"{text}|revid|categories", **which, **quiet), "parse")
    return wiki.page(found) | record(
        revision=str(dig(found, "revid")),
        tags=[dig(one, "category").replace("_", " ") for one in dig(found, "categories", [])],
        text=dig(found, text) if source else seedb.html_markdown(dig(found, text), wiki.api),
    )


async def history(page: str, *, site: str | None = None, limit: int = 20) -> Records:
    """A page's revisions, newest first; `text` is each edit's summary.

    @example history("Harbour", site="http://wiki.test")
    @evidence live 2026-12-29
    """
    wiki = await _open(site, page)
    title = await wiki.title(page)

    def revisions(query: Json) -> list[Record]:
        found = dig(query, "pages.0", {"missing": True})
        if found.keys() & {"missing", "invalid", "special"}:
            raise not_found(f"there is no page {title!r}")
        return [wiki.edit(row, found["title"], dig(row, "size")) for row in dig(found, "revisions")]

    asked = {"titles": title, "redirects": 1, "rvprop": "ids|timestamp|user|comment|size|flags"}
    return wiki.listing(revisions, limit, prop="revisions", rvlimit=min(limit, PAGE), **asked)


async def changes(*, site: str, limit: int = 20) -> Records:
    """The latest edits and new pages; `text` is each edit's summary.

    @example changes(site="http://wiki.test", limit=3)
    @evidence live 2026-12-29
    """
    wiki = await _open(site)

    def edits(query: Json) -> list[Record]:
        return [wiki.edit(row, dig(row, "title"), row.get("newlen")) for row in dig(query, "recentchanges")]

    asked = {"rctype": "edit|new", "rcprop": "title|ids|timestamp|user|comment|sizes|flags"}
    return wiki.listing(edits, limit, list="recentchanges", rclimit=min(limit, PAGE), **asked)


async def category(name: str, *, site: str | None = None, limit: int = 50) -> Records:
    """The pages, files and subcategories in a category.

    @example category("Piers", site="http://wiki.test", limit=3)
    @evidence live 2026-12-29
    """
    wiki = await _open(site, name)
    title = await wiki.title(name)
    # The word for a category differs by language, so the wiki decides whether the title has it.
    if dig(await wiki.ask(titles=title), "query.pages.0.ns", None) != 14:
        title = f"Category:{title}"
    return wiki.pages("categorymembers", limit, cmtitle=title, cmlimit=min(limit, PAGE))


async def pages(prefix: str = "", *, site: str, namespace: int = 0, limit: int = 50) -> Records:
    """All pages by title, or those whose title starts so. Redirects are left out.

    @example pages("Pier", site="http://wiki.test", limit=3)
    @evidence live 2026-12-29
    """
    asked = {"apprefix": prefix or None, "apnamespace": namespace, "apfilterredir": "nonredirects"}
    return (await _open(site)).pages("allpages", limit, aplimit=min(limit, PAGE), **asked)


async def backlinks(page: str, *, site: str | None = None, limit: int = 50) -> Records:
    """The pages that link or redirect to a page.

    @example backlinks("Harbour", site="http://wiki.test", limit=3)
    @evidence live 2026-12-29
    """
    wiki = await _open(site, page)
    return wiki.pages("backlinks", limit, bltitle=await wiki.title(page), bllimit=min(limit, PAGE))


class _MediaWiki:
    def __init__(self, tab: seedb.Tab, api: str, page_address: str = "") -> None:
        self._tab, self.api, self.page_address = tab, api, page_address

    async def ask(self, **params: Any) -> Json:
        params = {"action": "query", **params, "format": "json", "formatversion": 2}
        reply = await self._tab.fetch(self.api, params=params, shape=dict)
        code = dig(reply, "error.code", "")
        if code in ("", "search-title-disabled"):
            return reply
        said = f"the wiki says: {dig(reply, 'error.info', code)}"
        if code in ("readapidenied", "accessdenied", "permissiondenied"):
            raise need_login(urljoin(self.api, "index.php"), said)
        if code in ("missingtitle", "nosuchrevid", "nosuchpageid"):
            raise not_found(said)
        if code in ("ratelimited", "maxlag") or "busy" in code:
            raise seedb.Error("BLOCKED", said, "try later")
        raise seedb.Error("BAD_VALUE", said, "check the arguments")

    def listing(self, convert: Callable[[Json], list[Record]], limit: int, **params: Any) -> Records:
        async def page(cursor: Params) -> RecordPage:
            reply = await self.ask(**params, **cursor)
            return seedb.ListPage(
                convert(dig(reply, "query")), reply.get("continue"), more="continue" in reply
            )

        return seedb.paged(page, limit, start={}, empty="the wiki lists no such pages")

    def pages(self, name: str, limit: int, **params: Any) -> Records:
        return self.listing(
            lambda query: [self.page(row) for row in dig(query, name)], limit, list=name, **params
        )

    def page(self, row: Json) -> Record:
        return record(url=self._url(dig(row, "title")), id=str(row.get("pageid") or ""), title=row["title"])

    def edit(self, row: Json, title: str, size: int | None) -> Record:
        id, address = str(dig(row, "revid")), self._url(title)
        return record(
            url=f"{address}{'&' if '?' in address else '?'}oldid={id}",
            id=id,
            title=title,
            author=row.get("user"),
            published=iso_date(dig(row, "timestamp")),
            bytes=size,
            minor=row.get("minor") or None,
            text=row.get("comment"),
        )

    async def title(self, page: str) -> str:
        """A page's title, given as itself or in an address."""
        title = page.strip()
        if _software.is_address(page):
            address, folder = urlsplit(title), urlsplit(self.page_address).path.partition("$1")[0]
            in_path = unquote(address.path).removeprefix(unquote(folder))
            title = dig(parse_qs(address.query), "title.0", "" if in_path.startswith("/") else in_path)
            for name, key in (("curid", "pageids"), ("oldid", "revids")):
                if title in ("", "index.php") and (number := _number(page, name)):
                    title = dig(await self.ask(**{key: str(number)}), "query.pages.0.title", "")
        if not title or "|" in title:
            raise seedb.Error("BAD_VALUE", f"{page[:200]!r} names no page", "give one title, or its address")
        return title

    def _url(self, title: str) -> str:
        return self.page_address.replace("$1", quote(title.replace(" ", "_"), safe="/:(),"))


def _number(page: str, name: str) -> int | None:
    value = dig(parse_qs(urlsplit(page).query), f"{name}.0", "") if _software.is_address(page) else ""
    return int(value) if value.isdecimal() else None


async def _open(site: str | None, page: str = "") -> _MediaWiki:
    tab = await _software.tab_on(site, page)
    for api, page_address in _known.values():
        if tab.url.startswith(page_address.partition("$1")[0]):
            return _MediaWiki(tab, api, page_address)
    if tab.url not in _known:
        _known[tab.url] = await _discover(tab, is_page=_software.is_address(page))
    return _MediaWiki(tab, *_known[tab.url])


async def _discover(tab: seedb.Tab, *, is_page: bool) -> tuple[str, str]:
    """The address of the API, and that of a page with `$1` for its title."""
    asked = {"action": "query", "meta": "siteinfo", "format": "json", "formatversion": 2}
    api = tab.url.partition("?")[0].removesuffix("/api.php").rstrip("/") + "/api.php"
    guess = None if is_page else await tab.request(api, params=asked)
    reply = guess.json() if guess and "json" in guess.headers.get("content-type", "") else None
    if not dig(reply, "query.general", None):
        api = api if dig(reply, "error.code", "") == "readapidenied" else await _linked_api(tab)
        reply = await _MediaWiki(tab, api).ask(meta="siteinfo")
    about = dig(reply, "query.general")
    return api, urljoin(api, dig(about, "server") + dig(about, "articlepath"))


async def _linked_api(tab: seedb.Tab) -> str:
    """The API that the site's page names. Every page does, even a private wiki's login form."""
    response = await tab.request(tab.url)
    for link in seedb.parse_html(response.text).xpath("//link[@rel='EditURI']/@href"):
        if urlsplit(link).path.endswith("/api.php"):
            # Only the path, so that a page cannot send the user's requests to another host.
            return urljoin(response.url, "/" + urlsplit(link).path.lstrip("/"))
    raise _software.runs_other_software(response, "MediaWiki")
