"""`history` and `bookmarks`."""

from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime

from seedb.protocol.extension import Bookmark, Bookmarks, History, Visit
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.commands.extension import through_extension
from seedb_daemon.core.call import Call, handles

_MORE = "there are more: add words, or raise --limit"


@handles(History)
async def history(request: History, call: Call) -> AsyncIterator[Visit]:
    browser = through_extension(await call.browser(), call)
    # Without `startTime` Chrome searches only the last day. As for us, a limit of 0 means none.
    query = {"text": request.text, "startTime": 0, "maxResults": request.limit and request.limit + 1}
    found = await browser.chrome("history.search", query)
    for item in found[: request.limit or None]:
        visited = datetime.fromtimestamp(item["lastVisitTime"] // 1000, UTC).isoformat()
        yield Visit(url=item["url"], title=item["title"], visited=visited, visits=item["visitCount"])
    if 0 < request.limit < len(found):
        call.note(_MORE)


@handles(Bookmarks)
async def bookmarks(request: Bookmarks, call: Call) -> AsyncIterator[Bookmark]:
    browser = through_extension(await call.browser(), call)
    words = request.text.casefold().split()
    found = [
        mark
        for mark in _marks(await browser.chrome("bookmarks.getTree"), ())
        if all(word in f"{mark.title} {mark.url} {mark.folder}".casefold() for word in words)
    ]
    for mark in found[: request.limit or None]:
        yield mark
    if 0 < request.limit < len(found):
        call.note(_MORE)


def _marks(nodes: list[Json], folders: tuple[str, ...]) -> Iterator[Bookmark]:
    for node in nodes:
        if "url" in node:
            yield Bookmark(url=node["url"], title=node["title"], folder="/".join(filter(None, folders)))
        yield from _marks(node.get("children", []), (*folders, node["title"]))
