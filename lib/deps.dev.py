"""Facts about npm, PyPI, Cargo, Go, Maven, NuGet and RubyGems packages, from Open Source Insights.

No login. A package is `SYSTEM:NAME`, with `@VERSION` for other than the default version, or its address
here: pypi:requests, npm:@types/node@20.1.0, maven:com.google.guava:guava. The API has no search.
"""

import re
from urllib.parse import quote, unquote

import _packages
from _typedefs import Json, Record, Records

import seedb
from seedb import dig, iso_date, record

PACE = 0.05

SITE = "https://deps.dev"
API = "https://api.deps.dev/v3"
SYSTEMS = ("npm", "pypi", "cargo", "go", "maven", "nuget", "rubygems")
UNRESOLVED = ("go", "nuget", "rubygems")


async def versions(package: str, *, limit: int = 20) -> Records:
    """A package's versions, newest first; the one that installs by default is marked.

    @example versions("pypi:requests", limit=2)
    """
    rows = [_version(row) for row in dig(await _get(_package_path(package)), "versions", [])]
    rows.sort(key=lambda row: row.get("published", ""))
    return seedb.take(reversed(rows), limit, empty=f"{package} has no versions")


async def version(package: str) -> Record:
    """One version's licences, links, and the advisories that affect it (not those of its dependencies).

    @example version("pypi:requests")
    """
    row = await _get(await _version_path(package))
    return _version(row) | record(
        licenses=row.get("licenses"),
        advisories=[dig(key, "id") for key in dig(row, "advisoryKeys", [])],
        project=_source(row),
        links={dig(link, "label").lower(): dig(link, "url") for link in dig(row, "links", [])} or None,
    )


async def dependencies(package: str, *, direct: bool = False) -> Records:
    """What installing a version would bring in on 64-bit Linux; `--direct` keeps what it names itself.

    Only npm, PyPI, Cargo and Maven are resolved.

    @example dependencies("pypi:requests@2.32.3")
    """
    if (system := _packages.parse(package)[0].lower()) in UNRESOLVED:
        hint = "find its source with `version`, and read its manifest there"
        raise seedb.Error("UNSUPPORTED", f"deps.dev does not resolve the dependencies of {system}", hint)
    graph = await _get(f"{await _version_path(package)}:dependencies")
    nodes, edges = dig(graph, "nodes"), dig(graph, "edges", [])
    required = {dig(edge, "toNode"): edge.get("requirement") for edge in edges if not edge.get("fromNode")}
    rows = [
        _version(node)
        | record(
            direct=dig(node, "relation") == "DIRECT",
            requirement=required.get(index),
            problems=[*dig(node, "errors", []), *filter(None, [graph.get("error")])],
        )
        for index, node in enumerate(nodes)
        if index and (node.get("relation") == "DIRECT" or not direct)
    ]
    trouble = graph.get("error") or "; ".join(dig(nodes, "0.errors", []))
    empty = f"its dependencies are not resolved: {trouble}" if trouble else f"{package} has no dependencies"
    return seedb.take(rows, len(rows) + 1, empty=empty)


async def project(name: str) -> Record:
    """A source project, by its address or by a package; `score` is stars, `scorecard` OpenSSF's 0 to 10.

    @example project("pypi:requests")
    """
    hosted = re.search(r"\b(github\.com|gitlab\.com|bitbucket\.org)/([\w.-]+/[\w.-]+)", name)
    listed = re.search(r"deps\.dev/project/(\w+)/([^/?#]+)", name)
    if listed:
        id = f"{listed[1]}.{'org' if listed[1] == 'bitbucket' else 'com'}/{unquote(listed[2])}"
    elif hosted and not name.lower().startswith("go:"):
        id = hosted[0].removesuffix(".git")
    elif not (id := _source(await _get(await _version_path(name)))):
        raise seedb.Error("NOT_FOUND", f"{name} names no source project", "see its links with `version`")
    row = await _get(f"/projects/{quote(id, safe='')}")
    host, _, path = dig(row, "projectKey.id").partition("/")
    checks = {dig(check, "name"): check.get("score", 0) for check in dig(row, "scorecard.checks", [])}
    return record(
        url=f"{SITE}/project/{host.partition('.')[0]}/{quote(path, safe='')}",
        id=f"{host}/{path}",
        link=f"https://{host}/{path}",
        homepage=row.get("homepage"),
        score=row.get("starsCount"),
        forks=row.get("forksCount"),
        open_issues=row.get("openIssuesCount"),
        license=row.get("license"),
        scorecard=dig(row, "scorecard.overallScore", None),
        checks={check: score for check, score in checks.items() if score >= 0} or None,
        text=row.get("description"),
    )


async def _get(path: str) -> Record:
    return await seedb.fetch(API + path, shape=dict)


def _package_path(package: str) -> str:
    system, name, _ = _packages.parse(package)
    system = system.lower().replace("crates.io", "cargo")
    if system not in SYSTEMS:
        raise seedb.Error("BAD_VALUE", f"{system!r} is not covered", f"use one of {', '.join(SYSTEMS)}")
    return f"/systems/{system}/packages/{quote(name, safe='')}"


async def _version_path(package: str) -> str:
    path, number = _package_path(package), _packages.parse(package)[2]
    if not number:
        defaults = [row for row in dig(await _get(path), "versions", []) if row.get("isDefault")]
        if not defaults:
            raise seedb.Error(
                "NOT_FOUND", f"{package} has no default version", "add @VERSION from `versions`"
            )
        number = dig(defaults, "0.versionKey.version")
    return f"{path}/versions/{quote(number, safe='')}"


def _source(row: Json) -> str:
    projects = [one for one in dig(row, "relatedProjects", []) if one.get("relationType") == "SOURCE_REPO"]
    return seedb.validate(dig(projects, "0.projectKey.id", ""), str)


def _version(row: Json) -> Record:
    system, name, number = (dig(row, f"versionKey.{key}") for key in ("system", "name", "version"))
    return record(
        url=f"{SITE}/{system.lower()}/{quote(name, safe='')}/{quote(number, safe='')}",
        id=f"{system.lower()}:{name}@{number}",
        title=name,
        version=number,
        published=iso_date(row.get("publishedAt")),
        default=row.get("isDefault") or None,
        deprecated=row.get("isDeprecated") or None,
    )
