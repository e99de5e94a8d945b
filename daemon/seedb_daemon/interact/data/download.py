"""`download`. An address is fetched in a tab out of sight, so any kind of file is saved rather than shown."""

import mimetypes
import re
from email.message import Message
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from seedb.common.drafts import draft_in
from seedb.common.errors import Code, Error
from seedb.common.files import create, numbered, private_folder, safe_name
from seedb.protocol.actions import Click
from seedb.protocol.data import Download, Downloaded
from seedb.web.response import Response
from seedb.web.statuses import check_status
from seedb.web.urls import to_url
from seedb_daemon.browsers.cdp import CdpError, Json, Session
from seedb_daemon.browsers.downloads import check_download_size
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import locate
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.rules import sites_of
from seedb_daemon.interact.navigation import failed
from seedb_daemon.tabs import intercepted
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.tab import Tab

_ADDRESS = re.compile(r"https?://|[\w.-]+(:\d+)?/|/(?!/)", re.IGNORECASE)


@handles(Download)
async def download(request: Download, call: Call) -> Downloaded:
    folder = call.caller.path(request.save) if request.save else None
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    url, name, referrer = request.url, "", ""
    if url.startswith("/") and _ADDRESS.match(url):
        url = urljoin((await call.tab()).part(Frames).main.url, url)
    elif not _ADDRESS.match(url):
        element = await locate(call, request.url)
        (url, name), referrer = await element.call("fileUrl"), element.frame.url
        if not url:
            click = Click(target=element.ref, download=True, save=request.save)
            report = await call.run(click, call.caller.having(timeout=min(call.timeout or 0, 300)))
            path = Path(report.downloads[0])
            return Downloaded(path=str(path), url=report.url, size=path.stat().st_size)
    url = call.progress.url = to_url(url, call.caller.cwd)
    Gate.of(call).refuse_dashboard(url)
    Gate.of(call).refuse_denied(sites_of(url))
    browser = element.frame.tab.browser if referrer else await call.browser()
    async with call.daemon.tabs.temporary(browser) as tab:
        event = await _final_response(await call.use(tab), url, referrer)
        Gate.of(call).refuse_denied(sites_of(event["request"]["url"]))
        folder = folder or private_folder(call.daemon.places.state / "downloads")
        return await _save(event, tab.session, url, name, folder, call)


async def _final_response(tab: Tab, url: str, referrer: str) -> Json:
    answers: list[Json] = []

    def paused(event: Json, session: Session) -> None:
        if intercepted.is_failure_or_redirect(event):
            session.send("Fetch.continueRequest", requestId=event["requestId"])
        else:
            answers.append(event)

    tab.on("Fetch.requestPaused", paused)
    # A service worker would answer with its app's page in place of the file.
    tab.session.send("Network.setBypassServiceWorker", bypass=True)
    await tab.session.send("Fetch.enable", patterns=intercepted.DOCUMENT_RESPONSES)
    navigating = tab.session.send("Page.navigate", url=url, referrer=referrer)
    navigating.add_done_callback(lambda _: tab.wake())
    await tab.until(lambda: answers or navigating.done())
    if answers:
        return answers[0]
    problem = navigating.result().get("errorText", "it gave no file")
    if "ERR_INVALID_AUTH_CREDENTIALS" in problem:
        check_status(401, url)
    raise failed(url, problem)


async def _save(event: Json, session: Session, asked: str, name: str, folder: Path, call: Call) -> Downloaded:
    headers, url = intercepted.headers_of(event), event["request"]["url"]
    check_status(event["responseStatusCode"], url)
    Response(url=url, headers=headers, redirected=url != asked).check()
    broken = Error(Code.NETWORK, f"the download of {url} broke off", "try it again")
    length = headers.get("content-length", "")
    check_download_size(int(length[:30]) if length.isdecimal() else 0, url)
    call.if_late = Error(Code.TIMEOUT, f"the download of {url} did not finish in time", "raise --timeout")
    with draft_in(folder) as draft:
        try:
            with create(draft) as file:
                async for piece in intercepted.body_pieces(event, session):
                    check_download_size(file.tell() + len(piece), url)
                    file.write(piece)
                    # The default timeout is for a stall. One that the caller set is for the whole.
                    if call.caller.settings.timeout is None:
                        call.allow(call.timeout or 0)
                size = file.tell()
        except CdpError as fault:
            raise broken from fault
        if "content-encoding" not in headers and length not in ("", str(size)):
            raise broken
        path = draft.rename(numbered(folder / file_name(headers, url, name)))
    return Downloaded(path=str(path), url=url, size=size)


def file_name(headers: dict[str, str], url: str, suggested: str = "") -> str:
    """The name for a response's file: the server's, else the link's, else that in the address."""
    message = Message()
    for header in ("content-disposition", "content-type"):
        message[header] = headers.get(header, "")
    # Where a header has both forms of the name, the encoded one is the whole one.
    encoded = re.search(r"filename\*=utf-8'[^']*'([^;]+)", headers.get("content-disposition", ""), re.I)
    name = (
        unquote(encoded[1]) if encoded else message.get_filename() or suggested or unquote(urlsplit(url).path)
    )
    name = safe_name(name)
    if (
        "." not in name
        and headers.get("content-type")
        and not message.get_content_type().endswith("octet-stream")
    ):
        name += mimetypes.guess_extension(message.get_content_type()) or ""
    return name
