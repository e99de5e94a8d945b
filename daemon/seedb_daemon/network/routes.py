"""Routes, and the one place that pauses a tab's requests to answer them."""

import base64
import contextlib
import itertools
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from http import HTTPStatus
from typing import Any

from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Done, Note
from seedb.protocol.network import RouteAdd, RouteInfo, RouteList, RouteRemove
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.url_patterns import url_matches
from seedb_daemon.browsers.cdp import DocumentGone, Json, Session
from seedb_daemon.core.call import Call, handles
from seedb_daemon.network.render import size_text
from seedb_daemon.tabs.tab import Part, Tab
from seedb_daemon.util.tasks import spawn

_HEADER = re.compile(r"\s*([\w!#$%&'*+.^`|~-]+)\s*[:=]\s*([^\r\n\0]*?)\s*")
# Headers that cannot be overridden: Chrome ignores them, or fails the request.
_OWN_HEADER = re.compile(
    r"host|content-length|connection|keep-alive|te|trailer|transfer-encoding|upgrade|cookie2?"
)
_TYPES_BY_KIND = {"Document": "text/html", "Script": "text/javascript", "Stylesheet": "text/css"}


class RouteAnswer(Struct):
    status: int = 200
    headers: dict[str, str] = {}
    content: bytes = b""


class _Route(Struct):
    info: RouteInfo
    abort: bool
    answer: RouteAnswer | None
    request_headers: dict[str, str]


