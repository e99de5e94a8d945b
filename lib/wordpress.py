"""Any WordPress site, through its REST API, from your tab and so with your login.

`--site` is its address, or that of any page on it. A post is an id, a slug, or an address, which needs no
`--site`. Sites on wordpress.com's simple plans have another API. The examples run against the blog that
`./dev apps` starts.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, Literal
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

import _prose
import _software
from _fields import rows
from _refusals import need_login, not_found
from _typedefs import Json, Record, RecordPage, Records

import seedb
from seedb import dig, html_text, iso_date, record

PACE = 0.2

PAGE = 100
BRIEF = "id,link,type,status,title,excerpt,date_gmt,_links,_embedded"
# Every answer of the API names its root, even a refusal. The site's home stands at the start.
API_LINK = r'<([^>]*?)(?:index\.php|wp-json/|\?)[^>]*>; rel="https://api\.w\.org/"'
# By the site's home: the folder of its login page, and the nonce that makes the API heed the login.
_known: dict[str, tuple[str, str | None]] = {}


async def search(query: str, *, site: str, limit: int = 20) -> Records:
    """Search published posts, pages and other content; `type` tells which.

    @example search("harbour", site="http://blog.test", limit=3)
    @evidence live 2026-12-29
    """

    def hit(row: Json) -> Record:
        found = dig(row, "_embedded.self.0", {})
        return record(
            url=dig(row, "url"),
            id=str(dig(row, "id")),
            type=row.get("subtype"),
            title=html_text(dig(row, "title")),
            text=_prose.excerpt(html_text(dig(found, "excerpt.rendered", ""))),
        )

    blog = await _open(site)
    return blog.listing(
        "/wp/v2/search", hit, limit, f"nothing matches {query!r}", search=query, _embed="self"
    )


async def posts(
    *,
    site: str,
    kind: str = "posts",
    category: str | None = None,
    tag: str | None = None,
    query: str | None = None,
    status: Literal["publish", "draft", "pending", "future", "private"] = "publish",
    limit: int = 20,
) -> Records:
    """Posts, newest first. `--kind` is also `pages` or a site's own type; a category or tag is its `id`.

    @example posts(site="http://blog.test", category="piers", limit=3)
    @login optional for any status but `publish`
    @evidence live 2026-12-29
    """
    blog = await _open(site)
    kind = seedb.find_id(kind, r"[\w-]+", what="a type such as posts or pages")
    if status != "publish":
        blog.require_login(f"{status} posts")
    terms = {
        name: await blog.term(name, slug) for name, slug in (("categories", category), ("tags", tag)) if slug
    }
    if terms and kind == "pages":
        raise seedb.Error("BAD_VALUE", "pages have no categories or tags", "leave out --kind")
    params = {"search": query, "status": status, "_embed": "author", "_fields": BRIEF, **terms}
    return blog.listing(f"/wp/v2/{kind}", _post, limit, f"there are no such {kind}", **params)


async def post(post: str, *, site: str | None = None) -> Record:
    """A post or page as Markdown. `protected` marks one whose text is behind a password.

    @example post("harbour", site="http://blog.test")
    @login optional for drafts and private posts
    @evidence live 2026-12-29
    """
    blog = await _open(site, post)
    row = (await blog.get(await blog.route(post), _embed="author,wp:term")).json(dict)
    terms = [
        term for group in dig(row, ["_embedded", "wp:term"], []) if isinstance(group, list) for term in group
    ]
    return record(
        **_post(row)
        | {
            "updated": iso_date(row.get("modified_gmt")),
            "tags": [html_text(dig(term, "name")) for term in terms],
            "protected": dig(row, "content.protected", False) or None,
            "text": seedb.html_markdown(dig(row, "content.rendered"), row["link"]),
        }
    )


async def comments(post: str, *, site: str | None = None, limit: int = 100) -> Records:
    """A post's approved comments, oldest first, each before its replies; `depth` counts from 0.

    @example comments("harbour", site="http://blog.test")
    @evidence live 2026-12-29
    """
    blog = await _open(site, post)
    id = (await blog.route(post)).rpartition("/")[2]
    empty = f"post {id} has no comments"
    # A reply may stand on any later page, so all are read.
    found = [
        one
        async for one in blog.listing("/wp/v2/comments", _comment, sys.maxsize, empty, post=id, order="asc")
    ]
    known = {one["id"] for one in found}
    replies = defaultdict(list)
    for one in found:
        replies[one["parent"] if one.get("parent") in known else None].append(one)

    def walk(parent: str | None, depth: int) -> Iterator[Record]:
        for one in replies[parent]:
            yield one | {"depth": depth}
            yield from walk(one["id"], depth + 1)

    return seedb.take(walk(None, 0), limit)


async def history(post: str, *, site: str | None = None, limit: int = 10) -> Records:
    """A post's saved revisions, newest first, each with its whole text.

    @example history("harbour", site="http://blog.test")
    @login required as someone who may edit the post
    @evidence live 2026-12-29
    """
    blog = await _open(site, post)
    blog.require_login("revisions")

    def revision(row: Json) -> Record:
        return record(
            url=f"{blog.admin}wp-admin/revision.php?revision={dig(row, 'id')}",
            id=str(row["id"]),
            title=html_text(dig(row, "title.rendered", "")),
            author_id=str(dig(row, "author")),
            published=iso_date(dig(row, "date_gmt")),
            text=seedb.html_markdown(dig(row, "content.rendered", ""), blog.home),
        )

    return blog.listing(f"{await blog.route(post)}/revisions", revision, limit, "the post has no revisions")


async def categories(*, site: str, tags: bool = False, limit: int = 100) -> Records:
    """The categories by name, or the `--tags`, with how many posts each has.

    @example categories(site="http://blog.test")
    @evidence live 2026-12-29
    """

    def term(row: Json) -> Record:
        name = html_text(dig(row, "name"))
        return record(url=dig(row, "link"), id=unquote(dig(row, "slug")), title=name, posts=row.get("count"))

    name = "tags" if tags else "categories"
    return (await _open(site)).listing(f"/wp/v2/{name}", term, limit, f"the site has no {name}")


class _Blog:
    def __init__(self, tab: seedb.Tab, home: str) -> None:
        self._tab, self.home = tab, home
        self.admin, self._nonce = _known[home]

    def require_login(self, what: str) -> None:
        if not self._nonce:
            raise need_login(f"{self.admin}wp-login.php", f"{what} are only for signed-in users")

    async def get(self, route: str, **params: Any) -> seedb.Response:
        """`rest_route` works whichever form of links the site has chosen."""
        headers = {"x-wp-nonce": self._nonce} if self._nonce else {}
        response = await self._tab.request(self.home, params={"rest_route": route, **params}, headers=headers)
        if response.status < 400 or "json" not in response.headers.get("content-type", ""):
            return response.check()
        said = f"the site says: {html_text(dig(response.json(), 'message', 'no reason'))}"
        if response.status in (401, 403):
            raise need_login(f"{self.admin}wp-login.php", said)
        if response.status == 404:
            raise not_found(said)
        if response.status == 400:
            raise seedb.Error("BAD_VALUE", said, "check the arguments")
        return response.check()

    def listing(
        self, route: str, convert: Callable[[Json], Record], limit: int, empty: str, **params: Any
    ) -> Records:
        async def page(number: int) -> RecordPage:
            response = await self.get(route, **params, per_page=min(limit, PAGE), page=number)
            found = [convert(row) for row in rows(response.json())]
            total, pages = (
                seedb.parse_count(response.headers.get(f"x-wp-total{end}")) for end in ("", "pages")
            )
            if pages is None:
                return seedb.ListPage(found, number + 1 if len(found) == min(limit, PAGE) else None)
            # The total of unpublished posts includes those of others, which the user may not see.
            exact = total if params.get("status", "publish") == "publish" else None
            return seedb.ListPage(found, number + 1, total=exact, more=number < pages)

        return seedb.paged(page, limit, start=1, empty=empty)

    async def term(self, name: str, slug: str) -> Json:
        """The number of a category or tag."""
        if not (found := rows((await self.get(f"/wp/v2/{name}", slug=slug, _fields="id")).json())):
            raise seedb.Error(
                "NOT_FOUND", f"there is no {slug!r} among the {name}", "see them with `categories`"
            )
        return dig(found, "0.id")

    async def route(self, post: str) -> str:
        """The API's route to a post, such as `/wp/v2/pages/7`."""
        name = post.strip()
        if _software.is_address(post):
            address = urlsplit(name)
            query = parse_qs(address.query)
            name = dig(query, "p.0", None) or dig(query, "page_id.0", "")
            if not name.isdecimal() or "post_type" in query:
                return await self._linked_route(post.strip())
        for kind in ("posts", "pages"):
            if not name.isdecimal():
                if found := rows((await self.get(f"/wp/v2/{kind}", slug=name or "-", _fields="id")).json()):
                    return f"/wp/v2/{kind}/{dig(found, '0.id')}"
                continue
            try:
                await self.get(f"/wp/v2/{kind}/{name}", _fields="id")
                return f"/wp/v2/{kind}/{name}"
            except seedb.Error as error:
                if error.code != "NOT_FOUND":
                    raise
        raise seedb.Error("NOT_FOUND", f"there is no post or page {name!r}", "give its address")

    async def _linked_route(self, url: str) -> str:
        """A post's page names its route in its head."""
        page = seedb.parse_html(await self._tab.fetch(url, shape=str))
        for link in page.xpath("//link[@rel='alternate'][@type='application/json']/@href"):
            if found := re.search(r"/wp/v2/(?!categories/|tags/|users/)[\w-]+/\d+$", unquote(link)):
                return found[0]
        raise seedb.Error("BAD_VALUE", f"{url[:200]} does not say which post it is", "give its id or slug")


