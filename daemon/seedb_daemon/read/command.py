"""The `read` command."""

import asyncio
import time
from pathlib import Path

from msgspec.structs import replace

from seedb.common.errors import Code, Error
from seedb.protocol.read import Read, Reading
from seedb.web.urls import to_url
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.extract.document import Document, Source, check_size, looks_binary
from seedb_daemon.extract.excerpt import compile_pattern
from seedb_daemon.extract.media import format_of, unreadable
from seedb_daemon.read.live import capture
from seedb_daemon.read.loader import load_in_background
from seedb_daemon.read.workers import Extractors
from seedb_daemon.sites.readers import SiteReader
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.settle import arrive, settle

_REMEMBERED = 16
_REMEMBERED_SECONDS = 600

# The agent, the browser, the address, and whether it was `--all` or `--general`.
_Key = tuple[str, str, str, bool, bool]


class PartialReads(Service):
    """Recently read documents, so that `--offset` continues in the same text even if the page changed."""

    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._documents: dict[_Key, tuple[float, Document]] = {}

    def get(self, key: _Key) -> Document | None:
        expires, document = self._documents.get(key, (0, None))
        return document if time.monotonic() < expires else None

    def keep(self, key: _Key, document: Document) -> None:
        self._documents.pop(key, None)
        self._documents[key] = time.monotonic() + _REMEMBERED_SECONDS, document
        if len(self._documents) > _REMEMBERED:
            del self._documents[next(iter(self._documents))]


@handles(Read)
async def read(request: Read, call: Call) -> Reading:
    if request.grep is not None:
        compile_pattern(request.grep)
        if request.brief:
            raise Error(Code.USAGE, "--brief and --grep are two ways to read", "choose one")
    general = request.all or request.general
    url = None if request.url is None else to_url(request.url, call.caller.cwd)
    if request.html is not None:
        saved = await asyncio.to_thread(_saved_page, call.caller.path(request.html), url)
        return (await _extract(saved, request, call))[1]
    await call.daemon.service(Extractors).warm()
    if url is None:
        tab = await call.tab()
        await arrive(tab)
        site = SiteReader(call, tab.part(Frames).main.url, tab.id)
        own = None if general else await site.document(request.section)
        page = own or await _current_page(call, 0 if request.offset else request.scrolls)
        document, reading = await _extract(page, request, call)
        return replace(reading, functions=site.functions(document))
    unfinished = call.daemon.service(PartialReads)
    site = SiteReader(call, url)
    # Name the browser without launching it: a site's own reader may not need one.
    browser = call.caller.settings.browser or call.daemon.tabs.agent(call.agent).browser
    key = call.agent, browser or "", url, request.all, request.general
    kept = unfinished.get(key) if request.offset else None
    if kept and (kept.section or kept.on_demand) and kept.section != request.section:
        kept = None
    own = kept or (None if general else await site.document(request.section))
    document, reading = await _extract(
        own or await load_in_background(url, call, request.scrolls), request, call
    )
    unfinished.keep(key, document)
    return replace(reading, functions=site.functions(document))


async def _extract(given: Source | Document, request: Read, call: Call) -> tuple[Document, Reading]:
    hint = "raise --timeout" + (", or simplify the --grep pattern" if request.grep else "")
    call.if_late = Error(Code.TIMEOUT, "the text was not extracted in time", hint)
    document, reading = await call.daemon.service(Extractors).run(given, request)
    return document, reading


async def _current_page(call: Call, scrolls: int) -> Source:
    tab = await call.tab()
    await settle(tab)
    source = await capture(tab, call, just_loaded=False, scrolls=scrolls)
    form = format_of(source.content_type, source.url)
    if not form:
        raise unreadable(source.url, source.content_type.partition(";")[0])
    # Chrome's PDF viewer does not expose its text.
    return await load_in_background(source.url, call) if form == "pdf" else source


def _saved_page(file: Path, url: str | None) -> Source:
    hint = "give --html a page that was saved as HTML"
    if not file.is_file():
        raise Error(Code.BAD_VALUE, f"there is no file {file}", hint)
    check_size(file.stat().st_size, str(file), "save a smaller part of the page")
    body = file.read_bytes()
    if not body.strip(b" \t\r\n\xef\xbb\xbf"):
        raise Error(Code.BAD_VALUE, f"{file} is empty", hint)
    if looks_binary(body) or body.startswith(b"%PDF-"):
        raise Error(
            Code.BAD_VALUE, f"{file} is binary data, not HTML", f"{hint}; a PDF is read by `seedb read FILE`"
        )
    return Source(url or file.as_uri(), body)
