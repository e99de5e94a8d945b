"""Stack Overflow and, with `--site` or by address, any other Stack Exchange site, through their API.

No login. An address may make 300 requests a day and reach page 25; an API key in STACKEXCHANGE_KEY
raises that to 10,000. When the API asks for a pause, the function waits it out. Text is Markdown.
"""

import html
import os
import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Literal
from urllib.parse import urlsplit

import _prose
import _refusals
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.1

API = "https://api.stackexchange.com/2.3"
OWN_NAMES = "stackoverflow|stackexchange|stackapps|superuser|serverfault|askubuntu"
HOST = rf"(?:[\w-]+\.)*(?:(?:{OWN_NAMES})\.com|mathoverflow\.net)"
SORTS = {"top": "votes", "new": "creation", "active": "activity"}
THROTTLED = 502


async def search(
    query: str,
    *,
    tag: list[str] | None = None,
    accepted: bool = False,
    sort: Literal["relevance", "top", "new", "active"] = "relevance",
    site: str = "stackoverflow",
    limit: int = 20,
) -> Records:
    """Search questions, with any `--tag` given; `--accepted` keeps those with an accepted answer.

    @example search("exit vim", limit=2)
    """
    params = {"q": query, "tagged": ";".join(tag or ()) or None, "accepted": "True" if accepted else None}
    params |= {"sort": SORTS.get(sort, sort), "order": "desc"}
    return _listing("/search/advanced", site, params, _question, limit, f"nothing matches {query!r}")


async def questions(
    *,
    tag: list[str] | None = None,
    kind: Literal["all", "unanswered", "featured"] = "all",
    sort: Literal["hot", "week", "month", "top", "new", "active"] | None = None,
    site: str = "stackoverflow",
    limit: int = 20,
) -> Records:
    """Hot questions; or the active ones that are `unanswered`, or `featured` with a bounty.

    A question must have every `--tag`.

    @example questions(tag=["python"], limit=1)
    @evidence recorded
    """
    sort = sort or ("hot" if kind == "all" else "active")
    if kind != "all" and sort not in SORTS:
        raise seedb.Error(
            "BAD_VALUE", f"{kind} questions have no order `{sort}`", "sort by top, new or active"
        )
    params = {"tagged": ";".join(tag or ()) or None, "sort": SORTS.get(sort, sort), "order": "desc"}
    path = "/questions" if kind == "all" else f"/questions/{kind}"
    return _listing(path, site, params, _question, limit, "there are no such questions")


async def question(question: str, *, site: str = "stackoverflow") -> Record:
    """A question with its text, by id or by its own or an answer's address.

    @example question("11828270")
    @evidence recorded
    """
    site, id = await _question_id(question, site)
    return _question(await _one(f"/questions/{id}", site, filter="withbody"), site)


async def answers(question: str, *, site: str = "stackoverflow", limit: int = 10) -> Records:
    """A question's answers by votes; the accepted one is marked, not moved.

    @example answers("11828270", limit=2)
    @evidence recorded
    """
    site, id = await _question_id(question, site)
    return _under(f"/questions/{id}", "answers", site, {"sort": "votes", "order": "desc"}, _answer, limit)


async def comments(post: str, *, site: str = "stackoverflow", limit: int = 50) -> Records:
    """The comments on a question or an answer, by id or address, oldest first.

    @example comments("11828270", limit=2)
    """
    site, _, id = _post(post, site)
    return _under(f"/posts/{id}", "comments", site, {"sort": "creation", "order": "asc"}, _comment, limit)


async def user(name: str, *, site: str = "stackoverflow", limit: int = 5) -> Record | Records:
    """A user by id or address, or the users whose name holds a text; `score` is the reputation.

    @example user("22656")
    """
    if not re.match(rf"\d+$|https?://|{HOST}/", name):
        params = {"inname": name, "sort": "reputation", "order": "desc"}
        return _listing("/users", site, params, _user, limit, f"no user's name holds {name!r}")
    site = _site(name, site)
    id = seedb.find_id(name, r"\d+", HOST + "/u(?:sers)?/{}", what="a Stack Exchange user")
    return _user(await _one(f"/users/{id}", site), site)


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """A question with its comments and its 100 best answers, each a section with its own comments.

    @example read("https://stackoverflow.com/questions/11828270/how-do-i-exit-vim")
    """
    if not re.match(r"/(questions|q|a)/\d+", urlsplit(tab.url).path):
        return None
    try:
        site, id = await _question_id(tab.url, "stackoverflow")
        asked = await question(id, site=site)
        given = [one async for one in await answers(id, site=site, limit=100)] if asked["answers"] else []
        remarks, more = await _remarks([post["id"] for post in (asked, *given)][:100], site)
    except seedb.Error as error:
        if error.code in ("BLOCKED", "NOT_FOUND"):  # The page itself may still show.
            return None
        raise
    facts = f"{asked['score']} votes · {asked['answers']} answers · {', '.join(asked.get('tags', ()))}"
    rest = more and "Only the 100 best comments are here; `comments` gives all of a post's."
    parts = [facts, rest, asked.get("text"), remarks[id]]
    for one in given:
        title = "Accepted answer" if one.get("accepted") else "Answer"
        heading = (
            f"## {title} by {one.get('author', 'a deleted user')} ({one['score']:+}, {one['published'][:10]})"
        )
        parts += [heading, one.get("text"), remarks[one["id"]]]
    return _prose.page(asked, *parts)


