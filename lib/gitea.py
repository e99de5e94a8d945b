"""Any Gitea or Forgejo site, from your tab and so with your login.

`--site` is its address, or that of any page on it. A repository or an issue is a name, or an address, which
needs no `--site`. Public data comes from the API. That ignores the browser's login, so private data comes
from the site's pages. The examples run against the Gitea that `./dev apps` starts; no Forgejo has been tried.
"""

import re
from typing import Literal
from urllib.parse import quote

import _gitea
import _pages
import _prose
from _fields import rows
from _gitea import Forge
from _typedefs import Element, Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.1

# A site may give fewer a page, so only its total tells the end.
PAGE = 50


async def search(query: str = "", *, site: str, limit: int = 20) -> Records:
    """Repositories whose name holds the query, last updated first; `score` is stars.

    @example search("harbour", site="http://code.test", limit=1)
    @login optional it adds your private repositories, without their descriptions
    @evidence live 2026-12-29
    """
    forge = await _gitea.forge(site)
    params = {"q": query, "sort": "updated", "order": "desc", "limit": min(limit, PAGE)}
    public: dict[str, Json] = {}

    async def page(number: int) -> RecordPage:
        response = await forge.api("repos/search", **params, page=number)
        found = rows(response.json(), "data") if response else []
        public.update((dig(row, "full_name"), row) for row in found)
        if forge.signed_in or not response:
            # This list has private repositories too, but little more than their names.
            response = await forge.web("repo/search", **params, page=number)
            found = [row.get("repository", row) for row in rows(response.json(), "data", nullable=True)]
        repos = [_repo(public.get(dig(row, "full_name"), row)) for row in found]
        return seedb.ListPage(repos, number + 1 if repos else None, total=_gitea.total(response))

    return seedb.paged(page, limit, start=1, empty=f"no repository matches {query!r}")


async def issues(
    repo: str = "",
    *,
    site: str | None = None,
    query: str | None = None,
    kind: Literal["issue", "pr"] = "issue",
    state: Literal["open", "closed", "all"] = "open",
    limit: int = 20,
) -> Records:
    """The issues or pull requests of a repository, or of the whole site; `--query` searches them.

    @example issues("tester/harbour", site="http://code.test", limit=2)
    @login optional for private repositories
    @evidence live 2026-12-29
    """
    forge = await _gitea.forge(site, repo)
    name = repo and forge.repo(repo)
    params = {
        "q": query,
        "type": "pulls" if kind == "pr" else "issues",
        "state": state,
        "limit": min(limit, PAGE),
    }
    # Over the whole site, the API would leave out private repositories without a word.
    use_api = bool(name) or not forge.signed_in

    async def page(number: int) -> RecordPage:
        nonlocal use_api
        path = f"repos/{name}/issues" if name else "repos/issues/search"
        response = await forge.api(path, **params, page=number) if use_api else None
        if not response:
            use_api = False
            response = await forge.web(f"{name}/issues/search".lstrip("/"), **params, page=number)
        found = [_issue(row, _prose.excerpt(row.get("body"))) for row in rows(response.json() or [])]
        return seedb.ListPage(found, number + 1 if found else None, total=_gitea.total(response))

    return seedb.paged(page, limit, start=1, empty=f"no {kind} matches (--state {state})")


async def issue(issue: str, *, site: str | None = None) -> Record:
    """An issue or pull request with its whole opening post, by `owner/name#number` or address.

    @example issue("tester/harbour#1", site="http://code.test")
    @login optional for private repositories
    @evidence live 2026-12-29
    """
    forge = await _gitea.forge(site, issue)
    name, number = forge.issue(issue)
    response = await forge.api(f"repos/{name}/issues/{number}")
    row = response.json(dict) if response else await _shown_issue(forge, name, number)
    return _issue(row, row.get("body"))


async def comments(issue: str, *, site: str | None = None, limit: int = 100) -> Records:
    """The conversation under an issue or pull request, oldest first. Reviews of code are not in it.

    @example comments("tester/harbour#1", site="http://code.test")
    @login optional for private repositories
    @evidence live 2026-12-29
    """
    forge = await _gitea.forge(site, issue)
    name, number = forge.issue(issue)

    async def page(_: None) -> RecordPage:
        if response := await forge.api(f"repos/{name}/issues/{number}/comments"):
            return seedb.ListPage(map(_comment, rows(response.json())), total=_gitea.total(response))
        about = await _shown_issue(forge, name, number)
        path = forge.path(dig(about, "html_url"))
        shown = (await forge.html(path)).cssselect(".timeline > .timeline-item.comment[id^=issuecomment-]")
        return seedb.ListPage(
            [_shown_comment(one, about["html_url"]) for one in shown], total=dig(about, "comments")
        )

    return seedb.paged(page, limit, empty=f"{name}#{number} has no comments")


async def commits(
    repo: str, *, site: str | None = None, branch: str | None = None, limit: int = 20
) -> Records:
    """A repository's history, newest first, on its default branch or on `--branch`.

    @example commits("tester/harbour", site="http://code.test", limit=2)
    @login optional for private repositories
    @evidence live 2026-12-29
    """
    forge = await _gitea.forge(site, repo)
    name = forge.repo(repo)
    params: Params = {"sha": branch, "limit": min(limit, PAGE)} | dict.fromkeys(
        ("stat", "verification", "files"), "false"
    )
    shown_at = ""

    async def page(number: int) -> RecordPage:
        nonlocal shown_at
        if not shown_at and (response := await forge.api(f"repos/{name}/commits", **params, page=number)):
            found = [_commit(row) for row in rows(response.json())]
            return seedb.ListPage(found, number + 1 if found else None, total=_gitea.total(response))
        shown_at = (
            shown_at
            or f"{name}/commits/branch/{quote(branch) if branch else await _default_branch(forge, name)}"
        )
        root = await forge.html(shown_at, page=number)
        if not (shown := root.cssselect(".commit-list > tr")):
            raise seedb.changed("the page has no `.commit-list`")
        links = root.xpath("//*[contains(@class, 'pagination')]//a/@href")
        more = any(re.search(rf"[?&]page={number + 1}\b", link) for link in links)
        return seedb.ListPage(map(_shown_commit, shown), number + 1, more=more)

    return seedb.paged(page, limit, start=1, empty=f"{name} has no commits")


