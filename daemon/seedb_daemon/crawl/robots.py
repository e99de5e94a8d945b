"""A site's robots.txt and sitemaps."""

import asyncio
import zlib

from lxml import etree
from protego import Protego

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.web.urls import origin_of
from seedb_daemon.core.call import Call
from seedb_daemon.crawl.visit import fetch_politely

_AGENT = "seedb"


class Robots:
    """The rules of one origin. With `heeded` false, only its sitemaps are taken from them."""

    def __init__(self, origin: str, text: str, delay: float, *, heeded: bool) -> None:
        rules = Protego.parse(text)
        self._rules = rules if heeded else Protego.parse("")
        self.delay = max(delay, min(self._rules.crawl_delay(_AGENT) or 0, limits.RETRY_SECONDS))
        self.sitemaps = [url for url in rules.sitemaps if origin_of(url) == origin] or [
            f"{origin}/sitemap.xml"
        ]

    @classmethod
    async def fetch(cls, origin: str, delay: float, call: Call, *, heeded: bool) -> "Robots":
        response = await fetch_politely(f"{origin}/robots.txt", delay, call)
        if heeded and response.status >= 500:
            message = f"{origin}/robots.txt answered {response.status}, so what may be crawled is not known"
            raise Error(Code.NETWORK, message, "try later, or use --no-robots if the site is yours")
        return cls(origin, response.text if response.status == 200 else "", delay, heeded=heeded)

    def allows(self, url: str) -> bool:
        return bool(self._rules.can_fetch(url, _AGENT))

    async def sitemap_pages(self, call: Call) -> list[str]:
        """The addresses in the site's sitemaps, through indexes of further ones."""
        files, pages = list(self.sitemaps), []
        for number, url in enumerate(files):
            if number == limits.CRAWL_SITEMAPS:
                raise Error(Code.TOO_LARGE, f"the site has over {number} sitemap files", "crawl a part of it")
            response = await fetch_politely(url, self.delay, call)
            if response.status == 200:
                is_index, named = await asyncio.to_thread(parse_sitemap, response.content)
                if is_index:
                    files += [one for one in named if one not in files and origin_of(one) == origin_of(url)]
                else:
                    pages += named
            elif response.status >= 500 or response.status == 429:
                response.check()
        return pages


def parse_sitemap(content: bytes) -> tuple[bool, list[str]]:
    """Whether it is an index of sitemaps, and its addresses. A page in its place has none."""
    try:
        if content.startswith(b"\x1f\x8b"):
            content = zlib.decompressobj(wbits=31).decompress(content, limits.RESPONSE_BYTES)
        root = etree.fromstring(content.strip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except (zlib.error, etree.XMLSyntaxError):
        return False, []
    named = [(tag.text or "").strip() for tag in root.iterfind("./*/{*}loc")]
    return str(root.tag).endswith("sitemapindex"), [
        url for url in named if url.startswith(("http://", "https://"))
    ]
