"""Requests: plain HTTP, and the pacing, retrying and recording that a tab's requests share with it."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypedDict, TypeVar, Unpack, overload
from weakref import WeakKeyDictionary

import httpx

from seedb import __version__
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.caller import Caller
from seedb.protocol.policy import PolicyCheck, policy_file
from seedb.protocol.sites import Pace
from seedb.sdk import context
from seedb.web import tls
from seedb.web.response import Exchange, Response, retry_after, too_large

T = TypeVar("T")
Transport = Callable[[str, str, dict[str, str], bytes], Awaitable[Response]]
_USER_AGENT = f"Mozilla/5.0 (compatible; seedb/{__version__})"
_CLIENTS_HEADERS = (
    "host",
    "accept",
    "accept-encoding",
    "connection",
    "content-length",
    "cookie",
    "user-agent",
)
_clients: WeakKeyDictionary[asyncio.AbstractEventLoop, httpx.AsyncClient] = WeakKeyDictionary()


class RequestOptions(TypedDict, total=False):
    """What a request can have besides its address."""

    # Added to the address's query. None leaves a parameter out; a list repeats it.
    params: Mapping[str, Any] | None
    headers: Mapping[str, str]
    # Default: POST if there is a body, else GET.
    method: str
    json: Any
    # A form, or a body as it is.
    data: Mapping[str, Any] | str | bytes
    # The response's charset, where the site declares none or a wrong one.
    encoding: str


@overload
async def fetch(url: str, *, shape: type[T], **options: Unpack[RequestOptions]) -> T: ...
@overload
async def fetch(url: str, *, shape: Any = None, **options: Unpack[RequestOptions]) -> Any: ...
async def fetch(url: str, *, shape: Any = None, **options: Unpack[RequestOptions]) -> Any:
    """One plain HTTP request, with no browser and no login. Gives parsed JSON, or text.

    `shape` validates the JSON; `str` and `bytes` ask for the body as it is. A refusal raises its code.
    """
    return (await request(url, **options)).check().parsed(shape)


async def request(url: str, **options: Unpack[RequestOptions]) -> Response:
    """Like `fetch`, but gives the whole response whatever its status."""
    return await send(context.current(), _plain, url, options)


async def send(now: context.Context, transport: Transport, url: str, options: RequestOptions) -> Response:
    method, url, headers, body = _prepare(url, options)
    if now.har:
        known = now.har.answer(method, url, body)
        if known is None:
            raise Error(
                Code.NETWORK, f"the HAR has no answer to {method} {url}", "add one, or record it again"
            )
        response = known
    else:
        for attempt in range(limits.RETRIES + 1):
            await take_turn(now, url)
            response = await transport(method, url, headers, body)
            wait = retry_after(response, attempt)
            if wait is None:
                break
            await take_turn(now, url, hold=wait)
            reads = method in ("GET", "HEAD") and not now.writes
            if not reads or wait > limits.RETRY_SECONDS or attempt == limits.RETRIES:
                break
            with now.untimed():
                await asyncio.sleep(wait)
    if now.recorder:
        now.recorder.add(Exchange(method=method, url=url, headers=headers, body=body, response=response))
    response.encoding = response.encoding or options.get("encoding")
    return response


async def take_turn(now: context.Context, url: str, *, hold: float | None = None) -> None:
    """Wait for the site's pace; with `hold`, make every caller's next request wait that long instead."""
    if now.caller and not now.har and (now.pace or not now.site):
        with now.untimed():
            turn = Pace(site=now.site or url, seconds=now.pace if now.site else None, hold=hold)
            await now.call(turn)


def with_params(url: str, params: Mapping[str, Any] | None) -> str:
    query = str(
        httpx.QueryParams({name: value for name, value in (params or {}).items() if value is not None})
    )
    address, mark, fragment = url.partition("#")
    return f"{address}{'&' if '?' in address else '?'}{query}{mark}{fragment}" if query else url


def _prepare(url: str, options: RequestOptions) -> tuple[str, str, dict[str, str], bytes]:
    if unknown := options.keys() - RequestOptions.__annotations__.keys():
        raise TypeError(f"a request has no option {unknown.pop()!r}")
    data = options.get("data")
    method = options.get("method") or ("GET" if data is None and options.get("json") is None else "POST")
    try:
        made = httpx.Request(
            method,
            with_params(url, options.get("params")).partition("#")[0],
            headers=options.get("headers"),
            json=options.get("json"),
            data=data if isinstance(data, Mapping) else None,
            content=None if isinstance(data, Mapping) else data,
        )
    except (httpx.InvalidURL, UnicodeError) as fault:
        raise Error(Code.BAD_VALUE, f"cannot request {url[:200]!r}: {fault}", "check the address") from None
    if made.url.scheme not in ("http", "https") or not made.url.host:
        raise Error(Code.BAD_VALUE, f"{url[:200]!r} is not a web address", "start it with https://")
    headers = {name: value for name, value in made.headers.items() if name not in ("host", "content-length")}
    return made.method, str(made.url), headers, made.read()


async def _plain(method: str, url: str, headers: dict[str, str], body: bytes) -> Response:
    host = httpx.URL(url).host
    # A job has its own clock, which leaves out the time spent behind a slow reader.
    timeout = None if context.current().clock else 30
    try:
        async with _client().stream(
            method, url, headers=headers, content=body or None, timeout=timeout
        ) as answer:
            content = bytearray()
            async for piece in answer.aiter_bytes():
                content += piece
                if len(content) > limits.RESPONSE_BYTES:
                    raise too_large(url)
    except httpx.TimeoutException:
        raise Error(Code.TIMEOUT, f"{host} did not answer in time", "try again later") from None
    except httpx.HTTPError as fault:
        message = f"the request to {host} failed: {fault or type(fault).__name__}"
        raise Error(Code.NETWORK, message, "check the connection and the address") from None
    if recorder := context.current().recorder:
        recorder.hide_cookies((cookie.name, cookie.value or "") for cookie in _client().cookies.jar)
    return Response(
        url=str(answer.url),
        status=answer.status_code,
        headers=dict(answer.headers),
        content=bytes(content),
        redirected=bool(answer.history),
    )


async def _ask_policy(request: httpx.Request) -> None:
    """Check a request against the policy, also before each redirect. With no policy, it needs no daemon."""
    now = context.current()
    if os.path.lexists(policy_file((now.caller or Caller.here()).places)):
        # The client's own headers, such as its cookies, may differ in the repeat of an approved request.
        headers = {name: value for name, value in request.headers.items() if name not in _CLIENTS_HEADERS}
        body = await request.aread()
        await now.call(PolicyCheck(url=str(request.url), verb=request.method, headers=headers, body=body))


async def _refuse_layers(answer: httpx.Response) -> None:
    """Refuse stacked compression: httpx unpacks each chunk whole, and one could fill the memory."""
    layers = answer.headers.get_list("content-encoding", split_commas=True)
    if sum(layer.lower() in ("gzip", "deflate", "br", "zstd") for layer in layers) > 1:
        message = f"the answer from {answer.url.host} is compressed more than once"
        raise Error(Code.TOO_LARGE, message, "fetch it from a tab instead")


def _client() -> httpx.AsyncClient:
    loop = asyncio.get_running_loop()
    if loop not in _clients:
        _clients[loop] = httpx.AsyncClient(
            headers={"user-agent": _USER_AGENT},
            follow_redirects=True,
            event_hooks={"request": [_ask_policy], "response": [_refuse_layers]},
            verify=tls.context(),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=limits.CONCURRENCY),
        )
    return _clients[loop]
