"""Decides for each page whether fetching its HTML is enough, or it has to be loaded in a tab."""

import asyncio
import re
from collections import defaultdict

from seedb.common.errors import Code, Error
from seedb.protocol.caller import Caller
from seedb.protocol.crawl import Visited, VisitPage
from seedb_daemon.core.call import Call
from seedb_daemon.crawl.frontier import Frontier, normalized

# So many pages with the same scripts must read the same both ways. After that, one in `_RECHECK` is compared.
_PROOFS = 3
_RECHECK = 100
# Less text than this may be a shell that scripts fill in.
_THIN_CHARACTERS = 200
# A page's scripts can get it past these.
_WORTH_RENDERING = (Code.EMPTY, Code.BLOCKED, Code.NEED_LOGIN)


class _Template:
    """The pages that run one set of scripts."""

    def __init__(self) -> None:
        self.proving = asyncio.Lock()
        self.proofs = self.pages = 0
        self.differs = False


class PageLoader:
    def __init__(self, mode: str, frontier: Frontier, call: Call) -> None:
        self._mode, self._frontier, self._call = mode, frontier, call
        self._templates: defaultdict[str, _Template] = defaultdict(_Template)

    async def visit(self, url: str, delay: float, caller: Caller) -> Visited:
        fetch, render = (VisitPage(url=url, render=flag, delay=delay) for flag in (False, True))
        if self._mode == "always":
            return await self._render_patiently(render, fetch, caller)
        try:
            fetched = await self._call.run(fetch, caller)
        except Error as error:
            if self._mode == "never" or error.code not in _WORTH_RENDERING:
                raise
            return await self._call.run(render, caller)
        if self._mode == "never" or not fetched.scripts:
            return fetched
        template = self._templates[fetched.scripts]
        async with template.proving:
            template.pages += 1
            if not template.differs and template.proofs < _PROOFS:
                return await self._compare(template, render, fetched, caller)
        # Other pages need not wait for a later comparison, since they are owned up to if it fails.
        if not template.differs and template.pages % _RECHECK == 0:
            return await self._compare(template, render, fetched, caller)
        is_thin = len(fetched.page.content) < _THIN_CHARACTERS
        return await self._render(render, fetched, caller) if template.differs or is_thin else fetched

    async def _compare(
        self, template: _Template, render: VisitPage, fetched: Visited, caller: Caller
    ) -> Visited:
        rendered = await self._render(render, fetched, caller)
        template.proofs += 1
        if not template.differs and not self._is_same(fetched, rendered):
            template.differs = True
            self._warn_if_late(template, render.url)
        return rendered

    async def _render(self, render: VisitPage, fetched: Visited, caller: Caller) -> Visited:
        """A tab shows only visible links, so those of closed menus are taken from the HTML."""
        rendered = await self._call.run(render, caller)
        rendered.links += fetched.links
        return rendered

    async def _render_patiently(self, render: VisitPage, fetch: VisitPage, caller: Caller) -> Visited:
        try:
            return await self._call.run(render, caller)
        except Error as error:
            if error.code != Code.BLOCKED:
                raise
        # A tab does not see `Retry-After`. A fetch waits it out, or fails as the tab did.
        return await self._render(render, await self._call.run(fetch, caller), caller)

    def _is_same(self, fetched: Visited, rendered: Visited) -> bool:
        """True if the tab showed no word and no link that the HTML lacks, and hid next to nothing."""
        (words, links), (shown_words, shown_links) = self._contents(fetched), self._contents(rendered)
        return shown_words <= words and shown_links <= links and len(words - shown_words) <= len(words) / 20

    def _contents(self, visited: Visited) -> tuple[set[str], set[str]]:
        links = {normalized(url) for url, _, _ in visited.links if self._frontier.covers(url)}
        return set(re.findall(r"\w+", visited.page.content.casefold())), links - {normalized(visited.url)}

    def _warn_if_late(self, template: _Template, url: str) -> None:
        if (unrendered := template.pages - template.proofs) > 0:
            self._call.note(
                f"scripts add to {url}, so {unrendered:,} earlier pages like it, which were only fetched, "
                "may lack some text: use --render always"
            )
