"""Content types. The daemon imports this, so it avoids heavy imports."""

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
