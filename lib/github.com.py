"""GitHub, through its REST API; `trending` reads the page, which has no API.

The browser's login does not count here. Set GITHUB_TOKEN or GH_TOKEN for private repositories, `code`, and
more than 60 requests an hour (10 searches a minute). A search reaches its first 1,000 hits. Discussions
are left out: only GraphQL has them. `score` is a repository's stars, or a post's reactions. As GitHub
counts them, `open_issues` includes pull requests.
"""

import re
import sys
from collections.abc import Callable
from typing import Any, Literal
from urllib.parse import quote, urlsplit

import _prose
import _web
from _typedefs import Element, Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.2

SITE = "https://github.com"
API = "https://api.github.com"
REPO = r"[\w-]+/(?!\.+(?![\w.-]))[\w.-]+"
READ_COMMENTS = 300
SEARCH_REACH = 1000


async def search(
    query: str, *, sort: Literal["relevance", "stars", "forks", "updated"] = "relevance", limit: int = 20
) -> Records:
    """Search repositories. The query may hold `language:`, `stars:>`, `topic:` and `pushed:>`.

    @example search("sqlite language:python", limit=2)
    @evidence recorded
    """
    order = None if sort == "relevance" else sort
    return _listing("/search/repositories", _repo, limit, f"nothing matches {query!r}", q=query, sort=order)


async def repo(name: str, *, readme: bool = False) -> Record:
    """A repository, by `owner/name` or address; `--readme` adds that file's text.

    @example repo("python/cpython", readme=True)
    @evidence recorded
    """
    path = f"/repos/{_repo_name(name)}"
    row = await _get(path)
    return _repo(row) | record(
        watchers=row.get("subscribers_count"),
        open_issues=row.get("open_issues_count"),
        branch=row.get("default_branch"),
        readme=await _readme(path) if readme else None,
    )


async def issues(
    repo: str = "",
    *,
    query: str | None = None,
    kind: Literal["issue", "pr"] = "issue",
    state: Literal["open", "closed", "all"] = "open",
    sort: Literal["created", "updated", "comments", "reactions"] | None = None,
    limit: int = 20,
) -> Records:
    """A repository's issues or pull requests; with `--query`, a search of them there or everywhere.

    @example issues("python/cpython", limit=2)
    @example issues(query="segfault", kind="pr", limit=1)
    @evidence recorded
    """
    if not repo and not query:
        raise seedb.Error("USAGE", "there is nothing to list", "give a repository, --query, or both")

    def brief(row: Json) -> Record:
        return _issue(row, _prose.excerpt(row.get("body")))

    def unless_pull_request(row: Json) -> Record | None:
        return None if "pull_request" in row else brief(row)

    empty = f"no {kind} matches (--state {state})"
    if query or kind == "pr" or sort == "reactions":
        # A qualifier in the query wins over the option that would contradict it.
        asked = set(re.findall(r"\b(?:is|type|state):(\w+)", query or ""))
        terms: list[str | Literal[False] | None] = [query, repo and f"repo:{_repo_name(repo)}"]
        kind = "pr" if asked & {"merged", "unmerged", "draft"} else kind
        terms.append(not asked & {"issue", "pr", "pull"} and f"is:{kind}")
        terms.append(state != "all" and not asked & {"open", "closed", "merged"} and f"is:{state}")
        order = sort or (None if query else "created")
        return _listing(
            "/search/issues", brief, limit, empty, q=" ".join(term for term in terms if term), sort=order
        )
    # Pull requests are mixed in, so ask for whole pages.
    path = f"/repos/{_repo_name(repo)}/issues"
    return _listing(path, unless_pull_request, limit, empty, per_page=100, state=state, sort=sort)


async def issue(issue: str) -> Record:
    """An issue or pull request with its whole opening post, by `owner/name#number` or address.

    @example issue("python/cpython#100000")
    @evidence recorded
    """
    row = await _get(_issue_path(issue))
    return _issue(row, row.get("body"))


async def comments(issue: str, *, limit: int = 100) -> Records:
    """The conversation under an issue or pull request, oldest first. Reviews of code are not in it.

    @example comments("python/cpython#100000", limit=2)
    @evidence recorded
    """
    return _listing(f"{_issue_path(issue)}/comments", _comment, limit, f"{issue} has no comments")


async def releases(repo: str, *, latest: bool = False, limit: int = 10) -> Record | Records:
    """Releases, newest first. `--latest`, or a release's address, gives one with its whole notes.

    @example releases("cli/cli", limit=1)
    @example releases("cli/cli", latest=True)
    @evidence recorded
    """
    path = f"/repos/{_repo_name(repo)}/releases"
    tag = re.search(r"/releases/tag/([^?#]+)", repo)
    if tag or latest:
        row = await _get(f"{path}/tags/{tag[1]}" if tag and not latest else f"{path}/latest")
        return _release(row, row.get("body"))
    return _listing(
        path, lambda row: _release(row, _prose.excerpt(row.get("body"))), limit, f"{repo} has no releases"
    )


