"""Zhihu, through its unofficial web API, from your signed-in tab.

Questions and articles have signed APIs, so they are read from the state embedded in their pages. Search,
answers and comments are asked for unsigned, as other clients do; if the site stops that, they are BLOCKED.
"""

import re
from typing import Literal
from urllib.parse import urlsplit

import _prose
import _zhihu as zhihu
from _fields import china_time, counts, pick, rows, with_replies
from _refusals import no_section
from _typedefs import Json, Record, Records
from _zhihu import COLUMNS, SITE

import seedb

PACE = 0.3

KINDS = ("answer", "article", "question")
INCLUDE = "content,voteup_count,comment_count,author,created_time,updated_time,question"


async def search(query: str, *, limit: int = 20) -> Records:
    """Search answers, articles and questions; `type` tells which, and `text` is an excerpt.

    @example search("kotlin", limit=2)
    @login required
    @evidence recorded
    """

    def hit(row: Json) -> list[Record]:
        found = row.get("object") or {}
        if seedb.dig(row, "type") != "search_result" or found.get("type") not in KINDS:
            return []
        title = seedb.html_text(found.get("title") or seedb.dig(found, "question.name", found.get("name")))
        return [zhihu.post(found, found["type"], title=title, text=seedb.html_text(found.get("excerpt")))]

    params = {"q": query, "t": "general", "offset": 0, "limit": 20}
    return zhihu.listing("/api/v4/search_v3", params, hit, limit, f"nothing matches {query!r}")


async def hot(*, limit: int = 50) -> Records:
    """The hot list (热榜) of questions.

    @example hot(limit=2)
    @login required
    @evidence recorded
    """

    def question(rank: int, row: Json) -> Record:
        target = seedb.dig(row, "target")
        id = str(target.get("id") or seedb.dig(row, "card_id").removeprefix("Q_"))
        return seedb.record(
            url=seedb.dig(target, "link.url", f"{SITE}/question/{id}"),
            id=id,
            rank=rank,
            title=target.get("title") or seedb.dig(target, "title_area.text"),
            heat=seedb.parse_count(row.get("detail_text") or seedb.dig(target, "metrics_area.text", None)),
            answers=seedb.dig(row, "feed_specific.answer_count", target.get("answer_count")),
            text=target.get("excerpt") or seedb.dig(target, "excerpt_area.text", None),
        )

    found = rows(await zhihu.api("/api/v3/feed/topstory/hot-lists/total", {"limit": 50}), "data")
    return seedb.take((question(*ranked) for ranked in enumerate(found, 1)), limit)


async def question(question: str) -> Record:
    """A question, by id or address.

    @example question("19550225")
    @login required
    """
    id = _question_id(question)
    tab = await seedb.tab(SITE)
    await tab.goto(f"{SITE}/question/{id}")
    return await zhihu.question(tab, id)


async def answers(question: str, *, sort: Literal["top", "new"] = "top", limit: int = 10) -> Records:
    """A question's answers in full, as Markdown.

    @example answers("19550225", limit=2)
    @login required
    """
    id = _question_id(question)
    order = "created" if sort == "new" else "default"
    params = {"limit": 20, "offset": 0, "sort_by": order, "include": f"data[*].{INCLUDE}"}
    path, empty = f"/api/v4/questions/{id}/answers", f"question {id} has no answers"
    return zhihu.listing(path, params, lambda row: [zhihu.answer(row)], limit, empty)


async def answer(answer: str) -> Record:
    """One answer as Markdown, by id or address.

    @example answer("1936787046304842491")
    @login required
    @evidence recorded
    """
    found = await zhihu.api(f"/api/v4/answers/{_answer_id(answer)}", {"include": INCLUDE})
    return zhihu.answer(found, title=seedb.dig(found, "question.title"))


async def article(article: str) -> Record:
    """A column's article as Markdown, by id or address.

    @example article("https://zhuanlan.zhihu.com/p/28852607")
    @login optional guests often meet a login wall
    """
    id = _article_id(article)
    tab = await seedb.tab(COLUMNS)
    await tab.goto(f"{COLUMNS}/p/{id}")
    return await zhihu.article(tab, id)


async def comments(post: str, *, sort: Literal["top", "new"] = "top", limit: int = 20) -> Records:
    """The comments on an answer (id or address), an article or a question, each before its first replies.

    @example comments("1936787046304842491", limit=2)
    @login required
    """
    if re.search(r"zhihu\.com/question/\d+/?($|[?#])", post.strip()):
        path = f"questions/{_question_id(post)}"
    else:
        path = f"articles/{_article_id(post)}" if "zhihu.com/p/" in post else f"answers/{_answer_id(post)}"

    def comment(row: Json) -> Record:
        return seedb.record(
            id=str(seedb.dig(row, "id")),
            author=seedb.dig(row, "author.name", None),
            published=china_time(row.get("created_time")),
            **counts(row, score="like_count", comments="child_comment_count"),
            text=seedb.html_text(seedb.dig(row, "content")),
        )

    params = {"order_by": "ts" if sort == "new" else "score", "limit": 20, "offset": ""}
    return zhihu.listing(
        f"/api/v4/comment_v5/{path}/root_comment",
        params,
        lambda row: with_replies([row], "child_comments", comment),
        limit,
        "there are no comments",
    )


async def me() -> Record:
    """The account that is signed in.

    @example me()
    @login required
    """
    found = await zhihu.api("/api/v4/me")
    id = seedb.dig(found, "url_token")
    return seedb.record(url=f"{SITE}/people/{id}", id=id, **pick(found, title="name", text="headline"))


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """An answer, an article or a question, without the page around it; comments and answers load on demand.

    @example read("https://www.zhihu.com/answer/1936787046304842491")
    @evidence recorded
    """
    page = re.search(r"/(answer|p|question)/(\d+)/?$", urlsplit(tab.url).path)
    if not page:
        return None
    kind, id = page.groups()
    extra = "answers" if kind == "question" else "comments"
    if section == extra:
        listed = await (answers if kind == "question" else comments)(tab.url)
        mark = "## {} (+{})\n\n{}" if kind == "question" else "**{}** (+{}) {}"
        parts = [mark.format(p.get("author", ""), p.get("score", 0), p.get("text", "")) async for p in listed]
        return {"content": "\n\n".join(parts)}
    if section:
        raise no_section(section)
    found = await (
        answer(id) if kind == "answer" else zhihu.article(tab, id) if kind == "p" else zhihu.question(tab, id)
    )
    return _prose.page(
        found,
        found.get("text"),
        sections=[{"id": extra, "title": f"{extra.title()} ({found.get(extra, 0)})"}],
    )


def _question_id(value: Json) -> str:
    return seedb.find_id(value, r"\d+", r"zhihu\.com/question/{}", what="a Zhihu question")


def _answer_id(value: Json) -> str:
    return seedb.find_id(value, r"\d+", r"zhihu\.com/(?:question/\d+/)?answer/{}", what="a Zhihu answer")


def _article_id(value: Json) -> str:
    return seedb.find_id(value, r"\d+", r"zhihu\.com/p/{}", what="a Zhihu article")
