"""What a page declares about itself: meta tags, JSON-LD, microdata and framework state."""

import contextlib
import html
import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from itertools import islice
from typing import Any

from seedb_daemon.extract.tree import Element, having, text_of

_TITLE_PARTS = re.compile(r"\s+[-|–—·•»:/]+\s+|\s*[|_｜]\s*|(?<=[\u3400-\u9fff])-+|-+(?=[\u3400-\u9fff])")
NUMERIC_DATE = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})")
# schema.org types that describe a page's subject, and not its site, breadcrumbs or publisher.
_SUBJECT = re.compile(r"Article|Posting|Product|Recipe|Event|Question|Course|Book|Movie|Application|Report")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_STATE_NODES = 20_000


@dataclass
class PageMetadata:
    title: str = ""
    author: str = ""
    published: str = ""
    # The site's name and the program that made the page, in lower case.
    site: str = ""
    generator: str = ""
    # The description of the product that the page is about.
    description: str = ""
    # schema.org types, and the Open Graph type as `og:article`.
    types: set[str] = field(default_factory=set)
    facts: dict[str, str] = field(default_factory=dict)


def read_metadata(root: Element) -> PageMetadata:
    tags: dict[str, str] = {}
    for tag in root.iter("meta"):
        name = tag.get("property") or tag.get("name") or tag.get("itemprop") or ""
        if content := _plain(tag.get("content")):
            tags.setdefault(name.lower(), content)

    def meta(*names: str) -> str:
        return next((tags[name] for name in names if name in tags), "")

    things = list(_linked_data(root))
    types = {name for thing in things for name in _types(thing)}
    types |= {(scope.get("itemtype") or "").rpartition("/")[2] for scope in having(root, "itemtype")}
    types.add("og:" + meta("og:type").lower())
    subjects = [thing for thing in things if _SUBJECT.search(" ".join(_types(thing)))]
    # Several products side by side are a list's items; the price of one is not the page's.
    products = {_plain(thing.get("name")) for thing in subjects if "Product" in _types(thing)}
    if len(products) > 2:
        subjects = [thing for thing in subjects if "Product" not in _types(thing)]
        types = types - {"Product"} | {"ItemList"}
    subject = subjects[0] if subjects else {}
    title = _title(
        root, _plain(subject.get("headline")), meta("og:title", "twitter:title"), meta("og:site_name")
    )
    state = _framework_state(root, title)
    # A sidebar declares its events and goods too.
    own = [thing for thing in subjects if _shares_words(_plain(thing.get("name")), title)]
    facts = _facts(
        {**state, **next(iter(own), {}), **next((thing for thing in own if "offers" in thing), {})}
    )
    if "price" not in facts and (price := meta("product:price:amount", "og:price:amount")):
        facts["price"] = f"{price} {meta('product:price:currency', 'og:price:currency')}".strip()
    authors = (
        subject.get("author"),
        meta("author", "article:author", "citation_author", "dc.creator"),
        state.get("author"),
        _only_value(root, "descendant::a[@rel='author']"),
    )
    dates = (
        subject.get("datePublished") or subject.get("datePosted") or subject.get("dateCreated"),
        meta(
            "article:published_time",
            "article:published",
            "datepublished",
            "pubdate",
            "publishdate",
            "date",
            "dc.date",
            "citation_date",
        ),
        next((value for key, value in state.items() if re.match(r"publish|date$|datePub|created", key)), ""),
        _only_value(root, "descendant::time[@itemprop='datePublished' or @pubdate]/@datetime"),
    )
    return PageMetadata(
        title=title or _plain(state.get("title")),
        author=next(
            (name for name in map(_plain, authors) if re.search(r"[^\W\d]", name) and "://" not in name), ""
        )[:200],
        published=next(filter(None, map(iso_date, dates)), ""),
        site=(
            meta("og:site_name") or " ".join(_TITLE_PARTS.split(root.findtext(".//title") or "")[1:])
        ).lower(),
        generator=meta("generator").lower(),
        description=next(
            (_plain(thing.get("description")) for thing in own if "offers" in thing or "hasVariant" in thing),
            "",
        ),
        types=types,
        facts=facts,
    )


def _shares_words(name: str, title: str) -> bool:
    """True if the two may name the same thing, or one is empty."""
    one, other = (set(_WORD.findall(text.casefold())) for text in (name, title))
    return 3 * len(one & other) >= min(len(one), len(other))


def _only_value(root: Element, path: str) -> str:
    """The one value at this path. Several would belong to a list's items, and not to the page."""
    found = root.xpath(path)
    assert isinstance(found, list)
    values = {text_of(one) if isinstance(one, Element) else str(one) for one in found} - {""}
    return values.pop() if len(values) == 1 else ""


def _plain(value: Any) -> str:
    """A declared value as one line: it may be text, a number, a named thing or a list of those."""
    if isinstance(value, dict):
        value = value.get("name")
    if isinstance(value, list):
        return ", ".join(
            dict.fromkeys(filter(None, (_plain(item) for item in value if not isinstance(item, list))))
        )
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return " ".join(html.unescape(str(value)).encode(errors="replace").decode().split())