class Routes(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.all: dict[str, _Route] = {}
        self.numbers = itertools.count(1)
        # Answers the paused requests that match no route. If it returns None, the request fails.
        self.fallback: Callable[[Json], RouteAnswer | None] | None = None
        self._active = False
        tab.on("Fetch.requestPaused", self._paused)

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        return self._switch(session) if self._active else []

    def needs_session(self) -> bool:
        return self._active

    def update(self) -> Awaitable[object]:
        """Start or stop pausing requests, after a change to the routes or the fallback."""
        was, self._active = self._active, bool(self.all or self.fallback)
        sessions = self.tab.sessions if was != self._active else []
        return to_each(sessions, self._switch)

    def _switch(self, session: Session) -> list[Awaitable[Any]]:
        # Bypass the cache and service workers, whose answers would never be paused.
        sent: list[Awaitable[Any]] = [session.send("Network.setCacheDisabled", cacheDisabled=self._active)]
        if session.kind in ("page", "iframe"):
            sent.append(session.send("Network.setBypassServiceWorker", bypass=self._active))
            sent.append(session.send("Fetch.enable" if self._active else "Fetch.disable"))
        return sent

    def _paused(self, event: Json, session: Session) -> None:
        if not self._active:
            return
        request, id = event["request"], event["requestId"]
        asked = {name.lower(): value for name, value in request["headers"].items()}
        matching = [one for one in self.all.values() if url_matches(one.info.pattern, request["url"])]
        # A route outlives the page that it was added on.
        if {self.tab.rule_for(request["url"]), self.tab.rule_for(self.tab.target.url)} & {"read", "deny"}:
            matching = []
        route = next((one for one in reversed(matching) if one.abort or one.answer), None)
        if (route or self.fallback) and "access-control-request-method" in asked:
            _fulfil(event, session, RouteAnswer(204), asked)
            return
        for one in [route] if route else matching:
            one.info.hits += 1
        if route or self.fallback:
            answer = self.fallback(event) if self.fallback and not route else route and route.answer
            if answer:
                _fulfil(event, session, answer, asked)
            else:
                reason = "BlockedByClient" if route else "InternetDisconnected"
                session.send("Fetch.failRequest", requestId=id, errorReason=reason)
        elif matching:
            added = {name: value for one in matching for name, value in one.request_headers.items()}
            session.send("Fetch.continueRequest", requestId=id, headers=_listed(asked | added))
        else:
            session.send("Fetch.continueRequest", requestId=id)


async def _all_answered(replies: list[Awaitable[Any]]) -> None:
    for reply in replies:
        with contextlib.suppress(DocumentGone):
            await reply


def to_each(sessions: list[Session], send: Callable[[Session], list[Awaitable[Any]]]) -> Awaitable[None]:
    """Send to every session at once. Workers are not waited for, as a busy one never answers."""
    sent = [(session, send(session)) for session in sessions]
    replies = [reply for session, some in sent if session.kind in ("page", "iframe") for reply in some]
    return spawn(_all_answered(replies))


def _listed(headers: dict[str, str]) -> list[Json]:
    return [{"name": name, "value": value.replace("\n", ", ")} for name, value in headers.items()]


def _fulfil(event: Json, session: Session, answer: RouteAnswer, asked: dict[str, str]) -> None:
    kind = _TYPES_BY_KIND.get(event["resourceType"], "text/plain")
    headers = {"content-type": f"{kind}; charset=utf-8"}
    if "origin" in asked:
        headers["access-control-allow-origin"] = asked["origin"]
        headers["access-control-allow-credentials"] = "true"
        headers["access-control-allow-headers"] = asked.get("access-control-request-headers", "*")
        headers["access-control-allow-methods"] = asked.get("access-control-request-method", "*")
        headers["access-control-expose-headers"] = ", ".join(answer.headers)
    session.send(
        "Fetch.fulfillRequest",
        requestId=event["requestId"],
        responseCode=answer.status,
        responsePhrase=next((status.phrase for status in HTTPStatus if status == answer.status), "Unknown"),
        responseHeaders=_listed(headers | answer.headers),
        body=base64.b64encode(answer.content).decode(),
    )


def _parsed_headers(lines: list[str]) -> dict[str, str]:
    headers = {}
    for line in lines:
        if not (found := _HEADER.fullmatch(line)):
            raise Error(Code.BAD_VALUE, f"{line[:100]!r} is not a header", "write it as 'Name: value'")
        headers[found[1].lower()] = found[2]
    return headers


@handles(RouteAdd)
async def add(request: RouteAdd, call: Call) -> RouteInfo:
    headers = _parsed_headers(request.header)
    answers = request.status is not None or request.body is not None
    if request.abort == bool(answers or headers):
        message = "--abort goes with no other option" if request.abort else "the route has nothing to do"
        raise Error(Code.USAGE, message, "give --abort, or any of --status, --body and --header")
    answer, action = None, "abort" if request.abort else f"send {', '.join(headers)}"
    if answers:
        typed = {} if parse_json(request.body or "") is NOT_JSON else {"content-type": "application/json"}
        answer = RouteAnswer(request.status or 200, typed | headers, (request.body or "").encode())
        action = f"answer {answer.status}, {size_text(len(answer.content))}"
    elif own := next(filter(_OWN_HEADER.fullmatch, headers), None):
        hint = "use `seedb cookies set`" if "cookie" in own else "leave it out"
        raise Error(Code.BAD_VALUE, f"Chrome sets a request's {own} header itself", hint)
    routes = (await call.tab()).part(Routes)
    if len(routes.all) >= limits.ROUTES:
        raise Error(Code.TOO_LARGE, f"the tab has {limits.ROUTES} routes", "see `seedb net route rm`")
    info = RouteInfo(id=f"route{next(routes.numbers)}", pattern=request.pattern, action=action)
    routes.all[info.id] = _Route(info, request.abort, answer, headers)
    await routes.update()
    return info


@handles(RouteList)
async def list_routes(request: RouteList, call: Call) -> AsyncIterator[RouteInfo | Note]:
    routes = list((await call.tab()).part(Routes).all.values())
    for route in routes:
        yield route.info
    if not routes:
        yield Note("no routes")


@handles(RouteRemove)
async def remove(request: RouteRemove, call: Call) -> Done:
    routes = (await call.tab()).part(Routes)
    known = {id: route.info.pattern for id, route in routes.all.items()}
    ids = chosen(request.ids, known, "net route", everything=request.all)
    for id in ids:
        del routes.all[id]
    await routes.update()
    return Done(message=f"removed {', '.join(ids) or 'nothing'}")


def chosen(names: list[str], known: dict[str, str], command: str, *, everything: bool) -> list[str]:
    """The ids that an `rm` command names: by id, by number, or by the text that `known` has for it."""
    if not names and not everything:
        raise Error(Code.USAGE, "name what to remove", f"give an id from `seedb {command} list`, or --all")
    ids = dict.fromkeys(known if everything else [])
    for name in names:
        found = [id for id in known if name.lower() in (id, re.sub(r"\D", "", id))]
        if not (found := found or [id for id, text in known.items() if text == name]):
            raise Error(Code.BAD_VALUE, f"the tab has no {name[:100]!r}", f"see `seedb {command} list`")
        ids |= dict.fromkeys(found)
    return list(ids)
