"""Cookie files: Netscape's cookies.txt, Playwright's storage state, and cookie editors' JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.files import decode_text
from seedb.protocol.cookies import Cookie, FileFormat, SameSite
from seedb_daemon.util.hosts import canonical, host_of

# localStorage by origin.
Storage = dict[str, dict[str, str]]

_HTTP_ONLY = "#HttpOnly_"
_EDITOR_SAME_SITE: dict[SameSite | None, str] = {
    "Strict": "strict",
    "Lax": "lax",
    "None": "no_restriction",
    None: "unspecified",
}
_SAME_SITE: dict[str, SameSite | None] = {word: value for value, word in _EDITOR_SAME_SITE.items()}
_SAME_SITE |= {"none": "None", "": None}
_LAST_SECOND = 253402300799


class CookieFileContents(Struct):
    format: FileFormat
    cookies: list[Cookie]
    storage: Storage = {}


class _JsonCookie(Struct, rename="camel"):
    """A cookie in either kind of JSON."""

    name: str
    value: str
    domain: str = ""
    url: str = ""
    path: str | None = None
    expires: float | None = None
    expiration_date: float | None = None
    session: bool = False
    host_only: bool | None = None
    http_only: bool = False
    secure: bool = False
    same_site: str | None = None
    partition_key: str | dict[str, Any] | None = None


class _StorageItem(Struct):
    name: str
    value: str


class _OriginStorage(Struct, rename="camel"):
    origin: str
    local_storage: list[_StorageItem] = []


class _StorageState(Struct):
    cookies: list[Any]
    origins: list[_OriginStorage] = []


def parse(data: bytes, source: str) -> CookieFileContents:
    """All of the file, or an error that names the first bad line or cookie. No error quotes a value."""
    try:
        text = decode_text(data)
        is_json = text.lstrip().startswith(("[", "{"))
        contents = _from_json(text) if is_json else CookieFileContents("netscape", list(_from_lines(text)))
        if not contents.cookies and not contents.storage:
            raise ValueError("it holds no cookies")
    except (ValueError, RecursionError, msgspec.DecodeError) as fault:
        cause = "it is not UTF-8 text" if isinstance(fault, UnicodeError) else fault
        raise Error(
            Code.BAD_VALUE, f"{source}: {cause}", "nothing was set; mend the file and repeat"
        ) from fault
    if len(contents.cookies) > limits.COOKIES:
        raise Error(Code.TOO_LARGE, f"{source} has over {limits.COOKIES:,} cookies", "import fewer")
    return contents


def checked(cookie: Cookie) -> Cookie:
    """The cookie with its domain as Chrome spells it, or a `ValueError` with what Chrome would refuse."""
    host = canonical(cookie.domain)
    is_address = re.fullmatch(r"[\d.]+|\[[\da-f:]+\]", host)
    prefix = cookie.name.lower()
    problems = {
        "its domain is not a host's name": not is_address and not re.fullmatch(r"[\w-]+(\.[\w-]+)*", host),
        "it has neither a name nor a value": not cookie.name and not cookie.value,
        "its name holds = or ; or a control character": re.search(r"[=;\0-\x1f\x7f]", cookie.name),
        "its value holds ; or a control character": re.search(r"[;\0-\x1f\x7f]", cookie.value),
        "its path does not start with /": not re.fullmatch(r"/[^;\0-\x1f\x7f]*", cookie.path),
        "its name and value are over 4,096 bytes": len((cookie.name + cookie.value).encode()) > 4096,
        "its name needs it to be secure": prefix.startswith(("__secure-", "__host-")) and not cookie.secure,
        "its name needs the path / and no subdomains": prefix.startswith("__host-")
        and (cookie.path != "/" or cookie.domain.startswith(".")),
    }
    if problem := next((problem for problem, holds in problems.items() if holds), None):
        raise ValueError(problem)
    # Tools write SameSite=None where none was set, and Chrome drops that unless the cookie is secure.
    same_site = None if cookie.same_site == "None" and not cookie.secure else cookie.same_site
    domain = "." * (cookie.domain.startswith(".") and not is_address) + host
    trimmed = {"name": cookie.name.strip(" "), "value": cookie.value.strip(" ")}
    return msgspec.structs.replace(cookie, domain=domain, same_site=same_site, **trimmed)


def render(contents: CookieFileContents) -> bytes:
    cookies = contents.cookies
    if contents.format == "netscape":
        return "".join(["# Netscape HTTP Cookie File\n", *map(_to_line, cookies)]).encode()
    data: Any = [_to_editor(cookie) for cookie in cookies]
    if contents.format == "playwright":
        origins = [
            _OriginStorage(origin, [_StorageItem(*item) for item in items.items()])
            for origin, items in contents.storage.items()
        ]
        data = _StorageState([_to_playwright(cookie) for cookie in cookies], origins)
    return msgspec.json.format(msgspec.json.encode(data)) + b"\n"


def _from_lines(text: str) -> Iterator[Cookie]:
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        line = line.lstrip()
        http_only = line.lower().startswith(_HTTP_ONLY.lower())
        if line and (http_only or not line.startswith("#")):
            try:
                yield checked(_from_line(line[len(_HTTP_ONLY) * http_only :], http_only))
            except ValueError as fault:
                raise ValueError(f"line {number}: {fault}") from fault


def _from_line(line: str, http_only: bool) -> Cookie:
    # Pasting turns tabs into spaces, and editors trim the tab before an empty value.
    fields = line.rstrip().split("\t") if "\t" in line.rstrip() else line.split(None, 6)
    if len(fields) not in (6, 7):
        wanted = "domain, subdomains, path, secure, expiry, name, value"
        raise ValueError(f"it has {len(fields)} fields, not the 7 of a cookies.txt ({wanted})")
    domain, subdomains, path, secure, expiry, name, value = [field.strip() for field in [*fields, ""][:7]]
    if not {subdomains.upper(), secure.upper()} <= {"TRUE", "FALSE"}:
        raise ValueError("its second and fourth fields must be TRUE or FALSE")
    if not re.fullmatch(r"(-?\d{1,20}(\.\d+)?)?", expiry):
        raise ValueError("its fifth field must be the expiry in seconds since 1970, or 0")
    return Cookie(
        name=name,
        value=value,
        domain="." * (subdomains.upper() == "TRUE") + re.sub(r"^([^:]*):\d+$", r"\1", domain).lstrip("."),
        path=path,
        expires=_expiry(float(expiry or 0)),
        http_only=http_only,
        secure=secure.upper() == "TRUE",
    )


def _from_json(text: str) -> CookieFileContents:
    data = json.loads(text)
    try:
        msgspec.json.encode(data)
    except UnicodeEncodeError:
        raise ValueError("an escape such as \\ud800 in it is half a character") from None
    state = _StorageState(data) if isinstance(data, list) else msgspec.convert(data, _StorageState)
    cookies = []
    for number, entry in enumerate(state.cookies, 1):
        try:
            cookies.append(checked(_from_entry(msgspec.convert(entry, _JsonCookie, strict=False))))
        except (ValueError, msgspec.ValidationError) as fault:
            raise ValueError(f"cookie {number}: {fault}") from fault
    storage = {}
    for number, origin in enumerate(state.origins, 1):
        if not re.fullmatch(r"https?://[^/?#@\s]+/?", origin.origin):
            raise ValueError(f"origin {number}: it is not like https://example.com")
        storage[origin.origin.rstrip("/")] = {item.name: item.value for item in origin.local_storage}
    return CookieFileContents("editor" if isinstance(data, list) else "playwright", cookies, storage)


def _from_entry(entry: _JsonCookie) -> Cookie:
    domain = entry.domain.strip() or host_of(entry.url)
    if entry.host_only is not None:
        domain = "." * (not entry.host_only) + domain.lstrip(".")
    same_site = (entry.same_site or "").lower()
    if same_site not in _SAME_SITE:
        raise ValueError("its sameSite must be Strict, Lax or None")
    key = entry.partition_key
    return Cookie(
        name=entry.name,
        value=entry.value,
        domain=domain,
        path=entry.path or "/",
        expires=None if entry.session else _expiry(entry.expires or entry.expiration_date or 0),
        http_only=entry.http_only,
        secure=entry.secure,
        same_site=_SAME_SITE[same_site],
        partition=key.get("topLevelSite") if isinstance(key, dict) else key,
    )


def _expiry(seconds: float) -> int | None:
    return int(min(seconds, _LAST_SECOND)) if seconds >= 1 else None


def _to_line(cookie: Cookie) -> str:
    subdomains, secure = str(cookie.domain.startswith(".")).upper(), str(cookie.secure).upper()
    fields = [cookie.domain, subdomains, cookie.path, secure, str(cookie.expires or 0), cookie.name]
    return _HTTP_ONLY * cookie.http_only + "\t".join([*fields, cookie.value]) + "\n"


def common_fields(cookie: Cookie) -> dict[str, Any]:
    """The fields that have the same names in both JSON formats and in CDP."""
    names = {"name": cookie.name, "value": cookie.value, "domain": cookie.domain, "path": cookie.path}
    return {**names, "httpOnly": cookie.http_only, "secure": cookie.secure}


def _to_playwright(cookie: Cookie) -> dict[str, Any]:
    fields = {**common_fields(cookie), "expires": cookie.expires or -1, "sameSite": cookie.same_site or "Lax"}
    return fields | ({"partitionKey": cookie.partition} if cookie.partition else {})


def _to_editor(cookie: Cookie) -> dict[str, Any]:
    return {
        **common_fields(cookie),
        "hostOnly": not cookie.domain.startswith("."),
        "sameSite": _EDITOR_SAME_SITE[cookie.same_site],
        "session": not cookie.expires,
        **({"expirationDate": cookie.expires} if cookie.expires else {}),
        **({"partitionKey": {"topLevelSite": cookie.partition}} if cookie.partition else {}),
    }
