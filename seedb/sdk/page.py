"""A tab: its requests, its page's own responses, and the loan of a background one."""

import asyncio
import inspect
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import suppress
from typing import Any, Literal, TypeVar, Unpack, cast, overload
from urllib.parse import urljoin, urlsplit

from msgspec.structs import replace

from seedb.client import calls
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Changes, Goto, Wait
from seedb.protocol.base import Collector, Failure, Records, Request
from seedb.protocol.fetch import TabCookies, TabFetch, TabLend, TabResponse
from seedb.protocol.read import Read, Reading
from seedb.protocol.snapshot import Eval, Value
from seedb.protocol.tabs import TabClose
from seedb.protocol.traces import Replay, Replayed
from seedb.sdk import http
from seedb.sdk.context import Context
from seedb.sdk.page_actions import PageActions
from seedb.sdk.page_data import ReadOptions
from seedb.sdk.page_network import PageNetwork
from seedb.web.response import Exchange, Response
from seedb.web.urls import origin_of

T = TypeVar("T")
# In a recording, this query marks a page as the browser rendered it, beside what the server sent.
_RENDERED = {"seedb-rendered": 1}
_ELEMENT_SECONDS = 10
_SCROLL = "scrollTo(0, (document.scrollingElement ?? document.body).scrollHeight)"


