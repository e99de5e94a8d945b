"""Semantic Scholar's papers, citations and authors, through its public API.

No login, but without a key in S2_API_KEY it often answers 429. A paper is its id here, a DOI, an arXiv id,
the address of any of those, or a prefixed id such as `PMID:123`. A search reaches its first 999 hits.
"""

import re
from collections.abc import Callable
from typing import Any, Literal
from urllib.parse import quote, unquote

import _arxiv_ids
import _prose
import _web
from _typedefs import Json, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 3

SITE = "https://www.semanticscholar.org"
API = "https://api.semanticscholar.org"
FIELDS = "title,year,publicationDate,authors,venue,citationCount,externalIds,abstract,openAccessPdf"
AUTHOR_FIELDS = "name,affiliations,paperCount,citationCount,hIndex"
SEARCH_REACH, LIST_REACH = 999, 9999


async def search(
    query: str,
    *,
    year: str | None = None,
    min_citations: int | None = None,
    venue: str | None = None,
    limit: int = 20,
) -> Records:
    """Search papers; `--year` is like 2023, 2020-2023 or 2022-.

    @example search("sparse attention", limit=2)
    @evidence recorded
    """
    # The API finds nothing for a hyphenated term.
    params = {
        "query": query.replace("-", " "),
        "year": year,
        "minCitationCount": min_citations,
        "venue": venue,
    }
    return _listing("paper/search", _paper, limit, f"nothing matches {query!r}", fields=FIELDS, **params)


async def paper(paper: str) -> Record:
    """A paper with every author and its whole abstract.

    @example paper("1706.03762")
    """
    fields = f"{FIELDS},influentialCitationCount,referenceCount,tldr,fieldsOfStudy"
    row = await _get(f"graph/v1/paper/{_reference(paper)}", fields=fields)
    return _paper(row) | record(
        author=", ".join(dig(person, "name") for person in dig(row, "authors", [])),
        influential_citations=row.get("influentialCitationCount"),
        references=row.get("referenceCount"),
        tags=row.get("fieldsOfStudy"),
        summary=dig(row, "tldr.text", None),
        text=row.get("abstract"),
    )


async def citations(paper: str, *, limit: int = 20) -> Records:
    """The papers that cite one, in the site's order, which is not by importance.

    @example citations("1706.03762", limit=1)
    @evidence recorded
    """
    return _linked(paper, "citations", "citingPaper", limit)


async def references(paper: str, *, limit: int = 100) -> Records:
    """The papers that one cites. Those that the site could not identify have only a title.

    @example references("1706.03762", limit=1)
    @evidence recorded
    """
    return _linked(paper, "references", "citedPaper", limit)


async def recommendations(
    paper: str, *, pool: Literal["recent", "all-cs"] = "recent", limit: int = 10
) -> Records:
    """Papers like one (at most 500), among recent papers or all of computer science.

    @example recommendations("1706.03762", limit=1)
    """
    params = {"fields": FIELDS, "limit": min(limit, 500), "from": pool}
    reply = await _get(f"recommendations/v1/papers/forpaper/{_reference(paper)}", **params)
    empty = "there are none" + (
        "; an older paper may have some with --pool all-cs" if pool == "recent" else ""
    )
    return seedb.take(map(_paper, dig(reply, "recommendedPapers")), limit, empty=empty)


async def author(name: str, *, limit: int = 5) -> Record | Records:
    """An author by id or address, or the authors with a name.

    @example author("Yoshua Bengio", limit=1)
    """
    if re.match(r"\d+$|https?://", name):
        return _author(await _get(f"graph/v1/author/{_author_id(name)}", fields=AUTHOR_FIELDS))
    return _listing(
        "author/search", _author, limit, f"nobody is named {name!r}", query=name, fields=AUTHOR_FIELDS
    )


async def author_papers(author: str, *, limit: int = 20) -> Records:
    """An author's papers, by the author's id or address.

    @example author_papers("1751762", limit=1)
    """
    return _listing(
        f"author/{_author_id(author)}/papers", _paper, limit, "there are no papers", fields=FIELDS
    )


