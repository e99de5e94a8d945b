"""arXiv, through its public Atom API, at the one request in three seconds that it asks for.

No login. A query reaches 30,000 papers. Lists give the first authors and the opening of each abstract;
`paper` gives all of both. Names are free text, so one person may have several spellings.
"""

import re
from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import urljoin, urlsplit

import _arxiv_ids
import _prose
import _refusals
from _typedefs import Json, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 3

SITE = "https://arxiv.org"
API = "https://export.arxiv.org/api/query"
SORTS = {"relevance": "relevance", "new": "submittedDate", "updated": "lastUpdatedDate"}
PAGE, REACH, TRIES = 2000, 30_000, 3
# Under its bare name, such an archive has no papers, or only those from before it was divided.
DIVIDED = "astro-ph cond-mat cs econ eess math nlin physics q-bio q-fin stat"
FIELD = r"(?:all|ti|abs|au|cat|co|jr|rn|id|submittedDate):"


async def search(
    query: str,
    *,
    category: str | None = None,
    sort: Literal["relevance", "new", "updated"] = "relevance",
    limit: int = 20,
) -> Records:
    """Papers with all the words or "phrases". `ti:`, `abs:`, `au:`, `cat:`, AND, OR and ANDNOT work too.

    @example search("sparse attention", limit=2)
    @evidence recorded
    """
    if not re.search(r"\b(AND|OR|ANDNOT)\b", query):
        query = " AND ".join(_terms(query))
    if not query:
        raise seedb.Error(
            "BAD_VALUE", "the query has no words", "give some, or list a category with `recent`"
        )
    return _papers(f"({query}) AND cat:{_category(category)}" if category else query, sort, limit)


async def paper(*papers: str) -> Records:
    """Papers by id or address, with every author and the whole abstract.

    @example paper("1706.03762")
    @evidence recorded
    """
    ids = [_arxiv_ids.find(one) for one in _refusals.some(papers, "paper")]
    entries, _ = await _query(id_list=",".join(ids), max_results=len(ids))
    found = [_paper(entry, brief=False) for entry in entries if entry.get("title")]
    for one in found:
        yield one
    known = {_arxiv_ids.unversioned(one["id"]) for one in found}
    # An old id may name a subject class, which arXiv drops: math.GT/0309136 is math/0309136.
    if missing := [id for id in ids if re.sub(r"\.[A-Z]{2}", "", _arxiv_ids.unversioned(id)) not in known]:
        raise _refusals.not_found(f"arXiv has no {', '.join(missing)}")


async def author(name: str, *, limit: int = 20) -> Records:
    """An author's papers, newest first.

    @example author("Yoshua Bengio", limit=1)
    """
    return _papers('au:"{}"'.format(name.replace('"', "")), "new", limit)


async def recent(category: str, *, limit: int = 20) -> Records:
    """The newest papers in a category such as cs.CL or stat.ML, or in all of cs.

    @example recent("cs.CL", limit=1)
    """
    return _papers(f"cat:{_category(category)}", "new", limit)


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """An abstract page. The paper itself is a section, loaded on demand where arXiv has it as HTML.

    @example read("https://arxiv.org/abs/1706.03762")
    @evidence recorded
    """
    if not urlsplit(tab.url).path.startswith("/abs/"):
        return None
    if section == "paper":
        return {"content": await _full_text(_arxiv_ids.find(tab.url))}
    if section:
        raise _refusals.no_section(section)
    (found,) = [one async for one in paper(tab.url)]
    facts = [f"{key}: {found[key]}" for key in ("comment", "journal", "doi", "pdf") if key in found]
    facts.insert(0, ", ".join(found.get("tags", ())))
    return _prose.page(found, found["text"], "\n".join(facts), sections=[{"id": "paper", "title": "Paper"}])


def _terms(query: str) -> Iterator[str]:
    """The query's terms without punctuation, which arXiv would take for operators."""
    for term in re.findall(rf'{FIELD}(?:"[^"]*"|\[[^]]*\]|\([^)]*\)|\S+)|"[^"]*"|\S+', query):
        if re.match(FIELD, term):
            yield term
        elif words := re.findall(r"\w+(?:[.']\w+)*\*?", term):
            yield f'all:"{" ".join(words)}"' if words[1:] else f"all:{words[0]}"