async def _open(site: str | None, post: str = "") -> _Blog:
    tab = await _software.tab_on(site, post)
    place = re.split(r"[?#]|(?<=/)wp-(?:admin|json|login\.php)\b", tab.url)[0]
    # Of a network of sites in folders, an address may belong to another than the one known.
    home = place.rstrip("/") + "/"
    if home not in _known:
        response = await tab.request(place, params={"rest_route": "/", "_fields": "url,home"})
        about = response.json() if "json" in response.headers.get("content-type", "") else None
        # A site may keep its whole API for signed-in users.
        is_closed = response.status in (401, 403) and dig(about, "code", None)
        if not is_closed and not dig(about, "home", None):
            raise _software.runs_other_software(response, "WordPress")
        home = root[1] if (root := re.search(API_LINK, response.headers.get("link", ""))) else home
        # Only the paths, so that a site cannot send the user's requests to another host.
        paths = (urlsplit(dig(about, key, home)).path.strip("/") for key in ("home", "url"))
        home, admin = (urljoin(response.url, f"/{path}/" if path else "/") for path in paths)
        if home not in _known:
            # A guest is answered `0`.
            answer = await tab.request(f"{admin}wp-admin/admin-ajax.php", params={"action": "rest-nonce"})
            _known[home] = (
                admin,
                answer.text.strip() if re.fullmatch(r"\s*\w[\w-]+\s*", answer.text) else None,
            )
    return _Blog(tab, home)


def _post(row: Json) -> Record:
    return record(
        url=dig(row, "link"),
        id=str(dig(row, "id")),
        type=row.get("type"),
        status=None if row.get("status") == "publish" else row.get("status"),
        title=html_text(dig(row, "title.rendered", "")),
        author=dig(row, "_embedded.author.0.name", None),
        published=iso_date(row.get("date_gmt")),
        text=_prose.excerpt(html_text(dig(row, "excerpt.rendered", ""))),
    )


def _comment(row: Json) -> Record:
    return record(
        url=dig(row, "link"),
        id=str(dig(row, "id")),
        author=html_text(row.get("author_name")),
        published=iso_date(dig(row, "date_gmt")),
        parent=str(row.get("parent") or ""),
        text=seedb.html_markdown(dig(row, "content.rendered")),
    )
