"""OpenReview's public papers and reviews, through its API.

No login. A request that is challenged is made again from a tab. Venues up to about 2023 are on the older
API, which `paper`, `reviews` and `venue` try when the newer has nothing; `search` and `author` do not.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urljoin

import _prose
import _refusals
import _web
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 1

SITE = "https://openreview.net"
API, OLDER_API = APIS = "https://api2.openreview.net", "https://api.openreview.net"
PAGE = 1000
SCORES = ("rating", "recommendation", "confidence", "soundness", "presentation", "contribution")


async def search(query: str, *, limit: int = 20) -> Records:
    """Search papers.

    @example search("sparse attention", limit=1)
    """

    async def papers() -> Records:
        # Without `source`, most hits are reviews and comments.
        async for note in _notes(
            [(API, {"term": query, "type": "terms", "source": "forum"})], limit * 2, "/search"
        ):
            if _is_paper(note):
                yield _paper(note)

    return seedb.take(papers(), limit, empty=f"no paper matches {query!r}")


async def paper(paper: str) -> Record:
    """A paper with its whole abstract, by id or address.

    @example paper("YicbFdNTTy")
    """
    notes = await _all(id=_note_id(paper))
    if not _is_paper(notes[0]):
        notes = await _all(id=dig(notes, "0.forum"))
    content = _content(notes[0])
    return _paper(notes[0]) | record(
        author=", ".join(_authors(content)),
        author_ids=content.get("authorids"),
        area=content.get("primary_area"),
        pdf=content.get("pdf") and urljoin(SITE, content["pdf"]),
        text=content.get("abstract"),
    )


async def reviews(paper: str) -> Records:
    """A paper's reviews, replies and decision, each before its replies; `score` is a review's rating.

    @example reviews("YicbFdNTTy")
    """
    id = _note_id(paper)
    notes = sorted(await _all(forum=id), key=_created)
    known = {dig(note, "id") for note in notes}
    replies = defaultdict(list)
    for note in notes:
        if note["id"] != id:  # What a note answers may not be public.
            replies[note.get("replyto") if note.get("replyto") in known else id].append(note)

    def walk(parent: str, depth: int) -> Iterator[Record]:
        for note in replies[parent]:
            yield _reply(note, depth)
            yield from walk(note["id"], depth + 1)

    return seedb.take(walk(id, 0), len(notes), empty="the paper has no public reviews")


async def author(profile: str, *, limit: int = 20) -> Records:
    """An author's papers, newest first, by profile id (`~First_Last1`) or address.

    @example author("~Yoshua_Bengio1", limit=1)
    """
    id = seedb.find_id(
        profile, r"~[^\s&#]+\d", r"/profile\?id={}", what="a profile id such as ~Ada_Lovelace1"
    )
    notes = _notes([(API, {"content.authorids": id, "sort": "cdate:desc"})], limit)
    return seedb.take((_paper(note) async for note in notes), limit, empty=f"{id} has no public papers")


async def venue(name: str, *, limit: int = 25) -> Records:
    """A venue's papers, by exact label ("ICLR 2024 oral"); or all submitted to ICLR.cc/2025/Conference.

    @example venue("ICLR 2024 oral", limit=1)
    """
    if re.fullmatch(r"\S+/\S+", name):
        id = seedb.find_id(name, r"[\w./-]+", r"/group\?id={}", what="a venue's id")
        sources = [(api, {"invitation": id if "/-/" in id else f"{id}/-/Submission"}) for api in APIS]
        if "/-/" not in id:  # On the older API, a double-blind venue shows only these copies.
            sources.insert(1, (OLDER_API, {"invitation": f"{id}/-/Blind_Submission"}))
    else:
        sources = [(api, {"content.venue": name}) for api in APIS]
    papers = (_paper(note) async for note in _notes(sources, limit))
    return seedb.take(papers, limit, empty=f"no paper has the venue {name!r}; letter case counts")


def _note_id(paper: str) -> str:
    return seedb.find_id(
        paper, r"[\w-]+", r"openreview\.net/\w+\?(?:.*&)?id={}", what="a paper on OpenReview"
    )


async def _notes(sources: list[tuple[str, Params]], wanted: int, path: str = "") -> Records:
    """The notes of the first source that has any. A source is an API and its parameters."""
    size = min(wanted, PAGE)
    for api, params in sources:

        async def page(offset: int, url: str = f"{api}/notes{path}", params: Params = params) -> RecordPage:
            asked = {**params, "limit": size, "offset": offset}
            response = await _web.request_or_ask_tab(SITE, url, params=asked)
            notes = dig(response.check().json(), "notes")
            return seedb.ListPage(notes, offset + size if len(notes) == size else None)

        started = False
        try:
            async for note in seedb.paged(page, sys.maxsize, start=0):
                started = True
                yield note
            return
        except seedb.Error as error:
            if started or error.code not in ("EMPTY", "NOT_FOUND"):
                raise


async def _all(**params: Any) -> list[Record]:
    notes = [note async for note in _notes([(api, params) for api in APIS], PAGE)]
    if not notes:
        raise _refusals.not_found("there is no such public paper")
    return notes


def _is_paper(note: Json) -> bool:
    return bool(dig(note, "id") == dig(note, "forum"))


def _created(note: Json) -> int:
    return note.get("cdate") or note.get("tcdate") or 0


def _content(note: Json) -> Record:
    """A note's fields, without the wrapper that the newer API puts around each value."""
    fields = dig(note, "content").items()
    return {name: field.get("value") if isinstance(field, dict) else field for name, field in fields}


def _authors(content: Json) -> list[str]:
    return [one.get("fullname", "") if isinstance(one, dict) else one for one in dig(content, "authors", [])]


def _paper(note: Json) -> Record:
    content = _content(note)
    return record(
        url=f"{SITE}/forum?id={quote(dig(note, 'id'))}",
        id=note["id"],
        title=dig(content, "title"),
        author=_prose.names(_authors(content)),
        published=iso_date(note.get("pdate") or _created(note)),
        venue=content.get("venue"),
        tags=content.get("keywords"),
        text=_prose.excerpt(content.get("abstract")),
    )


def _reply(note: Json, depth: int) -> Record:
    content = _content(note)
    marks = {name: re.match(r"\d+(\.\d+)?(?=$|[: ])", str(content.get(name))) for name in SCORES}
    scores = {name: float(mark[0]) if mark[1] else int(mark[0]) for name, mark in marks.items() if mark}
    # Every venue names its own fields, so keep whatever is text.
    texts = {k: v for k, v in content.items() if isinstance(v, str) and k != "title" and k not in scores}
    return record(
        url=f"{SITE}/forum?id={dig(note, 'forum')}&noteId={note['id']}",
        id=note["id"],
        type=(note.get("invitation") or dig(note, "invitations.0")).rpartition("/-/")[2].rpartition("/")[2],
        title=content.get("title"),
        author=dig(note, "signatures.0", "").rpartition("/")[2],
        published=iso_date(_created(note)),
        score=scores.pop("rating" if "rating" in scores else "recommendation", None),
        **scores,
        parent=note.get("replyto"),
        depth=depth,
        text=_prose.paragraphs(
            *(text if len(texts) == 1 else f"{name}: {text}" for name, text in texts.items())
        ),
    )
