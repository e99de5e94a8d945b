"""Commands about a tab's requests, and raw access to its page."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta

from seedb.common import files, limits
from seedb.protocol.base import Done, Records, Result, TabRequest, arg, opt
from seedb.protocol.snapshot import Value

_PATTERN = "Text in the address, where * is anything and | separates alternatives."
Pattern = Annotated[str, arg(_PATTERN, min_length=1)]
JsonPath = Annotated[str | None, opt("Only this part of a JSON body.", metavar="items.0.name")]
Budget = Annotated[int, opt("The most characters of the body; 0 is all.", metavar="CHARS", ge=0)]
# DevTools methods that reach beyond their tab's page.
_WIDE_METHODS = re.compile(
    r"^(Browser|CacheStorage|DOMStorage|Extensions|Fetch|IndexedDB|ServiceWorker|Storage|Target|Tracing)\."
    r"|Cookie|Body|PostData|History|Interception|OnNewDocument|OnLoad|NetworkResource|replayXHR"
)
AllHeaders = Annotated[bool, opt("Show every header, and not only the site's own.")]


class PreparedText(Result):
    """A result with ready-made `text` output, which is left out of its JSON."""

    text: str

    def render(self) -> str:
        return self.text

    def plain(self) -> Any:
        return {key: value for key, value in super().plain().items() if key != "text"}


class LoggedRequest(PreparedText):
    id: str
    method: str
    url: str
    status: int | None
    type: str
    mime: str
    size: int
    ms: int | None
    failure: str | None


class RequestDetails(LoggedRequest):
    request_headers: dict[str, str]
    request_body: str
    response_headers: dict[str, str]
    shape: str | None
    # Parsed if it is JSON.
    body: Any
    messages: list[dict[str, Any]]


class NetLog(Records[LoggedRequest]):
    """List the requests of the tab, its frames and its workers, without static files and analytics."""

    command = "net log"
    on_tab = True
    prints_text = True
    filter: Annotated[str | None, opt(_PATTERN, metavar="PATTERN")] = None
    grep: Annotated[str | None, opt("Only responses that hold this text.", metavar="TEXT")] = None
    all: Annotated[bool, opt("Include static files and analytics.")] = False
    limit: Annotated[int, opt("The most lines, counted from the end; 0 is all.", ge=0)] = 40


class NetShow(TabRequest[RequestDetails | Value]):
    """Show one request: what it sent, the shape of a JSON answer, and the start of the body.

    Secrets are masked, unless `--header` or `--path` asks for one by name.
    """

    command = "net show"
    id: Annotated[str, arg("A request of `net log`, such as r12.")]
    path: JsonPath = None
    budget: Budget = 600
    headers: AllHeaders = False
    header: Annotated[str | None, opt("Print only this header's value.", metavar="NAME")] = None
    body: Annotated[bool, opt("Print only the body, whole.")] = False


class NetWait(TabRequest[RequestDetails]):
    """Wait for a response and show it. One that came since the last action or `eval` counts, once."""

    command = "net wait"
    pattern: Pattern
    budget: Budget = 600


class NetClear(TabRequest[Done]):
    """Empty the tab's request log."""

    command = "net clear"


class HarSaved(Result):
    path: str
    entries: int

    def render(self) -> str:
        return self.path


class NetHar(TabRequest[HarSaved]):
    """Write the tab's request log as a HAR 1.2 file, with secrets masked."""

    command = "net har"
    writes = True
    only_saves = True
    file: Annotated[str, arg("The file to write.", min_length=1)]


class RouteInfo(Result):
    id: str
    pattern: str
    action: str
    hits: int = 0

    def render(self) -> str:
        return f"{self.id} {self.pattern} → {self.action}" + f" ({self.hits} so far)" * bool(self.hits)


class RouteAdd(TabRequest[RouteInfo]):
    """Block, answer or change the tab's matching requests from now on. The newest route wins."""

    command = "net route add"
    writes = True
    pattern: Pattern
    abort: Annotated[bool, opt("Make them fail.")] = False
    status: Annotated[Annotated[int, Meta(ge=200, le=599)] | None, opt("Answer with this status.")] = None
    body: Annotated[str | None, opt("Answer with this text, or with a file's.", metavar="TEXT|@FILE")] = None
    header: Annotated[
        list[str],
        opt("`Name: value` for the answer; with no answer, for the request.", "-H", metavar="HEADER"),
    ] = []

    @classmethod
    def from_command_line(cls, values: dict[str, Any], cwd: str) -> Self:
        if values.get("body"):
            values["body"] = files.text_or_file(values["body"], Path(cwd), limits.ROUTE_BYTES)
        return super().from_command_line(values, cwd)


class RouteList(Records[RouteInfo]):
    """List the tab's routes."""

    command = "net route list"
    on_tab = True
    prints_text = True


class RouteRemove(TabRequest[Done]):
    """Remove routes."""

    command = "net route rm"
    writes = True
    ids: Annotated[list[str], arg("Routes, by id or by pattern.", "ID")] = []
    all: Annotated[bool, opt("Remove every route.")] = False


class Injection(Result):
    id: str
    js: str

    def render(self) -> str:
        code = " ".join(self.js[:400].split())
        return f"{self.id} {code[:80]}" + "…" * (len(code) > 80)


class InjectAdd(TabRequest[Injection]):
    """Run a script in every frame of the tab: now, and in each new document before the page's own."""

    command = "inject add"
    writes = True
    js: Annotated[str, arg("The code, or @FILE.", "JS_OR_@FILE", min_length=1)]

    @classmethod
    def from_command_line(cls, values: dict[str, Any], cwd: str) -> Self:
        values["js"] = files.text_or_file(values["js"], Path(cwd), limits.ROUTE_BYTES)
        return super().from_command_line(values, cwd)


class InjectList(Records[Injection]):
    """List the tab's injected scripts."""

    command = "inject list"
    on_tab = True
    prints_text = True


class InjectRemove(TabRequest[Done]):
    """Stop injecting scripts. What they did stays until the page loads again."""

    command = "inject rm"
    writes = True
    ids: Annotated[list[str], arg("The scripts.", "ID")] = []
    all: Annotated[bool, opt("Remove every script.")] = False


class Cdp(TabRequest[Value]):
    """Send one DevTools protocol command to the tab, and print its result."""

    command = "cdp"
    writes = True
    all_frames = True
    name: Annotated[str, arg("Such as Page.getLayoutMetrics.", "METHOD")]
    params: Annotated[str, arg("Its parameters, as a JSON object.", "JSON")] = "{}"
    frame: Annotated[
        str | None, opt("Send it to a cross-site frame: its id, or text in its address.", metavar="ID")
    ] = None

    @property
    def all_sites(self) -> bool:
        return bool(_WIDE_METHODS.search(self.name))