async def code(query: str, *, limit: int = 20) -> Records:
    """Search files. It needs a token in GITHUB_TOKEN.

    @example code("PyObject_Call repo:python/cpython", limit=1)
    @login required
    @evidence recorded
    """

    def file(row: Json) -> Record:
        return record(
            url=dig(row, "html_url"),
            title=dig(row, "path"),
            repo=dig(row, "repository.full_name"),
            text="\n…\n".join(dig(match, "fragment") for match in dig(row, "text_matches", [])),
        )

    return _listing("/search/code", file, limit, f"no file matches {query!r}", "text-match+json", q=query)


async def user(name: str) -> Record:
    """A user or an organisation, by name or address.

    @example user("octocat")
    @evidence recorded
    """
    login = seedb.find_id(name.removeprefix("@"), r"[\w-]+", r"github\.com/(?:orgs/)?{}", what="a user")
    row = await _get(f"/users/{login}")
    return record(
        url=f"{SITE}/{dig(row, 'login')}",
        id=row["login"],
        title=row.get("name"),
        published=iso_date(row.get("created_at")),
        company=row.get("company"),
        followers=row.get("followers"),
        repos=row.get("public_repos"),
        text=row.get("bio"),
    )


async def trending(
    language: str = "",
    *,
    since: Literal["daily", "weekly", "monthly"] = "daily",
    spoken: str | None = None,
    limit: int = 25,
) -> Records:
    """Trending repositories, one page of them; `gained` is the period's stars. `--spoken` is like `zh`.

    @example trending(limit=1)
    @evidence recorded
    """
    url = f"{SITE}/trending/{quote(language.lower().replace(' ', '-'), safe='')}".rstrip("/")
    params = {"since": since, "spoken_language_code": spoken}
    page = seedb.parse_html(await seedb.fetch(url, params=params, shape=str))
    rows = page.cssselect("article.Box-row")
    if not rows and not page.cssselect(".blankslate"):
        raise seedb.changed("the page has no `article.Box-row`")
    return seedb.take(map(_trend, rows), limit, empty="nothing is trending there")


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """A repository with its README, or an issue or pull request with its conversation.

    @example read("https://github.com/python/cpython/issues/100000")
    @example read("https://github.com/python/cpython")
    """
    address = urlsplit(tab.url)
    place = re.fullmatch(rf"/{REPO}(/(?:issues|pull)/\d+)?/?", address.path)
    if address.hostname not in ("github.com", "www.github.com") or not place:
        return None
    try:
        return await (_read_issue if place[1] else _read_repo)(tab.url)
    except seedb.Error as error:
        # The browser may see what the API refuses: a private repository, or a page such as /settings/keys.
        if error.code in ("NOT_FOUND", "BLOCKED", "NEED_LOGIN"):
            return None
        raise


async def _read_repo(url: str) -> Record:
    found = await repo(url, readme=True)
    shown = ("language", "license", "forks", "open_issues", "pushed", "archived", "link")
    facts = [f"stars: {found.get('score')}", *(f"{key}: {found[key]}" for key in shown if key in found)]
    return _prose.page(found, found.get("text"), " · ".join(facts), found.get("readme"))


async def _read_issue(url: str) -> Record:
    found = await issue(url)
    count = found.get("comments", 0)
    replies = [reply async for reply in await comments(url, limit=READ_COMMENTS)] if count else []
    rest = count > READ_COMMENTS and f"The first {READ_COMMENTS} of {count} comments; `comments` gives all."
    facts = " · ".join([found["type"], found["state"], *found.get("tags", ())])
    reviews = found["type"] == "pr" and f"Changes and their reviews: {found['url']}/files"
    return _prose.page(found, facts, found.get("text"), reviews, rest, _prose.discussion(replies))


def _repo_name(name: str) -> str:
    found = seedb.find_id(name, REPO, r"github\.com[/:](?:repos/)?{}", what="a repository (owner/name)")
    return found.removesuffix(".git")


def _issue_path(issue: str) -> str:
    found = re.search(rf"(?:^|github\.com/)({REPO})(?:#|/issues/|/pull/)(\d+)\b", issue.strip())
    if not found:
        raise seedb.Error("BAD_VALUE", f"{issue!r} is not an issue", "give owner/name#number, or its address")
    return f"/repos/{found[1]}/issues/{found[2]}"