class Tab(PageActions, PageNetwork):
    """Get one from `seedb.tab()` or `seedb.open()`."""

    def __init__(self, now: Context, url: str, id: str | None = None) -> None:
        self.url = url
        self.id = id
        self._now = now if now.caller else replace(now, caller=now.as_caller())
        self._home = None if id else origin_of(url) + "/"
        self._loan: AsyncGenerator[Any, None] | None = None
        self._opening = asyncio.Lock()
        # For each pattern, the last of the page's responses that was handed out.
        self._given: dict[tuple[str, bool], int] = {}
        # A replay needs the page's own traffic only if the function ran commands in it.
        self._driven = False
        self._recorded = 0
        now.endings.append(self._give_back)

    def __repr__(self) -> str:
        return f"<Tab {self.id or 'not yet open'} {self.url}>"

    async def goto(
        self,
        url: str,
        *,
        params: Mapping[str, Any] | None = None,
        snap: bool = False,
        dialog: Literal["accept", "dismiss"] = "accept",
        dialog_text: str | None = None,
        once: str | None = None,
    ) -> Changes:
        """Load a page. The address may be relative to the tab's site."""
        relative = self._home or (url.startswith(("/", "?", "#")) and self.url.startswith("http"))
        url = http.with_params(urljoin(self.url, url) if relative else url, params)
        await self._record_page()
        self._given.clear()
        if self._now.har and not self.id:
            found = self._now.har.answer("GET", url)
            self.url = found.url if found else url
            if self._now.recorder:
                self._now.recorder.add_redirect(url, self.url)
            return Changes(tab="", did="loaded", url=self.url, title="", navigated=True)
        await self._open("no")
        await http.take_turn(self._now, url)
        changes = await self._ask(Goto(url=url, snap=snap, dialog=dialog, dialog_text=dialog_text), once=once)
        if self._now.recorder:
            self._now.recorder.add_redirect(url, self.url)
        return changes

    async def html(self, *, wait: str | None = None) -> str:
        """The page as rendered, after waiting up to 10 s for the CSS selector `wait`, which need not come."""
        if self._now.har and not self.id:
            found = self._now.har.answer("GET", http.with_params(self.url, _RENDERED))
            html: str = found.text if found else ""
        else:
            await self._open("fresh")
            if wait:
                try:
                    await self._ask(Wait(target=wait), timeout=_ELEMENT_SECONDS)
                except Error as error:
                    if error.code is not Code.TIMEOUT:
                        raise
            page = await self._ask(Eval(js="[location.href, document.documentElement.outerHTML]"))
            self.url, html = page.value
        if self._now.recorder:
            url = http.with_params(self.url, _RENDERED)
            response = Response(
                url=url, headers={"content-type": "text/html; charset=utf-8"}, content=html.encode()
            )
            self._now.recorder.add(Exchange(url=url, response=response))
        return html

    async def read(self, **options: Unpack[ReadOptions]) -> Reading:
        """The page's main content; `.content` is its Markdown."""
        options.setdefault("budget", 0)
        return await self.send(
            Read(general=self._now.reading or bool(self._now.har or self._now.recorder), **options)
        )

    async def replay(
        self,
        source: str,
        *,
        var: Mapping[str, str] | None = None,
        keep_going: bool = False,
        pace: str = "fast",
        secret: Mapping[str, str] | None = None,
        rows: str | None = None,
        job: str | None = None,
    ) -> list[Replayed]:
        """Run a trace or a step file in this tab. With `keep_going`, a failure is raised at the end.

        With `rows`, a file, each result is a row's: see its `error`, which is not raised.
        With `job` too, a repeat resumes.
        """
        pairs, secrets = ([f"{key}={value}" for key, value in (one or {}).items()] for one in (var, secret))
        await self._drive()
        request = Replay(
            source=source, var=pairs, keep_going=keep_going, pace=pace, secret=secrets, rows=rows, job=job
        )
        output = Collector()
        await calls.call(request, self._now.as_caller(tab=self.id), output)
        steps = [item for item in output.items if isinstance(item, Replayed)]
        self.url = next((step.url for step in reversed(steps) if step.tab == self.id), self.url)
        for item in output.items:
            if isinstance(item, Failure):
                raise Error(item.error["code"], item.error["message"], item.error["hint"])
        return steps

    @overload
    async def fetch(self, url: str, *, shape: type[T], **options: Unpack[http.RequestOptions]) -> T: ...
    @overload
    async def fetch(self, url: str, *, shape: Any = None, **options: Unpack[http.RequestOptions]) -> Any: ...
    async def fetch(self, url: str, *, shape: Any = None, **options: Unpack[http.RequestOptions]) -> Any:
        """Like `seedb.fetch`, but from this site's page and with the user's login."""
        return (await self.request(url, **options)).check().parsed(shape)

    async def request(self, url: str, **options: Unpack[http.RequestOptions]) -> Response:
        """Like `fetch`, but gives the whole response whatever its status."""

        async def transport(method: str, url: str, headers: dict[str, str], body: bytes) -> Response:
            home = None if self.id else self._home
            response = await self._ask(TabFetch(url=url, verb=method, headers=headers, body=body, home=home))
            if self._now.recorder:
                await self._cookies(url)
            return response

        return await http.send(self._now, transport, urljoin(self.url, url), options)

    async def cookie(self, name: str) -> str | None:
        """The value of one of the site's cookies, HttpOnly or not. Under a HAR, a stand-in."""
        return "masked" if self._now.har else (await self._cookies(self.url)).get(name)

    async def collect(
        self,
        pattern: str,
        *,
        more: Callable[[], Any] | bool = False,
        wait: float = 10,
        messages: bool = False,
    ) -> AsyncGenerator[Response, None]:
        """The responses to the page's own requests whose address holds `pattern`, since it loaded.

        When none is left it calls `more` (True scrolls to the bottom). It ends when that returns False,
        or when nothing comes within `wait` seconds and no such request is under way. With `messages`, it
        gives each message of a WebSocket or event stream instead, and status 204 when one closes.
        """

        async def following(wait: float) -> Response | None:
            return await self._next(pattern, wait, for_list=True, messages=messages)

        response = await following(wait)
        while response:
            yield response
            response = await following(0 if more else wait)
            if not response and more and not self._now.har:
                await http.take_turn(self._now, self.url)
                driven = self._driven
                going = self._ask(Eval(js=_SCROLL)) if more is True else more()
                going = await going if inspect.isawaitable(going) else going
                self._driven = driven
                response = None if going is False else await following(wait)

    async def wait_response(self, pattern: str, *, wait: float = 10) -> Response:
        """The page's next response whose address holds `pattern`; one that has come already counts."""
        if response := await self._next(pattern, wait):
            return response
        message = f"the page made no request to {pattern} within {wait:g} s"
        raise Error(Code.TIMEOUT, message, "see what it asks for: seedb net log")

    async def close(self) -> None:
        """Close the tab, or give back a lent one."""
        await (self._give_back() if self._home else self._ask(TabClose(ids=[self.id or ""])))

    async def send(self, request: Request[T], timeout: float | None = None, once: str | None = None) -> T:
        """Run any page command in this tab, given as its request type."""
        if self._now.skipped is not None:
            self._now.skipped.append(request)
            return cast(T, Value(value=None))
        await self._drive()
        return await self._ask(request, once=once, **({} if timeout is None else {"timeout": timeout}))

    async def _records(self, request: Records[T]) -> list[T]:
        await self._drive()
        return [record async for record in calls.records(request, self._now.as_caller(tab=self.id))]

    async def _drive(self) -> None:
        await self._open("warm" if self.url == self._home else "fresh")
        self._driven = True

    async def _ask(self, request: Request[T], **settings: Any) -> T:
        result = await self._now.call(request, tab=self.id, **settings)
        if isinstance(result, Changes):
            self.url = result.url
        return result

    async def _open(self, load: Literal["no", "fresh", "warm"]) -> None:
        async with self._opening:
            if self.id:
                return
            if load == "fresh":
                await http.take_turn(self._now, self.url)
            asked = self.url
            loan = calls.records(
                TabLend(url=asked, load=load, har=self._now.har_path, keep=not self._now.reading),
                self._now.as_caller(tab=None),
            )
            lent = await anext(loan)
            self._loan, self.id, self.url = loan, lent.tab, lent.url
            if self._now.recorder:
                self._now.recorder.add_redirect(asked, self.url)

    async def _give_back(self) -> None:
        try:
            with suppress(Error):
                await self._record_page()
        finally:
            if loan := self._loan:
                self._loan = self.id = None
                await loan.aclose()

    async def _next(
        self, pattern: str, wait: float, *, for_list: bool = False, messages: bool = False
    ) -> Response | None:
        last = self._given.get((pattern, messages), 0)
        if self._now.har:
            known = self._now.har.made_by(self.url, pattern)
            number, exchange = last + 1, known[last] if last < len(known) else None
        else:
            await self._open("fresh")
            caught = await self._ask(
                TabResponse(pattern=pattern, after=last, wait=wait, for_list=for_list, messages=messages)
            )
            number, exchange = (caught.number, caught.exchange) if caught else (last, None)
        if not exchange:
            return None
        self._given[pattern, messages] = number
        if self._now.recorder:
            self._now.recorder.add(replace(exchange, page=self.url))
        return exchange.response

    async def _cookies(self, url: str) -> dict[str, str]:
        cookies = await self._ask(TabCookies(url=url, home=None if self.id else self._home))
        if self._now.recorder:
            self._now.recorder.hide_cookies(cookies.items())
        return cookies

    async def _record_page(self) -> None:
        """Keep what the page loaded, before it goes."""
        recorder = self._now.recorder
        if not recorder or not self.id or not urlsplit(self.url).netloc:
            return
        await self._cookies(self.url)
        while self._driven and (
            caught := await self._ask(TabResponse(pattern="", after=self._recorded, everything=True))
        ):
            recorder.add(caught.exchange)
            self._recorded = caught.number
        self._driven = False
