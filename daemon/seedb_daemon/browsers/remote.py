"""A browser that someone else started, reached at its DevTools address.

An address can hold a token anywhere, so only its host and port are ever shown or logged.
"""

import asyncio
import logging
from urllib.parse import SplitResult, urlsplit

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.places import Places
from seedb.web import tls
from seedb_daemon.browsers.browser import Target
from seedb_daemon.browsers.cdp import CdpError, Connection
from seedb_daemon.browsers.devtools import DevtoolsBrowser
from seedb_daemon.util.tasks import spawn

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class RemoteBrowser(DevtoolsBrowser):
    kind = "remote"

    def __init__(self, name: str, socket: ClientConnection, places: Places, address: SplitResult) -> None:
        self.address = address
        self._socket = socket
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        super().__init__(name, Connection(self._outbox.put_nowait), places.state / "downloads")
        self._relaying = spawn(self._relay())

    @classmethod
    async def connect(cls, name: str, address: SplitResult, places: Places) -> "RemoteBrowser":
        try:
            url = address.geturl() if address.scheme.startswith("ws") else await _socket_url(address)
            proxy = None if urlsplit(url).hostname in _LOOPBACK else True
            # No pings: a busy browser answers them late.
            socket = await connect(
                url,
                max_size=limits.BROWSER_MESSAGE_BYTES,
                ping_interval=None,
                open_timeout=None,
                close_timeout=2,
                proxy=proxy or None,
                ssl=await asyncio.to_thread(tls.context) if url.startswith("wss:") else None,
            )
        except (OSError, ValueError, LookupError, TypeError, WebSocketException, httpx.HTTPError) as fault:
            raise unreachable(address, _cause(fault)) from None
        browser = cls(name, socket, places, address)
        try:
            await browser.start()
        except BaseException as fault:
            await browser.close()
            if isinstance(fault, Error):
                raise unreachable(address, "it is not a browser's DevTools address") from None
            raise
        logging.info("connected %s: %s", name, place(address))
        return browser

    async def open_tab(self, owner: str, *, new_window: bool = False) -> Target:
        try:
            return await super().open_tab(owner, new_window=new_window)
        except CdpError as fault:
            hint = "use one that it has: `seedb tab list`, then `seedb tab use TAB`"
            raise Error(Code.UNSUPPORTED, f"{self.name} opens no new tabs: {fault.reason}", hint) from fault

    async def close(self) -> None:
        await self._socket.close()
        await asyncio.shield(self._relaying)

    async def _relay(self) -> None:
        sending = spawn(self._send())
        try:
            while True:
                self.root.connection.receive(await self._socket.recv(decode=False))
        except ConnectionClosed:
            message = f"the connection to the browser {self.name} has ended"
            self.root.close(Error(Code.BROWSER_GONE, message, "connect again: seedb browser connect"))
        finally:
            sending.cancel()

    async def _send(self) -> None:
        try:
            while True:
                await self._socket.send(await self._outbox.get(), text=True)
        except ConnectionClosed:
            return


def parse_endpoint(text: str) -> SplitResult:
    text = text.strip()
    text = f"127.0.0.1:{text}" if text.isdigit() else text
    try:
        address = urlsplit(text if "://" in text else f"http://{text}")
        if address.scheme in ("http", "https", "ws", "wss") and address.hostname and address.port != 0:
            httpx.URL(address.geturl())
            return address
    except (ValueError, httpx.InvalidURL):
        pass
    hint = "write it like 9222, host:9222 or wss://host/path"
    raise Error(Code.BAD_VALUE, "that is neither a port nor an http(s):// or ws(s):// address", hint)


def place(address: SplitResult) -> str:
    return address.netloc.rpartition("@")[2]


def unreachable(address: SplitResult, cause: str) -> Error:
    hint = "check the address, and that the browser runs with --remote-debugging-port"
    return Error(Code.NO_BROWSER, f"cannot connect to a browser at {place(address)}: {cause}", hint)


async def _socket_url(address: SplitResult) -> str:
    path = address.path.rstrip("/").removesuffix("/json/version") + "/json/version"
    outside = address.hostname not in _LOOPBACK
    trusted = await asyncio.to_thread(tls.context)
    async with httpx.AsyncClient(trust_env=outside, timeout=None, verify=trusted) as web:
        reply = (await web.get(address._replace(path=path).geturl())).raise_for_status()
    found = urlsplit(str(reply.json()["webSocketDebuggerUrl"]))
    # A hosted browser wants its token on the socket as well.
    if found.hostname == address.hostname and not found.query:
        found = found._replace(query=address.query)
    return found.geturl()


def _cause(fault: Exception) -> str:
    """Why connecting failed, in our own words: the library's message would quote the address."""
    if isinstance(fault, InvalidStatus | httpx.HTTPStatusError):
        return f"it answered HTTP {fault.response.status_code}"
    if isinstance(fault, OSError | httpx.TransportError):
        return f"it does not answer ({type(fault).__name__})"
    return "it is not a browser's DevTools address"
