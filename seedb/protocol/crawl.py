"""The `crawl` command."""

from typing import Annotated, Literal

from msgspec import Meta

from seedb.common import limits
from seedb.protocol.base import Records, Request, Result, arg, opt
from seedb.protocol.pipes import JobName
from seedb.protocol.read import Reading

_Count = Annotated[int, Meta(ge=0)]


class CrawledPage(Reading):
    # The Markdown file that `--out` wrote.
    path: str | None = None


class Crawl(Records[CrawledPage]):
    """Read a site: follow the links under each URL's folder, and give each page as `read` does, uncut.

    It uses the browser's login, heeds robots.txt, reads sitemaps, and follows no link that logs out.
    """

    command = "crawl"
    writes = True
    only_saves = True
    own_timing = True
    urls: Annotated[list[str], arg("Where to start.", "URL", min_length=1)]
    match: Annotated[
        str | None, opt("Follow the links that hold this instead; * is any text, | is or.", metavar="PATTERN")
    ] = None
    depth: Annotated[_Count | None, opt("The most links to follow from a start. Default: any.")] = None
    limit: Annotated[_Count | None, opt(f"The most pages; 0 is all. Default {limits.CRAWL_PAGES}.")] = None
    out: Annotated[str | None, opt("Also write a Markdown file for each page here.", metavar="DIR")] = None
    concurrency: Annotated[int, opt("Pages at a time.", ge=1, le=limits.CRAWL_CONCURRENCY)] = 4
    delay: Annotated[
        float,
        opt("Seconds between requests to one host; robots.txt may ask for more.", metavar="S", ge=0, le=3600),
    ] = 0.5
    render: Annotated[
        Literal["auto", "always", "never"],
        opt("Load pages in a tab; auto does so where scripts add to them."),
    ] = "auto"
    no_robots: Annotated[bool, opt("Do not heed robots.txt or nofollow.")] = False
    job: JobName = None


class Visited(Result):
    url: str
    page: Reading
    # Each link's address and text, and whether it is marked nofollow.
    links: list[tuple[str, str, bool]]
    # Equal for pages that run the same scripts, and empty for one that runs none.
    scripts: str


class VisitPage(Request[Visited]):
    """One page of a crawl, loaded in a tab or else fetched."""

    command = "crawl visit"
    internal = True
    url: str
    render: bool
    delay: float
