"""Hugging Face: models, data sets, Spaces and papers, through the Hub's API.

No login; a token in HF_TOKEN opens gated and private repositories and doubles the 500 calls allowed in
five minutes. `score` is likes, or a paper's upvotes; `downloads` counts the last 30 days.
"""

import re
import sys
from typing import Any, Literal

import _arxiv_ids
import _days
import _prose
import _web
from _first_page import first_page
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.3

SITE = "https://huggingface.co"
SORTS = {"trending": "trendingScore", "new": "createdAt", "updated": "lastModified"}
SPANS = {"day": ("date", "%Y-%m-%d"), "week": ("week", "%G-W%V"), "month": ("month", "%Y-%m")}


async def models(
    query: str = "",
    *,
    author: str | None = None,
    task: str | None = None,
    sort: Literal["trending", "downloads", "likes", "new", "updated"] = "trending",
    limit: int = 20,
) -> Records:
    """Models whose name holds the query; a task is like text-generation.

    @example models("bert", limit=2)
    @evidence recorded
    """
    return _repos("models", query, sort, limit, author=author, pipeline_tag=task)


async def model(name: str, *, card: bool = False) -> Record:
    """A model, by `owner/name` or address; `--card` adds its README as `text`.

    @example model("google-bert/bert-base-uncased", card=True)
    """
    id = seedb.find_id(name, r"\w[\w.-]*(?:/\w[\w.-]*)?", r"\b(?:huggingface|hf)\.co/{}", what="a model")
    id = re.sub(r"/(tree|blob|raw|resolve|commits?|discussions)$", "", id)
    if id.partition("/")[0] in ("datasets", "spaces", "papers"):
        raise seedb.Error("BAD_VALUE", f"{name} is not a model", "give owner/name")
    row = (await _request(f"{SITE}/api/models/{id}")).json(dict)
    files = [dig(file, "rfilename") for file in dig(row, "siblings", [])]
    readme = card and "README.md" in files and (await _request(f"{SITE}/{dig(row, 'id')}/raw/main/README.md"))
    return _repo("models", row) | record(
        parameters=dig(row, "safetensors.total", None),
        architectures=dig(row, "config.architectures", None),
        base_models=_several(dig(row, "cardData.base_model", [])),
        languages=_several(dig(row, "cardData.language", [])),
        papers=_tagged(row, "arxiv"),
        files=files,
        text=re.sub(r"(?s)\A---\r?\n.*?\n---", "", readme.text).strip() if readme else None,
    )


async def datasets(
    query: str = "",
    *,
    author: str | None = None,
    sort: Literal["trending", "downloads", "likes", "new", "updated"] = "trending",
    limit: int = 20,
) -> Records:
    """Data sets whose name holds the query.

    @example datasets("squad", limit=1)
    """
    return _repos("datasets", query, sort, limit, author=author)


async def spaces(
    query: str = "",
    *,
    author: str | None = None,
    sort: Literal["trending", "likes", "new", "updated"] = "trending",
    limit: int = 20,
) -> Records:
    """Spaces whose name holds the query.

    @example spaces("whisper", limit=1)
    """
    return _repos("spaces", query, sort, limit, author=author, full="true")


async def top(
    *, day: str | None = None, period: Literal["day", "week", "month"] = "day", limit: int = 20
) -> Records:
    """The most upvoted of the latest daily papers, or of the day, week or month that holds `--day`.

    A day is YYYY-MM-DD. Without one, a week or a month is the present one.

    @example top(limit=1)
    @example top(day="2025-12-01", period="week", limit=1)
    @evidence recorded
    """
    name, form = SPANS[period]
    when = _days.parse(day) if day else seedb.now()
    span = {name: when.strftime(form)} if day or period != "day" else {}

    async def page(number: int) -> RecordPage:
        response = await _request(f"{SITE}/api/daily_papers", {**span, "limit": 100, "p": number})
        found = response.json(list[dict[str, Json]])
        return seedb.ListPage(map(_paper, found), number + 1 if span and found else None)

    papers = seedb.paged(page, sys.maxsize, start=0, empty="there are no papers; weekends often have none")
    return seedb.take(sorted([row async for row in papers], key=lambda row: -row.get("score", 0)), limit)