async def _remarks(ids: list[str], site: str) -> tuple[dict[str, str], bool]:
    """The 100 best comments on these posts, as a quote for each post, and whether there are more."""
    params = {"filter": "withbody", "sort": "votes", "order": "desc", "pagesize": 100}
    body = await _get(f"/posts/{';'.join(ids)}/comments", site, **params)
    quotes: dict[str, str] = defaultdict(str)
    for one in sorted((_comment(row, site) for row in dig(body, "items")), key=lambda one: one["published"]):
        quotes[one["parent"]] += f"> **{one.get('author', 'deleted')}**: {one['text']}\n"
    return defaultdict(str, {id: quote.rstrip() for id, quote in quotes.items()}), bool(body.get("has_more"))


def _site(address: str, site: str) -> str:
    """The host in `address`, else `site`. The API takes a host as well as a short name."""
    host = re.match(rf"(?:https?://)?(?:www\.)?({HOST})/", address.strip())
    return host[1] if host else site


def _home(site: str) -> str:
    if re.fullmatch(HOST, site):
        return f"https://{site}"
    hosts = (f"{site}.com", f"{site}.net", f"{site}.stackexchange.com")
    return "https://" + next((host for host in hosts if re.fullmatch(HOST, host)), hosts[-1])


def _post(post: str, site: str) -> tuple[str, str, str]:
    if answer := re.search(HOST + r"/(?:a/|questions/\d+(?:/[^/#]+/|[^#]*#(?:answer-)?))(\d+)", post):
        return _site(post, site), "answers", answer[1]
    id = seedb.find_id(post, r"\d+", HOST + "/(?:questions|q)/{}", what="a Stack Exchange question")
    return _site(post, site), "questions", id


async def _question_id(question: str, site: str) -> tuple[str, str]:
    site, kind, id = _post(question, site)
    return site, id if kind == "questions" else str(dig(await _one(f"/answers/{id}", site), "question_id"))


async def _get(path: str, site: str, **params: Any) -> Record:
    key = os.environ.get("STACKEXCHANGE_KEY") or None
    response = await seedb.request(API + path, params={**params, "site": site, "key": key})
    body = response.json(dict) if "json" in response.headers.get("content-type", "") else {}
    if "error_id" in body:
        message = f"Stack Exchange says: {html.unescape(body.get('error_message', ''))}"
        if body["error_id"] in (THROTTLED, 403):
            raise seedb.Error("BLOCKED", message, "wait, or put an API key in STACKEXCHANGE_KEY")
        if body["error_id"] in (500, 503):
            raise seedb.Error("NETWORK", message, "try later")
        raise seedb.Error("BAD_VALUE", message, "check the arguments")
    response.check()
    await seedb.sleep(body.get("backoff", 0))
    return body


async def _one(path: str, site: str, **params: Any) -> Json:
    if not (items := dig(await _get(path, site, **params), "items")):
        raise _refusals.not_found(f"{site} has no {path}, or it was deleted")
    return items[0]


def _listing(
    path: str,
    site: str,
    params: Params,
    shape: Callable[[Json, str], Record],
    limit: int,
    empty: str,
    owner: str | None = None,
) -> Records:
    async def page(number: int) -> RecordPage:
        body = await _get(path, site, **params, page=number, pagesize=min(limit, 100))
        rows = [shape(row, site) for row in dig(body, "items")]
        if owner and not rows and number == 1:
            await _one(owner, site)  # An unknown id is answered like an empty list.
        return seedb.ListPage(rows, number + 1, more=bool(body.get("has_more")))

    return seedb.paged(page, limit, start=1, empty=empty)


def _under(
    owner: str, what: str, site: str, params: Params, shape: Callable[[Json, str], Record], limit: int
) -> Records:
    params = {**params, "filter": "withbody"}
    return _listing(f"{owner}/{what}", site, params, shape, limit, f"the post has no {what}", owner)


def _common(row: Json, site: str) -> Record:
    return {
        "author": html.unescape(dig(row, "owner.display_name", "")),
        "published": iso_date(dig(row, "creation_date")),
        "score": dig(row, "score"),
        "text": seedb.html_markdown(row.get("body"), _home(site)),
    }


def _question(row: Json, site: str) -> Record:
    return record(
        url=f"{_home(site)}/questions/{dig(row, 'question_id')}",
        id=str(row["question_id"]),
        title=html.unescape(dig(row, "title")),
        answers=dig(row, "answer_count"),
        accepted="accepted_answer_id" in row or None,
        closed=row.get("closed_reason"),
        views=row.get("view_count"),
        tags=row.get("tags"),
        **_common(row, site),
    )


def _answer(row: Json, site: str) -> Record:
    id = dig(row, "answer_id")
    return record(
        url=f"{_home(site)}/a/{id}", id=str(id), accepted=row.get("is_accepted") or None, **_common(row, site)
    )


def _comment(row: Json, site: str) -> Record:
    id, parent = dig(row, "comment_id"), str(dig(row, "post_id"))
    return record(url=f"{_home(site)}/posts/comments/{id}", id=str(id), parent=parent, **_common(row, site))


def _user(row: Json, site: str) -> Record:
    return record(
        url=f"{_home(site)}/users/{dig(row, 'user_id')}",
        id=str(row["user_id"]),
        title=html.unescape(dig(row, "display_name")),
        published=iso_date(row.get("creation_date")),
        score=dig(row, "reputation"),
        badges=row.get("badge_counts"),
        location=html.unescape(row.get("location", "")),
    )