async def _request(url: str, params: Params | None = None, media: str | None = None) -> seedb.Response:
    headers = {
        "accept": f"application/vnd.github.{media}" if media else "application/vnd.github+json",
        "x-github-api-version": "2022-11-28",
        **_web.key_header("authorization", "GITHUB_TOKEN", "GH_TOKEN", prefix="Bearer "),
    }
    response = await seedb.request(url, params=params, headers=headers)
    if response.status == 401:
        raise seedb.Error("NEED_LOGIN", "GitHub wants a valid token", "put one in GITHUB_TOKEN")
    if response.status in (403, 429) and response.headers.get("x-ratelimit-remaining") == "0":
        until = iso_date(response.headers.get("x-ratelimit-reset")) or "later"
        raise seedb.Error("BLOCKED", f"the rate limit is spent until {until}", "wait, or set GITHUB_TOKEN")
    if response.status in (403, 422) and "json" in response.headers.get("content-type", ""):
        body = response.json()
        reason = dig(body, "errors.0.message", None) or dig(body, "message", "no reason")
        if response.status == 403:
            code, hint = "BLOCKED", "wait some minutes" if "rate limit" in reason else "check GITHUB_TOKEN"
        else:
            code, hint = "NOT_FOUND" if "cannot be searched" in reason else "BAD_VALUE", "check the arguments"
        raise seedb.Error(code, f"GitHub says: {reason}", hint)
    return response.check()


async def _get(path: str) -> Record:
    return (await _request(API + path)).json(dict)


def _listing(
    path: str,
    convert: Callable[[Json], Record | None],
    limit: int,
    empty: str,
    media: str | None = None,
    **params: Any,
) -> Records:
    """A list's records. `convert(row)` gives a row's record, or None to leave it out."""
    params = {"per_page": min(limit, 100), **params}

    async def page(link: str | None) -> RecordPage:
        response = await _request(link or API + path, None if link else params, media)
        body = response.json()
        if dig(body, "incomplete_results", False):
            if not body.get("items"):
                raise seedb.Error("TIMEOUT", "GitHub gave up on the search", "narrow it, or try again")
            print("GitHub cut the search short, so some matches may be missing", file=sys.stderr)
        rows = seedb.validate(dig(body, "items") if "q" in params else body, list[dict[str, Json]])
        link, total = _web.next_link(response), dig(body, "total_count", None)
        found = filter(None, map(convert, rows))
        if path == "/search/code":  # Its total is only an estimate.
            return seedb.ListPage(found, link, more=bool(link) or (total or 0) > SEARCH_REACH)
        return seedb.ListPage(found, link, total=total, more=bool(link))

    return seedb.paged(page, limit, empty=empty)


async def _readme(path: str) -> str | None:
    try:
        return (await _request(f"{API}{path}/readme", media="raw")).text
    except seedb.Error as error:
        if error.code != "NOT_FOUND":
            raise
        return None


def _repo(row: Json) -> Record:
    homepage = row.get("homepage") or ""
    return record(
        url=dig(row, "html_url"),
        id=dig(row, "full_name"),
        title=row["full_name"],
        link=homepage if "://" in homepage or not homepage else f"https://{homepage}",
        published=iso_date(row.get("created_at")),
        pushed=iso_date(row.get("pushed_at")),
        score=dig(row, "stargazers_count"),
        forks=row.get("forks_count"),
        language=row.get("language"),
        license=dig(row, "license.spdx_id", None),
        archived=row.get("archived") or None,
        tags=row.get("topics"),
        text=row.get("description"),
    )


def _issue(row: Json, text: str | None) -> Record:
    name = _repo_name(dig(row, "html_url"))
    return record(
        url=row["html_url"],
        id=f"{name}#{dig(row, 'number')}",
        type="pr" if "pull_request" in row else "issue",
        title=dig(row, "title"),
        state="merged" if dig(row, "pull_request.merged_at", None) else dig(row, "state"),
        author=dig(row, "user.login", None),
        published=iso_date(row.get("created_at")),
        score=dig(row, "reactions.total_count", None),
        comments=row.get("comments"),
        tags=[dig(label, "name") for label in dig(row, "labels", [])],
        text=text,
    )


def _comment(row: Json) -> Record:
    return record(
        url=dig(row, "html_url"),
        id=str(dig(row, "id")),
        author=dig(row, "user.login", None),
        published=iso_date(row.get("created_at")),
        score=dig(row, "reactions.total_count", None),
        text=dig(row, "body"),
    )


def _release(row: Json, text: str | None) -> Record:
    return record(
        url=dig(row, "html_url"),
        id=dig(row, "tag_name"),
        title=row.get("name"),
        published=iso_date(row.get("published_at")),
        prerelease=row.get("prerelease") or None,
        text=text,
    )


def _trend(row: Element) -> Record:
    name = dig(row.xpath(".//h2/a/@href"), "0").strip("/")
    gained = re.search(r"[\d,]+(?= stars? (today|this))", row.text_content())
    return record(
        url=f"{SITE}/{name}",
        id=name,
        title=name,
        score=seedb.parse_count(seedb.html_text(row, "a[href$='/stargazers']")),
        gained=gained and seedb.parse_count(gained[0]),
        forks=seedb.parse_count(seedb.html_text(row, "a[href$='/forks']")),
        language=seedb.html_text(row, "[itemprop=programmingLanguage]"),
        text=seedb.html_text(row, "p"),
    )