async def papers(query: str, *, limit: int = 20) -> Records:
    """Search papers, one page of them.

    @example papers("attention", limit=1)
    """
    rows = (await _request(f"{SITE}/api/papers/search", {"q": query})).json(list[dict[str, Json]])
    return first_page(map(_paper, rows), limit, empty=f"nothing matches {query!r}")


async def paper(paper: str) -> Record:
    """A paper, by arXiv id or address, with how many models, data sets and Spaces cite it.

    @example paper("1706.03762")
    """
    row = (await _request(f"{SITE}/api/papers/{_arxiv_ids.unversioned(_arxiv_ids.find(paper))}")).json(dict)
    return _paper(row) | record(
        tags=row.get("ai_keywords"),
        models=row.get("numTotalModels"),
        datasets=row.get("numTotalDatasets"),
        spaces=row.get("numTotalSpaces"),
        text=" ".join(dig(row, "summary", "").split()),
    )


async def _request(url: str, params: Params | None = None) -> seedb.Response:
    token = _web.key_header("authorization", "HF_TOKEN", prefix="Bearer ")
    response = await seedb.request(url, params=params, headers=token)
    if response.status in (401, 403) and "html" not in response.headers.get("content-type", ""):
        if token or re.search("gated|restricted", response.text):
            raise seedb.Error("NEED_LOGIN", "access is gated, or the token is refused", "check HF_TOKEN")
        raise seedb.Error("NOT_FOUND", "it does not exist, or is private", "check the name, or set HF_TOKEN")
    return response.check()


def _repos(kind: str, query: str, sort: str, limit: int, **params: Any) -> Records:
    params |= {
        "search": query or None,
        "sort": SORTS.get(sort, sort),
        "direction": -1,
        "limit": min(limit, 1000),
    }

    async def page(link: str | None) -> RecordPage:
        response = await _request(link or f"{SITE}/api/{kind}", None if link else params)
        link = _web.next_link(response)
        return seedb.ListPage(
            [_repo(kind, row) for row in response.json(list[dict[str, Json]])], link, more=bool(link)
        )

    return seedb.paged(page, limit, empty=f"no {kind} match")


def _several(value: Json) -> list[str]:
    return value if isinstance(value, list) else [value]


def _tagged(row: Json, prefix: str) -> list[str]:
    return [tag.partition(":")[2] for tag in dig(row, "tags", []) if tag.startswith(f"{prefix}:")]


def _repo(kind: str, row: Json) -> Record:
    id = dig(row, "id")
    return record(
        url=f"{SITE}/{id}" if kind == "models" else f"{SITE}/{kind}/{id}",
        id=id,
        title=str(dig(row, "cardData.title", "")),
        published=iso_date(row.get("createdAt")),
        updated=iso_date(row.get("lastModified")),
        score=row.get("likes"),
        downloads=row.get("downloads"),
        task=row.get("pipeline_tag") or ", ".join(_tagged(row, "task_categories")),
        library=row.get("library_name") or row.get("sdk"),
        size=", ".join(_tagged(row, "size_categories")),
        license=", ".join(_tagged(row, "license")),
        gated=bool(row.get("gated")) or None,
        stage=dig(row, "runtime.stage", None),
        text=_prose.excerpt(row.get("description") or dig(row, "cardData.short_description", "")),
    )


def _paper(row: Json) -> Record:
    about = row.get("paper", row)
    return record(
        url=f"{SITE}/papers/{dig(about, 'id')}",
        id=about["id"],
        title=" ".join(dig(about, "title").split()),
        link=f"https://arxiv.org/abs/{about['id']}",
        author=_prose.names(dig(person, "name") for person in dig(about, "authors", [])),
        published=iso_date(about.get("publishedAt")),
        score=about.get("upvotes"),
        comments=row.get("numComments"),
        code=about.get("githubRepo"),
        text=_prose.excerpt(about.get("summary")),
    )