def _category(name: str) -> str:
    name = seedb.find_id(name, r"[a-z-]+(?:\.[A-Za-z-]+|\.?\*)?", r"/list/{}", what="an arXiv category")
    return f"{name}.*" if name in DIVIDED.split() else name


async def _query(**params: Any) -> tuple[list[Json], int] | tuple[list[Record], int]:
    response = await seedb.request(API, params=params)
    if re.search(r"<id>https?://arxiv\.org/api/errors", response.text):
        reason = dig(seedb.parse_feed(response.content), "0.text")
        raise seedb.Error("BAD_VALUE", f"arXiv says: {reason}", "check the arguments")
    entries = seedb.parse_feed(response.check().content, raw=True)
    total = re.search(r"<opensearch:totalResults[^>]*>(\d+)", response.text)
    if not total:
        raise seedb.changed("the feed has no `totalResults`")
    return entries, int(total[1])


def _papers(query: str, sort: str, limit: int) -> Records:
    params = {"search_query": query, "sortBy": SORTS[sort], "sortOrder": "descending"}

    async def page(start: int) -> RecordPage:
        for _ in range(TRIES):
            entries, total = await _query(**params, start=start, max_results=min(limit, PAGE, REACH - start))
            # Under load, a page that should have papers comes empty.
            if entries or start >= total:
                rows, end = [_paper(entry, brief=True) for entry in entries], start + len(entries)
                return seedb.ListPage(rows, end if end < REACH else None, total=total, more=end < total)
        raise seedb.Error("NETWORK", f"arXiv has {total} papers but sends none", "it is busy: try later")

    return seedb.paged(page, limit, start=0, empty=f"nothing matches {query}")


def _paper(entry: Json, *, brief: bool) -> Record:
    id = _arxiv_ids.find(dig(entry, "id"))
    people = [dig(person, "name") for person in dig(entry, "authors", [])]
    abstract = " ".join(dig(entry, "summary").split())
    tags = [dig(entry, "arxiv_primary_category.term", None), *(tag["term"] for tag in dig(entry, "tags", []))]
    found = record(
        url=f"{SITE}/abs/{id}",
        id=id,
        title=" ".join(dig(entry, "title").split()),
        author=_prose.names(people) if brief else ", ".join(people),
        published=iso_date(entry.get("published")),
        tags=list(dict.fromkeys(filter(None, tags))),
        text=_prose.excerpt(abstract) if brief else abstract,
    )
    if brief:
        return found
    return found | record(
        updated=iso_date(entry.get("updated")),
        pdf=f"{SITE}/pdf/{id}",
        comment=entry.get("arxiv_comment"),
        journal=entry.get("arxiv_journal_ref"),
        doi=entry.get("arxiv_doi"),
    )


async def _full_text(id: str) -> str:
    response = await seedb.request(f"{SITE}/html/{id}")
    page = seedb.parse_html("" if response.status == 404 else response.check().text)
    if not (articles := page.cssselect("article")):
        raise seedb.Error("NOT_FOUND", f"{id} has no HTML form", f"read its PDF: seedb read {SITE}/pdf/{id}")
    # Formulas go in last, since Markdown would escape their asterisks.
    formulas: list[str] = []
    for formula in page.cssselect("math[alttext]"):
        formula[:], formula.text = [], f"\ue000{len(formulas)}\ue000"
        formulas.append(re.sub(r"(?<!\\)%\n", "", formula.get("alttext")))
    for layout in page.cssselect(".ltx_eqn_table, .ltx_eqn_table tbody, .ltx_eqn_row, .ltx_eqn_table td"):
        if layout.tag == "td":
            layout.tag, layout.tail = "span", " "
        else:
            layout.tag = "p" if layout.tag == "tr" else "div"
    for link in page.cssselect("a[href*='#']"):
        if re.match(r"#|(https://arxiv\.org)?/html/", link.get("href")):
            link.drop_tag()
    base = urljoin(response.url, dig(page.xpath("//base/@href"), "0", ""))
    text = seedb.html_markdown(articles[0], base)
    return re.sub("\ue000(\\d+)\ue000", lambda mark: f"${formulas[int(mark[1])]}$", text)
