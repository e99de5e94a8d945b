"""Requests made with the browser's login, and the tabs that seedb lends for them."""

from typing import Annotated, Any, Literal

from msgspec import Struct

from seedb.protocol.base import Records, Request, Result, TabRequest, arg, opt
from seedb.protocol.pipes import Piped
from seedb.protocol.policy import is_write
from seedb.web.response import Exchange, Response


class Fetched(Result):
    url: str
    status: int
    headers: dict[str, str]
    # Parsed if it is JSON.
    body: Any
    text: str

    def render(self) -> str:
        return self.text

    def plain(self) -> Any:
        return {"url": self.url, "status": self.status, "headers": self.headers, "body": self.body}


class Fetch(Piped[Fetched]):
    """Make one request with the browser's login, and print the body.

    With `-` as the address it makes one for each record or line of stdin, and gives one record each.
    """

    command = "fetch"
    writes = True
    own_timing = True
    paces_itself = True
    url: Annotated[str, arg("The address.")]
    verb: Annotated[
        str | None, opt("Default: GET, or POST with a body.", "-X", "--method", metavar="METHOD")
    ] = None
    header: Annotated[list[str], opt("A header, as `Name: value`.", "-H", metavar="HEADER")] = []
    data: Annotated[
        str | None, opt("The body, sent as JSON if it is JSON, else as a form.", metavar="BODY")
    ] = None

    @property
    def acts(self) -> bool:
        headers = (line.partition(":")[::2] for line in self.header)
        return is_write(self.verb or ("GET" if self.data is None else "POST"), headers)


class TabLease(Struct):
    tab: str
    url: str


class TabLend(Records[TabLease]):
    """Lend a background tab for the site at `url` until this call is cancelled."""

    command = "tab lend"
    internal = True
    own_timing = True
    url: str
    # Whether to load the page: not at all, afresh, or only if an earlier call has not.
    load: Literal["no", "fresh", "warm"]
    # A HAR file that answers every request of the tab.
    har: str | None = None
    keep: bool = True


class TabFetch(Request[Response]):
    """One request from a page of the site `home`, or from the caller's tab if there is no `home`."""

    command = "tab fetch"
    internal = True
    url: str
    verb: str = "GET"
    headers: dict[str, str] = {}
    body: bytes = b""
    home: str | None = None

    @property
    def acts(self) -> bool:
        return is_write(self.verb, self.headers.items())


class TabCookies(Request[dict[str, str]]):
    """The cookies that the browser would send to `url`, once the site `home` has loaded."""

    command = "tab cookies"
    internal = True
    url: str
    home: str | None = None


class CapturedResponse(Struct):
    number: int
    exchange: Exchange


class TabResponse(TabRequest[CapturedResponse | None]):
    """The page's first response after number `after` whose address matches, waiting up to `wait` seconds."""

    command = "tab response"
    internal = True
    own_timing = True
    pattern: str
    after: int = 0
    wait: float = 0
    # Documents, scripts and styles too, and not only what the page's scripts asked for.
    everything: bool = False
    # Wait on while a matching request is under way, fail if it fails, and skip a 401 that the page retries.
    for_list: bool = False
    # The messages of WebSockets and event streams instead, which are numbered apart.
    messages: bool = False
