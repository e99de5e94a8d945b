"""A browser that someone else started, reached at its DevTools address.

An address can hold a token anywhere, so only its host and port are ever shown or logged.
"""

import asyncio
import contextlib
import logging
from collections.abc import Iterator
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
from seedb_daemon.browsers.downloads import UsersDownloads
from seedb_daemon.browsers.remote_files import shares_disk
from seedb_daemon.util.tasks import spawn

_USERS_SOCKET = "/devtools/browser"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class RemoteBrowser(DevtoolsBrowser):
    kind = "remote"

    def __init__(self, name: str, socket: ClientConnection, places: Places, address: SplitResult) -> None:
        self.address = address
        self._socket = socket
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._folder = places.state / "downloads"
        super().__init__(name, Connection(self._outbox.put_nowait), self._folder)
        self._relaying = spawn(self._relay())

    @classmethod
    async def connect(cls, name: str, address: SplitResult, url: str, places: Places) -> "RemoteBrowser":
        """`url` is the `socket_url` of the address."""
        with _connection_errors(address, url):
            # No pings: a busy browser answers them late.
            socket = await connect(
                url,
                max_size=limits.BROWSER_MESSAGE_BYTES,
                ping_interval=None,
                open_timeout=None,
                close_timeout=2,
                proxy=None if urlsplit(url).hostname in _LOOPBACK else True,
                ssl=await asyncio.to_thread(tls.context) if url.startswith("wss:") else None,
            )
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

    async def _start_downloads(self) -> None:
        agent = (await self.root.send("Browser.getVersion"))["userAgent"]
        self.platform = "darwin" if "Macintosh" in agent else "win32" if "Windows" in agent else "linux"
        self.shares_disk = await shares_disk(self.root, self._folder)
        temporary = "C:/Windows/Temp" if self.platform == "win32" else "/tmp"
        await self._downloads.start(None if self.shares_disk else f"{temporary}/seedb-downloads")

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


class UsersBrowser(RemoteBrowser):
    """The user's everyday Chrome, with "Allow remote debugging" on. It asks the user at each connection."""

    tracks_downloads = UsersDownloads

    async def _start_downloads(self) -> None:
        await self._downloads.start()


def asks_user(url: str) -> bool:
    """True for the socket of "Allow remote debugging", which unlike a debugging port's needs no id."""
    parts = urlsplit(url)
    return parts.hostname in _LOOPBACK and parts.path == _USERS_SOCKET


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


async def socket_url(address: SplitResult) -> str:
    """The WebSocket address for an endpoint."""
    with _connection_errors(address):
        return address.geturl() if address.scheme.startswith("ws") else await _look_up(address)


@contextlib.contextmanager
def _connection_errors(address: SplitResult, url: str = "") -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, WebSocketException, httpx.HTTPError) as fault:
        if isinstance(fault, InvalidStatus) and fault.response.status_code == 403 and asks_user(url):
            raise Error(Code.DENIED, "the user did not allow the connection", "do not ask again") from None
        raise unreachable(address, _cause(fault)) from None


async def _look_up(address: SplitResult) -> str:
    path = address.path.rstrip("/").removesuffix("/json/version") + "/json/version"
    outside = address.hostname not in _LOOPBACK
    trusted = await asyncio.to_thread(tls.context)
    async with httpx.AsyncClient(trust_env=outside, timeout=None, verify=trusted) as web:
        reply = await web.get(address._replace(path=path).geturl())
    if reply.status_code == 404 and not outside and path == "/json/version":
        # "Allow remote debugging" has no HTTP side.
        return f"ws://{place(address)}{_USERS_SOCKET}"
    found = urlsplit(str(reply.raise_for_status().json()["webSocketDebuggerUrl"]))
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
