"""The responses that a tab's present page has had, for `collect`, `wait_response` and `fetch`."""

from collections import deque
from collections.abc import Callable

from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.fetch import CapturedResponse, TabResponse
from seedb.web.har import text_response
from seedb.web.response import Exchange, Response
from seedb.web.url_patterns import url_matches
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.core.call import Call, handles
from seedb_daemon.network.log import Log
from seedb_daemon.sites.messages import Messages
from seedb_daemon.tabs.tab import Part, Tab

_DATA = {"XHR", "Fetch"}
_KINDS = {*_DATA, "Document", "Script", "Stylesheet"}
_KEPT_FAILURES = 100
# How long a page gets to renew its token and ask again.
_RENEWAL_SECONDS = 5


class SeenResponse(Struct):
    id: str
    kind: str
    loader: str
    # The first request, and the address that it was last sent on to.
    request: Json
    url: str
    response: Json | None = None
    # The `Network.loadingFailed` event.
    failure: Json | None = None
    # Its place among the requests in the order in which they ended, and began.
    number: int = 0
    began: int = 0

    @property
    def status(self) -> int:
        return int((self.response or {}).get("status", 0))

    @property
    def headers(self) -> dict[str, str]:
        return {name.lower(): value for name, value in (self.response or {}).get("headers", {}).items()}


class Responses(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.finished: deque[SeenResponse] = deque(maxlen=limits.LOGGED_ENTRIES)
        # seedb's own requests, by the fragment that marks each. They are not the page's.
        self.own: dict[str, SeenResponse | None] = {}
        self._open: dict[str, SeenResponse] = {}
        self._count = self._begun = 0
        self._failed: deque[SeenResponse] = deque(maxlen=_KEPT_FAILURES)
        tab.on("Network.requestWillBeSent", self._started)
        tab.on("Network.responseReceived", self._answered)
        tab.on("Network.loadingFinished", self._ended)
        tab.on("Network.loadingFailed", self._ended)
        tab.on("Page.frameNavigated", self._navigated)

    def is_loading(self, pattern: str) -> bool:
        return any(seen.kind in _DATA and url_matches(pattern, seen.url) for seen in self._open.values())

    def was_repeated(self, refused: SeenResponse, pattern: str) -> bool:
        """True if a later request that matches has succeeded."""
        return any(
            seen.began > refused.began and seen.status < 400 and url_matches(pattern, seen.url)
            for seen in self.finished
        )

    def failure(self, pattern: str, after: int) -> str | None:
        """Why a matching request failed, if one did since the response number `after`."""
        failed = (seen for seen in self._failed if seen.number > after and url_matches(pattern, seen.url))
        return next((seen.failure["errorText"] for seen in failed if seen.failure), None)

    def forget(self, except_loader: str | None = None) -> None:
        self._failed.clear()
        self.tab.part(Messages).forget()
        self._open = {id: seen for id, seen in self._open.items() if seen.loader == except_loader}
        self.finished = deque(
            (seen for seen in self.finished if seen.loader == except_loader), self.finished.maxlen
        )

    def _started(self, event: Json, session: Session) -> None:
        id, request = event["requestId"], event["request"]
        if id in self._open:
            self._open[id].url = request["url"]
        elif event.get("type") in _KINDS and request["url"].startswith("http"):
            seen = self._open[id] = SeenResponse(
                id, event["type"], event["loaderId"], request, request["url"]
            )
            seen.began = self._begun = self._begun + 1
            if request.get("urlFragment") in self.own:
                self.own[request["urlFragment"]], seen.kind = seen, "own"
            if len(self._open) > limits.LOGGED_ENTRIES:
                del self._open[next(iter(self._open))]

    def _answered(self, event: Json, session: Session) -> None:
        if seen := self._open.get(event["requestId"]):
            seen.response = event["response"]

    def _ended(self, event: Json, session: Session) -> None:
        if seen := self._open.pop(event["requestId"], None):
            self._count += 1
            seen.number, seen.failure = self._count, event if "errorText" in event else None
            if seen.response and not seen.failure and seen.kind != "own":
                self.finished.append(seen)
            elif seen.failure and not event.get("canceled") and seen.kind in _DATA:
                self._failed.append(seen)

    def _navigated(self, event: Json, session: Session) -> None:
        if "parentId" not in event["frame"]:
            self.forget(event["frame"]["loaderId"])


@handles(TabResponse)
async def next_response(request: TabResponse, call: Call) -> CapturedResponse | None:
    tab = await call.tab()
    if request.messages:
        return await tab.part(Messages).next(request)
    responses = tab.part(Responses)
    kinds = _KINDS if request.everything else _DATA
    looked = request.after

    def is_refusal(seen: SeenResponse | None) -> bool:
        return bool(request.for_list and seen and seen.status == 401)

    def find() -> SeenResponse | None:
        nonlocal looked
        for seen in responses.finished:
            if seen.number > looked:
                matches = seen.kind in kinds and url_matches(request.pattern, seen.url)
                if matches and not (is_refusal(seen) and responses.was_repeated(seen, request.pattern)):
                    return seen
                looked = seen.number
        return None

    await tab.until(find, request.wait)
    if request.for_list and request.wait and not find():
        await _wait_if_loading(tab, request, find)
    await tab.until(lambda: not is_refusal(find()), _RENEWAL_SECONDS)
    seen = find()
    return (
        CapturedResponse(seen.number, await _exchange(tab, seen, may_be_lost=request.everything))
        if seen
        else None
    )


async def _wait_if_loading(tab: Tab, request: TabResponse, find: Callable[[], SeenResponse | None]) -> None:
    """A request that is slow or has failed must not pass for the end of a list."""
    responses, seconds = tab.part(Responses), limits.SLOW_RESPONSE_SECONDS
    await tab.until(lambda: find() or not responses.is_loading(request.pattern), seconds)
    if find():
        return
    if responses.is_loading(request.pattern):
        message = f"the page's request to {request.pattern} has had no answer for {seconds} s"
        raise Error(Code.TIMEOUT, message, "try again later")
    if cause := responses.failure(request.pattern, request.after):
        message = f"the page's request to {request.pattern} failed: {cause}"
        raise Error(Code.NETWORK, message, "check the connection, and try again")


async def _exchange(tab: Tab, seen: SeenResponse, *, may_be_lost: bool) -> Exchange:
    assert seen.response
    status, headers = seen.response["status"], seen.headers
    entry = await tab.part(Log).by_request(seen.id)
    if not entry or entry.body is None:
        if not (may_be_lost or status == 204 or headers.get("content-length") == "0"):
            message = f"the browser no longer holds the body of {seen.url.partition('?')[0]}"
            raise Error(Code.NETWORK, message, "collect it sooner, or fetch it")
        response = Response(url=seen.url, status=status, headers=headers)
    elif entry.binary:
        response = Response(url=seen.url, status=status, headers=headers, content=entry.content)
    else:
        response = text_response(seen.url, status, headers, entry.content)
    response.redirected = seen.url != seen.request["url"]
    return Exchange(
        method=seen.request["method"],
        url=seen.request["url"],
        headers={name.lower(): value for name, value in seen.request["headers"].items()},
        body=seen.request.get("postData", "").encode(),
        response=response,
    )