async def file(
    repo: str, path: str = "README.md", *, site: str | None = None, branch: str | None = None
) -> Record:
    """A text file of a repository, by its path there or by its own address.

    @example file("tester/harbour", "piers/1.txt", site="http://code.test")
    @login optional for private repositories
    @evidence live 2026-12-29
    """
    forge = await _gitea.forge(site, repo)
    name = forge.repo(repo)
    if ".." in path.split("/"):
        raise seedb.Error(
            "BAD_VALUE", f"{path[:200]!r} leads out of the repository", "give its path from the top"
        )
    if own := re.match(rf"{_gitea.REPO}/(?:src|raw)/([^?#]+)", forge.path(repo)):
        place = own[1]
    else:
        on = quote(branch) if branch else await _default_branch(forge, name)
        place = f"branch/{on}/{quote(path.strip('/'))}"
    response = await forge.web(f"{name}/raw/{place}")
    if b"\0" in response.content[:8000]:
        raise seedb.Error("UNSUPPORTED", "the file is not text", f"save it: seedb download {response.url}")
    return {"url": f"{forge.base}/{name}/src/{place}", "text": response.text}


async def _default_branch(forge: Forge, name: str) -> str:
    """The branch's name as it stands in an address."""
    if response := await forge.api(f"repos/{name}"):
        return quote(str(dig(response.json(), "default_branch")))
    for link in (await forge.html(name)).xpath("//a/@href"):
        if found := re.search(rf"(?i)/{re.escape(name)}/commits/branch/([^?#]+)", link):
            return found[1].rstrip("/")
    raise seedb.Error("EMPTY", f"{name} shows no branch", "it may be empty; or give --branch")


async def _shown_issue(forge: Forge, name: str, number: str) -> Json:
    """The issue as the site's hover cards get it. Newer versions wrap it."""
    reply = (await forge.web(f"{name}/issues/{number}/info")).json(dict)
    return reply.get("convertedIssue", reply)


def _repo(row: Json) -> Record:
    updated = row.get("updated_at") or ""
    return record(
        url=dig(row, "html_url"),
        id=dig(row, "full_name"),
        title=row["full_name"],
        private=row.get("private") or None,
        # The short list has the year 1 where it does not say.
        updated=None if updated.startswith("0001") else iso_date(updated),
        score=row.get("stars_count"),
        language=row.get("language"),
        archived=row.get("archived") or None,
        text=row.get("description"),
    )


def _issue(row: Json, text: str | None) -> Record:
    return record(
        url=dig(row, "html_url"),
        id=f"{dig(row, 'repository.full_name')}#{dig(row, 'number')}",
        type="pr" if row.get("pull_request") else "issue",
        title=dig(row, "title"),
        state="merged" if dig(row, "pull_request.merged", False) else dig(row, "state"),
        author=_author(row),
        published=iso_date(row.get("created_at")),
        comments=row.get("comments"),
        tags=[dig(label, "name") for label in dig(row, "labels", [])],
        text=text,
    )


def _author(row: Json) -> Json:
    """What was migrated from another site keeps its author's name there."""
    return row.get("original_author") or dig(row, "user.login", None)


def _comment(row: Json) -> Record:
    return record(
        url=dig(row, "html_url"),
        id=str(dig(row, "id")),
        author=_author(row),
        published=iso_date(row.get("created_at")),
        text=dig(row, "body"),
    )


def _shown_comment(item: Element, url: str) -> Record:
    link = _pages.attribute(item, ".comment-header a.author", "href")
    return record(
        url=f"{url}#{item.get('id')}",
        id=item.get("id").removeprefix("issuecomment-"),
        author=link.rpartition("/")[2] if link else _pages.text(item, ".comment-header .migrate"),
        published=iso_date(_pages.attribute(item, ".comment-header [datetime]", "datetime")),
        text=dig(item.cssselect(".raw-content"), "0").text_content(),
    )


def _commit(row: Json) -> Record:
    title, _, rest = dig(row, "commit.message").partition("\n")
    return record(
        url=dig(row, "html_url"),
        id=dig(row, "sha"),
        title=title,
        author=dig(row, "author.login", None) or dig(row, "commit.author.name"),
        published=iso_date(dig(row, "commit.committer.date")),
        text=rest.strip(),
    )


def _shown_commit(row: Element) -> Record:
    url = dig(
        [link for link in row.xpath(".//a/@href") if re.search(r"(?<!/src)/commit/\w{40,}$", link)], "0"
    )
    body = _pages.first(row, ".commit-body")
    author = _pages.attribute(row, ".author a", "href")
    return record(
        url=str(url),
        id=url.rpartition("/")[2],
        title=_pages.attribute(row, ".commit-summary", "title") or _pages.text(row, ".commit-summary"),
        author=author.rpartition("/")[2] if author else _pages.text(row, ".author"),
        published=iso_date(_pages.attribute(row, "[datetime]", "datetime")),
        text=None if body is None else body.text_content().strip(),
    )