def iso_date(value: Any) -> str:
    found = NUMERIC_DATE.search(text := _plain(value))
    if found:
        return f"{found[1]}-{found[2]:0>2}-{found[3]:0>2}"
    if not re.search(r"\b\d{4}\b", text) or len(text) >= 40:
        return ""
    with contextlib.suppress(ValueError):
        return parsedate_to_datetime(text).date().isoformat()
    return text


def _json(script: Element) -> Any:
    try:
        return json.loads(script.text or "", strict=False)
    except (ValueError, RecursionError):
        return None


def _dicts(value: Any) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _types(thing: dict[str, Any]) -> list[str]:
    return [name.rpartition("/")[2] for name in _plain(thing.get("@type")).split(", ")]


def _linked_data(root: Element) -> Iterator[dict[str, Any]]:
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        for top in _dicts(_json(script)):
            things = [top, *_dicts(top.get("@graph")), *_dicts(top.get("mainEntity"))[:1]]
            by_id = {thing["@id"]: thing for thing in things if isinstance(thing.get("@id"), str)}
            for thing in things:
                if authors := _dicts(thing.get("author")):
                    thing["author"] = [by_id.get(str(author.get("@id")), author) for author in authors]
                yield thing


def _framework_state(root: Element, title: str) -> dict[str, Any]:
    """The record in the page's embedded state whose title is the page's title."""

    def records() -> Iterator[dict[str, Any]]:
        queue = deque(_json(script) for script in root.iterfind(".//script[@type='application/json'][@id]"))
        while queue:
            value = queue.popleft()
            if isinstance(value, dict):
                yield value
                value = list(value.values())
            if isinstance(value, list):
                queue.extend(item for item in value if isinstance(item, dict | list))

    merged: dict[str, Any] = {}
    for record in islice(records(), _STATE_NODES):
        name = record.get("title") or record.get("headline") or record.get("name")
        if isinstance(name, str) and (name.strip() == title or not (title or merged)):
            merged = record | merged
    return merged


def _facts(thing: dict[str, Any]) -> dict[str, str]:
    variants = _dicts(thing.get("hasVariant"))
    offers = [offer for owner in (thing, *variants) for offer in _dicts(owner.get("offers"))] or [thing]
    offers += [
        detail
        for offer in offers
        for detail in _dicts(offer.get("priceSpecification"))[:1]
        if "price" not in offer
    ]
    prices = {_plain(offer.get(key)) for offer in offers for key in ("price", "lowPrice", "highPrice")} - {""}
    ordered = sorted(prices, key=lambda price: (len(price.partition(".")[0]), price))
    currency = next(
        filter(None, (_plain(offer.get("priceCurrency") or offer.get("currency")) for offer in offers)), ""
    )
    stock = {_plain(offer.get("availability")).rpartition("/")[2] for offer in offers} - {""}
    rating = next(iter(_dicts(thing.get("aggregateRating"))), {})
    stars, votes = (
        _plain(rating.get("ratingValue"))[:4],
        _plain(rating.get("reviewCount") or rating.get("ratingCount")),
    )
    facts = {
        "price": " ".join([" to ".join(dict.fromkeys([ordered[0], ordered[-1]])), currency]).strip()
        if ordered
        else "",
        "availability": stock.pop() if len(stock) == 1 else "",
        "brand": _plain(thing.get("brand")),
        "sku": _plain(thing.get("sku")),
        "rating": f"{stars} ({votes})" if stars and votes else stars,
        "starts": _plain(thing.get("startDate")),
        "location": _plain(thing.get("location")),
    }
    return {name: value[:120] for name, value in facts.items() if value}


def _title(root: Element, headline: str, shared: str, site: str) -> str:
    """The page's own name, without the site's: the heading that the declared titles agree with."""
    window = next(
        (text_of(title) for title in root.iter("title") if next(title.iterancestors("svg"), None) is None), ""
    )
    declared = [name for name in (headline, shared, window) if name]
    first, second = ([text_of(one).strip(" ¶#") for one in islice(root.iter(tag), 5)] for tag in ("h1", "h2"))

    def agrees(heading: str, name: str) -> bool:
        leads = name.startswith(heading) and re.match(r"\s*[-|–—·:_｜]", name[len(heading) :])
        return bool(leads) or (heading in name and 2 * len(heading) > len(name))

    for heading in [*sorted(first, key=len, reverse=True), *second]:
        if heading and heading != site and any(agrees(heading, name) for name in declared):
            return heading[:300]
    title = next(iter(declared or first), "")
    last = _TITLE_PARTS.split(title)[-1]
    if site and last != title and last.casefold() == site.casefold():
        title = title.removesuffix(last).rstrip(" -|–—·•»:/_｜")
    return title[:300]
