"""Known vulnerabilities of open-source packages, through the OSV API.

No login. A package is `ECOSYSTEM:NAME[@VERSION]` (pypi:jinja2@2.4.1, Debian:12:openssl), a package URL
(`pkg:…`), or an address on deps.dev. A misspelt name looks the same as a package with no known flaw.
"""

import re
import sys
from urllib.parse import unquote

import _packages
import _prose
import _refusals
from _typedefs import Json, Params, Record, RecordPage, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.1

API = "https://api.osv.dev/v1"
NAMES = "npm PyPI Go Maven NuGet RubyGems Packagist Pub Hex Debian Ubuntu Alpine crates.io CRAN Hackage"
ECOSYSTEMS = {name.lower(): name for name in NAMES.split()} | {"cargo": "crates.io"}
BATCH = 1000


async def query(package: str, *, limit: int = 100) -> Records:
    """What affects a version, or ever affected a package, newest first; a flaw's aliases are one record.

    @example query("pypi:jinja2@2.4.1")
    @evidence recorded
    """
    return await _flaws(_asked(package), limit, f"no vulnerability is known for {package}")


async def commit(hash: str, *, limit: int = 100) -> Records:
    """What affects a git commit, by its full hash or its address.

    @example commit("6879efc2c1596d11a6a6ad296f80063b558d5e0f")
    """
    hash = seedb.find_id(hash.lower(), "[0-9a-f]{40}", "/commits?/{}", what="a full commit hash")
    return await _flaws({"commit": hash}, limit, f"no vulnerability is known for {hash}")


async def batch(*packages: str) -> Records:
    """The ids of what affects each of many packages, in one request; aliases are not merged.

    @example batch("pypi:jinja2@2.4.1", "npm:left-pad@1.3.0")
    @evidence recorded
    """
    queries = [_asked(package) for package in _refusals.some(packages, "package")]
    for start in range(0, len(queries), BATCH):
        part = queries[start : start + BATCH]
        results = dig(await seedb.fetch(f"{API}/querybatch", json={"queries": part}, shape=dict), "results")
        if len(results) != len(part):
            raise seedb.changed(f"{len(part)} queries got {len(results)} results")
        for package, asked, result in zip(packages[start:], part, results, strict=False):
            rows = await _all(asked) if result.get("next_page_token") else dig(result, "vulns", [])
            yield {"id": package, "count": len(rows), "vulnerabilities": [dig(row, "id") for row in rows]}


async def vulnerability(id: str) -> Record:
    """One record in full, by id (letter case counts) or address.

    @example vulnerability("GHSA-462w-v97r-4m45")
    """
    places = (r"osv\.dev/(?:vulnerability/)?{}", r"/(?:advisories|vuln/detail)/{}")
    id = seedb.find_id(id, r"[A-Za-z]+-[\w:.-]+", *places, what="a vulnerability's id")
    row = await seedb.fetch(f"{API}/vulns/{id}", shape=dict)
    affected = [
        record(
            package=_package(one),
            introduced=_events([one], "introduced"),
            fixed=_events([one], "fixed"),
            last_affected=_events([one], "last_affected"),
        )
        for one in dig(row, "affected", [])
    ]
    return _flaw(row, []) | record(
        updated=iso_date(row.get("modified")),
        vector=dig(row, "severity.-1.score", None),
        weaknesses=dig(row, "database_specific.cwe_ids", None),
        affected=list(filter(None, affected)),
        references=[dig(link, "url") for link in dig(row, "references", [])],
        text=row.get("details"),
    )


def _asked(package: str) -> Record:
    if package.startswith("pkg:"):
        return {"package": {"purl": package}}
    system, name, version = _packages.parse(package)
    system, colon, release = system.partition(":")
    ecosystem = ECOSYSTEMS.get(system.lower(), system) + colon + release
    return record(package={"name": name, "ecosystem": ecosystem}, version=version)


async def _all(asked: Params) -> list[Record]:
    async def page(token: str | None) -> RecordPage:
        reply = await seedb.fetch(f"{API}/query", json=asked | record(page_token=token), shape=dict)
        if reply and not reply.keys() & {"vulns", "next_page_token"}:
            raise seedb.changed("the response has no `vulns`")
        token = reply.get("next_page_token")
        return seedb.ListPage(dig(reply, "vulns", []), token, more=bool(token))

    try:
        return [row async for row in seedb.paged(page, sys.maxsize)]
    except seedb.Error as error:
        if error.code != "EMPTY":
            raise
        return []


async def _flaws(asked: Params, limit: int, empty: str) -> Records:
    seen, flaws = set(), []
    # GitHub's record of a flaw goes first, since it has a title and a severity.
    for row in sorted(await _all(asked), key=lambda row: not dig(row, "id").startswith("GHSA-")):
        if row["id"] not in seen and not row.get("withdrawn"):
            seen.update([row["id"], *dig(row, "aliases", [])])
            flaws.append(_flaw(row, [one for one in dig(row, "affected", []) if _concerns(one, asked)]))
    return seedb.take(
        sorted(flaws, key=lambda flaw: flaw.get("published", ""), reverse=True), limit, empty=empty
    )


def _concerns(affected: Json, asked: Params) -> bool:
    """True if this entry is about the package asked for. A record may cover several packages."""

    def plain(package: str) -> str:
        return re.sub(r"[-_.]+", "-", re.sub(r"(?<!/)[@?].*", "", unquote(package or ""))).lower()

    wanted, own = asked.get("package", {}), affected.get("package", {})
    if "purl" in wanted:
        return plain(own.get("purl")) == plain(wanted["purl"])
    same_name = plain(own.get("name", "").lstrip("@")) == plain(wanted.get("name", "").lstrip("@"))
    return bool(wanted) and same_name and own.get("ecosystem", "").startswith(wanted["ecosystem"])


def _package(affected: Json) -> str:
    package = affected.get("package")
    return package and f"{dig(package, 'ecosystem')}:{dig(package, 'name')}"


def _events(affected: list[Json], kind: str) -> list[str]:
    ranges = [span for one in affected for span in dig(one, "ranges", []) if span.get("type") != "GIT"]
    return list(dict.fromkeys(seedb.find_all([span.get("events") for span in ranges], kind)))


def _flaw(row: Json, affected: list[Json]) -> Record:
    return record(
        url=f"https://osv.dev/vulnerability/{dig(row, 'id')}",
        id=row["id"],
        title=row.get("summary") or _prose.excerpt(row.get("details"), 150),
        published=iso_date(row.get("published")),
        withdrawn=iso_date(row.get("withdrawn")),
        severity=str(dig(row, "database_specific.severity", "")).lower().replace("moderate", "medium"),
        aliases=row.get("aliases"),
        fixed=_events(affected, "fixed"),
    )
