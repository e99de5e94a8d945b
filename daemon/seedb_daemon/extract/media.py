"""Content types and error statuses. The daemon imports this, so it avoids heavy imports."""

import mimetypes
import shlex
from urllib.parse import urlsplit

from seedb.common.errors import Code, Error

_VAGUE = ("application/octet-stream", "binary/octet-stream", "application/force-download", "text/plain")
_TEXT = ("javascript", "yaml", "toml", "ndjson", "jsonl", "x-sh", "sql")


def format_of(content_type: str, url: str) -> str | None:
    """`html`, `json`, `xml`, `markdown`, `text` or `pdf`; None for anything else."""
    media = content_type.partition(";")[0].strip().lower()
    path = urlsplit(url).path.lower()
    if media in _VAGUE:
        named = "text/markdown" if path.endswith((".md", ".markdown")) else mimetypes.guess_type(path)[0]
        media = named if named and (media != "text/plain" or named.endswith(("markdown", "json"))) else media
    if media in ("", "text/html", "application/xhtml+xml"):
        return "html"
    if media.startswith(("image/", "audio/", "video/")):
        return None
    for name in ("pdf", "json", "markdown"):
        if media.endswith((f"/{name}", f"+{name}", f"/x-{name}")):
            return name
    if media.endswith(("/xml", "+xml")):
        return "xml"
    return "text" if media.startswith("text/") or media.endswith(_TEXT) else None


def unreadable(url: str, what: str) -> Error:
    return Error(Code.UNSUPPORTED, f"{url} is {what}, which has no text to read", download_hint(url))


def download_hint(url: str) -> str:
    return f"save it: seedb download {shlex.quote(url)}"


def check_status(status: int, url: str, said: str = "") -> None:
    """Raise the error for an HTTP error status. `said` is the start of the error page's text."""
    answer = f"{url} answered {status}" + (f": {said[:200]}" if said else "")
    if status in (404, 410):
        raise Error(Code.NOT_FOUND, answer, "check the address, or find the page from the site's own links")
    if status in (401, 407):
        raise Error(Code.NEED_LOGIN, answer, login_hint(url))
    if status in (403, 429, 451):
        raise Error(Code.BLOCKED, answer, "wait, then try again" if status == 429 else login_hint(url))
    if status >= 400:
        raise Error(Code.NETWORK, answer, "try again later" if status >= 500 else "check the address")


def login_hint(url: str) -> str:
    return f"have the user open it: seedb login {shlex.quote(url)}"