def _author_id(author: str) -> str:
    return seedb.find_id(author, r"\d+", r"semanticscholar\.org/author/(?:[^/]+/)?{}", what="an author's id")


def _reference(paper: str) -> str:
    paper = paper.strip()
    if own := re.search(r"(?:^|semanticscholar\.org/\w+/(?:[^/]+/)?)([0-9a-f]{40})\b", paper):
        return own[1]
    if re.fullmatch(_arxiv_ids.PATTERN, paper) or re.search(r"(?i)arxiv(:|\.org/)|huggingface\.co/", paper):
        paper = f"ARXIV:{_arxiv_ids.unversioned(_arxiv_ids.find(paper))}"
    elif doi := re.search(r"(?i)(?:^|^doi:|doi\.org/)(10\.\d+/\S+)", paper):
        paper = f"DOI:{unquote(doi[1])}"
    elif re.match("https?://", paper):
        paper = f"URL:{paper}"
    elif not re.match(r"(?i)(CorpusId|PMID|PMCID|MAG|ACL|URL):", paper):
        raise seedb.Error("BAD_VALUE", f"{paper!r} is not a paper", "give an id, a DOI or an arXiv id")
    return quote(paper, safe=":/")


async def _get(path: str, **params: Any) -> Record:
    key = _web.key_header("x-api-key", "S2_API_KEY")
    response = await seedb.request(f"{API}/{path}", params=params, headers=key)
    if response.status == 403 and key:
        raise seedb.Error("NEED_LOGIN", "the API key is refused", "check S2_API_KEY")
    if response.status == 429:
        raise seedb.Error("BLOCKED", "the rate limit is spent", "try later, or put a key in S2_API_KEY")
    # A search may name a next page that it does not have.
    if response.status == 400 and params.get("offset") and "offset is not available" in response.text:
        return {"data": []}
    return response.check().json(dict)


def _listing(path: str, shape: Callable[[Json], Record], limit: int, empty: str, **params: Any) -> Records:
    size, reach = (100, SEARCH_REACH) if path.endswith("/search") else (1000, LIST_REACH)

    async def page(offset: int) -> RecordPage:
        reply = await _get(
            f"graph/v1/{path}", **params, offset=offset, limit=min(limit, size, reach - offset)
        )
        if "data" not in reply and reply.get("total") != 0:
            raise seedb.changed("the response has no `data`")
        following = reply.get("next") or 0
        found = map(shape, reply.get("data") or [])
        return seedb.ListPage(found, following if following < reach else None, more=bool(following))

    return seedb.paged(page, limit, start=0, empty=empty)


def _linked(paper: str, kind: str, key: str, limit: int) -> Records:
    def shape(row: Json) -> Record:
        return _paper(dig(row, key)) | record(influential=row.get("isInfluential") or None)

    empty = f"it has no {kind}, or its publisher withholds them"
    return _listing(
        f"paper/{_reference(paper)}/{kind}", shape, limit, empty, fields=f"{FIELDS},isInfluential"
    )


def _paper(row: Json) -> Record:
    if "paperId" not in row:
        raise seedb.changed("a paper has no `paperId`")
    return record(
        url=row["paperId"] and f"{SITE}/paper/{row['paperId']}",
        id=row["paperId"],
        title=row.get("title"),
        author=_prose.names(dig(person, "name") for person in dig(row, "authors", [])),
        published=iso_date(row.get("publicationDate")),
        year=row.get("year"),
        venue=row.get("venue"),
        citations=row.get("citationCount"),
        doi=dig(row, "externalIds.DOI", None),
        arxiv=dig(row, "externalIds.ArXiv", None),
        pdf=dig(row, "openAccessPdf.url", None),
        text=_prose.excerpt(row.get("abstract")),
    )


def _author(row: Json) -> Record:
    return record(
        url=f"{SITE}/author/{dig(row, 'authorId')}",
        id=row["authorId"],
        title=dig(row, "name"),
        affiliations=row.get("affiliations"),
        papers=row.get("paperCount"),
        citations=row.get("citationCount"),
        h_index=row.get("hIndex"),
    )
