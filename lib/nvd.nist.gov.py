"""The National Vulnerability Database, through its CVE API.

No login. The pace keeps to the five requests in 30 seconds allowed without a key; a key in NVD_API_KEY is
sent along. The API lists oldest first, so a long list costs one more request to start from its end.
`score` is the CVSS base score, of the newest version that has one.
"""

from datetime import timedelta
from typing import Literal
from urllib.parse import quote, urlencode

import _prose
import _web
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 6

API = "https://services.nvd.nist.gov/rest/json/cves/2.0"
METRICS = ("cvssMetricV40", "cvssMetricV31", "cvssMetricV30", "cvssMetricV2")
BOUNDS = {
    "versionStartIncluding": ">=",
    "versionStartExcluding": ">",
    "versionEndIncluding": "<=",
    "versionEndExcluding": "<",
}
PAGE, MOST_DAYS = 2000, 120


async def cve(id: str) -> Record:
    """One vulnerability with its affected products and references, by id or address.

    @example cve("CVE-2021-44228")
    @evidence recorded
    """
    id = seedb.find_id(id.upper(), r"CVE-\d{4}-\d{4,}", "[/=]{}", what="a CVE id")
    rows, _ = await _get({"cveId": id})
    if not rows:
        raise seedb.Error("NOT_FOUND", f"the database has no {id}", "check the id; it may only be reserved")
    row = rows[0]
    matches = [match for found in seedb.find_all(row.get("configurations"), "cpeMatch") for match in found]
    return _summary(row) | record(
        updated=iso_date(row.get("lastModified")),
        vector=dig(_metric(row), "cvssData.vectorString", None),
        action=row.get("cisaRequiredAction"),
        products=list(dict.fromkeys(_product(match) for match in matches if match.get("vulnerable"))),
        references=list(dict.fromkeys(dig(link, "url") for link in dig(row, "references", []))),
        text=_description(row),
    )


async def search(
    query: str = "",
    *,
    exact: bool = False,
    severity: Literal["low", "medium", "high", "critical"] | None = None,
    cwe: str | None = None,
    cpe: str | None = None,
    limit: int = 20,
) -> Records:
    """The newest vulnerabilities with all the words, or the `--exact` phrase. Severity is that of CVSS 3.

    @example search("log4j", limit=2)
    """
    params = record(
        keywordSearch=query, cweId=f"CWE-{cwe}" if cwe and cwe.isdigit() else cwe and cwe.upper(), cpeName=cpe
    )
    return _newest(params, severity, limit, "keywordExactMatch" if exact and query else None)


async def recent(
    *, days: int = 7, severity: Literal["low", "medium", "high", "critical"] | None = None, limit: int = 20
) -> Records:
    """What was published in the last days (at most 120), newest first.

    @example recent(days=7, limit=1)
    @evidence recorded
    """
    if not 1 <= days <= MOST_DAYS:
        raise seedb.Error("BAD_VALUE", f"--days is {days}", f"give 1 to {MOST_DAYS}")
    span = {"pubStartDate": seedb.now() - timedelta(days), "pubEndDate": seedb.now()}
    return _newest({name: f"{time:%Y-%m-%dT%H:%M:%S}.000" for name, time in span.items()}, severity, limit)


async def exploited(query: str = "", *, limit: int = 20) -> Records:
    """Those in CISA's list of exploited ones, latest published first; `exploited` is the day of listing.

    @example exploited(limit=1)
    """
    return _newest(record(keywordSearch=query), None, limit, "hasKev")


async def _get(params: Params, flag: str | None = None) -> tuple[list[Json], int] | tuple[list[Record], int]:
    # The API wants a flag without `=`, and a space as %20.
    url = f"{API}?{urlencode(params, quote_via=quote)}" + (f"&{flag}" if flag else "")
    response = await seedb.request(url, headers=_web.key_header("apiKey", "NVD_API_KEY"))
    if response.status == 404 and (reason := response.headers.get("message")):
        raise seedb.Error("BAD_VALUE", f"the database says: {reason}", "check the arguments and NVD_API_KEY")
    if response.status == 403:
        raise seedb.Error("BLOCKED", "the database answered 403: too many requests", "wait 30 seconds")
    reply = response.check().json(dict)
    return [dig(row, "cve") for row in dig(reply, "vulnerabilities")], dig(reply, "totalResults")


def _newest(params: Params, severity: str | None, limit: int, flag: str | None = None) -> Records:
    params |= record(cvssV3Severity=severity and severity.upper())
    size = min(limit, PAGE)

    async def page(end: int | None) -> RecordPage:
        if end is None:
            rows, end = await _get({**params, "startIndex": 0, "resultsPerPage": size}, flag)
            if end <= len(rows):
                return seedb.ListPage(map(_summary, reversed(rows)), more=False)
        start = max(0, end - size)
        rows, total = await _get({**params, "startIndex": start, "resultsPerPage": end - start}, flag)
        if not rows:
            raise seedb.Error(
                "NETWORK", "the database counts matches but sends none", "it is busy: try later"
            )
        return seedb.ListPage(map(_summary, reversed(rows)), start, total=total, more=start > 0)

    return seedb.paged(page, limit, empty="no vulnerability matches")


def _metric(row: Json) -> Json:
    scores: list[Json] = next(filter(None, (dig(row, f"metrics.{name}", None) for name in METRICS)), [{}])
    return min(scores, key=lambda score: score.get("type") != "Primary")


def _description(row: Json) -> str:
    return next((dig(one, "value") for one in dig(row, "descriptions") if one.get("lang") == "en"), "")


def _product(match: Json) -> str:
    names = [part for part in dig(match, "criteria").split(":")[3:7] if part not in ("*", "-")]
    return " ".join([*names, *(sign + match[key] for key, sign in BOUNDS.items() if key in match)])


def _summary(row: Json) -> Record:
    metric = _metric(row)
    weaknesses = seedb.find_all(row.get("weaknesses"), "value")
    return record(
        url=f"https://nvd.nist.gov/vuln/detail/{dig(row, 'id')}",
        id=row["id"],
        title=row.get("cisaVulnerabilityName"),
        published=iso_date(dig(row, "published")),
        score=dig(metric, "cvssData.baseScore", None),
        severity=dig(metric, "cvssData.baseSeverity", metric.get("baseSeverity", "")).lower(),
        status=row.get("vulnStatus"),
        exploited=row.get("cisaExploitAdd"),
        weaknesses=list(dict.fromkeys(name for name in weaknesses if name.startswith("CWE-"))),
        text=_prose.excerpt(_description(row)),
    )
