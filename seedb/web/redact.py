"""The one redactor, for the request log, traces, recordings and `--debug`.

Each secret gets the same stand-in everywhere, so a token in a page still equals the header that carries it.
"""

import base64
import contextlib
import html
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from msgspec.structs import replace

from seedb.web.traffic import Entry
from seedb.web.word_index import WordIndex

MASK = "•••"
STAND_IN = re.compile(r"masked-\d+")
_WORDS = (
    r"token|secret|passw(?:or)?d\d?|passphrase|pwd|api[-_]?key|access[-_]?key|private[-_]?key|authorization"
    r"|cookie|csrf|xsrf|jwt|crumb|modhash|signature|card[-_ ]?n(?:o|um|umber)"
    r"|sess(?:ion)?[-_]?(?:id|key)|credentials?"
)
_NAME = re.compile(rf"(?:{_WORDS}|(?<![a-z])(?:auth|sid|session|pass|pw|otp|cvv|cvc))$", re.I)
_SECRET_HEADER = re.compile(r"key|nonce|auth|session|csrf|xsrf|secret|token-|ticket")
# A place in a list, which opens nothing.
_CURSOR = re.compile(r"(page|next|prev|continuation|cursor|pagination|after)[-_]?token$", re.I)
_NAME_END = r"(?:\\?[\"'])?\s*[:=]\s*"
_QUOTED = re.compile(rf"""(?:{_WORDS}){_NAME_END}\\?["'](?:bearer )?((?:[\w.~+/=%:|$!@#*-]|\\/){{8,}})""")
_IN_LINK = re.compile(rf"(?:{_WORDS})=([\w.~+/=%:|-]{{8,}})")
_JWT = re.compile(r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*")
_TAG = re.compile(r"<(?:meta|input)\s[^<>]{0,4000}>", re.I)
_ATTRIBUTE = re.compile(r"""\s([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_PAIR = re.compile(r"(?:^|[?&#;])([^=&?#;]{1,80})=([^&#]+)")
_JSON_PAIR = re.compile(r'"([\w-]{1,80})"\s*:\s*("(?:[^"\\]|\\.)+")')
_PART = re.compile(r'name="([^"]{1,80})"\r\n\r\n([^\r]+)\r\n')
_USER_INFO = re.compile(r"(?<=://)[^/@?#\s]+@")
# These names have harmless uses too, so the value must also look like a key.
_KEY_NAME = re.compile(
    r"sig|code|ticket|app.?id|(?:app|auth|client|licen[cs]e|secret|subscription)?[-_]?key", re.I
)
_KEY_VALUE = re.compile(r"\S{16,}|(?=.*\d)\S{12,}")
_SEARCHED = 300
# Typed text, code and bodies can hold a password under any name.
_CONTENT_KEYS = {
    *("env", "value", "values", "text", "unmodifiedText", "key", "code", "windowsVirtualKeyCode"),
    *("arguments", "expression", "js", "promptText", "dialog_text", "body", "data", "postData"),
    *("postDataEntries", "headers", "header", "headersText", "proxy", "words", "args", "params"),
    *("fields", "lines", "options", "var", "description", "endpoint"),
}
_URL_SECRETS = re.compile(r"(?<=://)[^/@\s]+(?=@)|(?<==)[^&#\s]+")


def is_secret_name(name: str) -> bool:
    name = name.rstrip("]")
    return bool(_NAME.search(name)) and not _CURSOR.search(name)


def structure_only(value: Any) -> Any:
    """A copy of an RPC or CDP message that shows its structure, and nothing that could be a secret."""
    if isinstance(value, dict):
        return {
            key: MASK if key in _CONTENT_KEYS or re.search(_WORDS, key, re.I) else structure_only(inner)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [structure_only(item) for item in value]
    return _URL_SECRETS.sub(MASK, value) if isinstance(value, str) else value


def attributes(tag: str) -> dict[str, str]:
    return {name.lower(): html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}


def named_tags(text: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each meta and input tag of some HTML, as its kind and attributes."""
    for tag in _TAG.findall(text):
        yield "meta" if tag[1] in "mM" else "input", attributes(tag)


def cookies(header: str) -> list[tuple[str, str]]:
    pairs = (pair.strip().partition("=") for pair in header.split(";") if pair.strip())
    return [(name, value) if equals else ("", name) for name, equals, value in pairs]


class Redactor:
    """Learns secrets from traffic and masks them. `typed` are those already known to be secrets."""

    def __init__(self, typed: Iterable[str] = ()) -> None:
        # Ordinary text that was typed. A cookie that remembers a search does not make it a secret.
        self.public: set[str] = set()
        # Secrets not yet looked for in what was cleaned before they were known.
        self.fresh: list[str] = []
        self._count = 0
        self._stand_ins: dict[str, str] = {}
        # Each spelling of these is searched for in turn. That is slow, so older ones move to the index.
        self._searched: dict[str, list[str]] = {}
        self._older = WordIndex()
        self._typed: set[str] = set()
        for value in typed:
            self.hide(value, password=True)

    def hide(self, value: str, *, password: bool = False) -> str:
        """Treat the value as a secret from now on, and give its stand-in."""
        if STAND_IN.fullmatch(value):
            return value
        if value not in self._stand_ins:
            self._count += 1
            self._stand_ins[value] = f"masked-{self._count}"
            self.fresh.append(value)
        if password:
            self._typed.add(value)
        self._searched[value] = self._searched.pop(value, []) or spellings(value)
        if len(self._searched) > _SEARCHED + len(self._typed):
            oldest = next(old for old in self._searched if old not in self._typed)
            for form in self._searched.pop(oldest):
                self._older.add(form, self._stand_ins[oldest])
        return self._stand_ins[value]

    def reveal(self, text: str) -> None:
        """Stop hiding the secrets that this public text holds."""
        for value in [value for value in self._searched if value in text]:
            del self._searched[value], self._stand_ins[value]
            self.public.add(value)

    def take_fresh(self) -> Callable[[str], bool]:
        """A test for whether a line of JSON holds a fresh secret. They are then fresh no more."""
        fresh, self.fresh = self.fresh, []
        forms = [_json_escaped(form) for value in fresh for form in spellings(value)]
        if len(fresh) > _SEARCHED:
            return lambda line: True
        return lambda line: any(form in line for form in forms)

    def mask(self, text: str) -> str:
        found = [(form, value) for value, forms in self._searched.items() for form in forms if form in text]
        for form, value in sorted(found, key=lambda one: -len(one[0])):
            if _is_distinct(form):
                text = text.replace(form, self._stand_ins[value])
            else:
                whole = rf"""(^|\w=|\bvalue=["']|:\s?"|\r\n\r\n){re.escape(form)}(?=$|[&#"'\r])"""
                text = re.sub(whole, rf"\g<1>{self._stand_ins[value]}", text)
        return self._older.replace(text)

    def mask_url(self, url: str) -> str:
        self._learn_fields(url)
        return self.mask(_USER_INFO.sub("", url))

    def learn(self, entry: Entry) -> None:
        for name, value in (*entry.request_headers.items(), *entry.response_headers.items()):
            self._learn_header(name, value)
        for text in (entry.url, entry.page, entry.request_body):
            self._learn_fields(text)
        for text in (entry.request_body, entry.text, *(message.data for message in entry.messages)):
            self.learn_text(text)

    def learn_text(self, text: str) -> None:
        # Searching in lower case is several times as fast as ignoring case; only "İ" would change length.
        lower = text.replace("İ", "i").lower()
        for found in (*_QUOTED.finditer(lower), *_IN_LINK.finditer(lower)):
            name = re.split(r"""\\?["']?\s*[:=]""", lower[max(0, found.start() - 14) : found.start(1)])[-2]
            value = text[found.start(1) : found.end(1)].replace("\\/", "/")
            if not _CURSOR.search(name) and not value.startswith(("/", "http")):
                self._hide_unless_public(value)
        for token in _JWT.findall(text):
            self.hide(token)
        for _, tag in named_tags(text):
            value = tag.get("content") or tag.get("value", "")
            named = is_secret_name(tag.get("name") or tag.get("id", "")) or tag.get("type") == "password"
            if named and len(value) >= 6:
                self.hide(value)

    def clean(self, entry: Entry) -> Entry:
        """A copy with a stand-in for each secret that it, or anything learnt before, has shown."""
        self.learn(entry)
        return replace(
            entry,
            url=self.mask_url(entry.url),
            page=self.mask_url(entry.page),
            request_headers=self._clean_headers(entry.request_headers),
            response_headers=self._clean_headers(entry.response_headers),
            request_body=self.mask(entry.request_body),
            body=entry.body if entry.binary or not entry.body else self.mask(entry.body),
            messages=[replace(message, data=self.mask(message.data)) for message in entry.messages],
        )

    def clean_all(self, entries: list[Entry]) -> list[Entry]:
        # A token can stand in a page before any request shows what it is.
        for entry in entries:
            self.learn(entry)
        return list(map(self.clean, entries))

    def learn_cookie(self, name: str, value: str) -> None:
        value = unquote(value.strip('"'))
        # A path or an address in a cookie is the site's own, and stands in its pages too.
        opaque = len(value) >= 8 and _is_distinct(value) and "/" not in value[:1] + value[5:7]
        if opaque or (len(value) >= 4 and is_secret_name(name)):
            self._hide_unless_public(value)

    def _hide_unless_public(self, value: str) -> None:
        if value not in self.public and value not in ("true", "false", "null", "undefined"):
            self.hide(value)

    def _learn_header(self, name: str, value: str) -> None:
        if name in ("cookie", "set-cookie"):
            # Chrome joins several Set-Cookie headers with line breaks, and httpx with commas.
            for line in re.split(r"\n|, (?=[^=;,\s]+=)", value):
                for cookie in cookies(line)[: None if name == "cookie" else 1]:
                    self.learn_cookie(*cookie)
        elif name in ("location", "referer", "link"):
            self._learn_fields(value)
        elif value.strip() and not name.startswith(("access-control-", "sec-", "www-", "proxy-authenticate")):
            token = value.split()[-1]
            if name.endswith("authorization") and value.lower().startswith("basic "):
                with contextlib.suppress(ValueError):
                    self._learn_login(base64.b64decode(token).decode())
            if is_secret_name(name) or (_SECRET_HEADER.search(name) and len(token) >= 8):
                self._hide_unless_public(token)

    def _learn_login(self, login: str) -> None:
        if password := login.partition(":")[2]:
            self.hide(password)

    def _learn_fields(self, text: str) -> None:
        """The fields of a query, a form or a JSON body, however short their values."""
        for login in _USER_INFO.findall(text):
            self._learn_login(unquote(login[:-1]))
        pairs = _PART.findall(text)
        if text.lstrip().startswith(("{", "[")):
            for name, quoted in _JSON_PAIR.findall(text):
                if is_secret_name(name):
                    pairs.append((name, _unquoted(quoted)))
        elif not pairs:
            pairs = [(unquote_plus(name), unquote_plus(value)) for name, value in _PAIR.findall(text)]
        for name, value in pairs:
            named = is_secret_name(name) and (len(value) > 2 or "pass" in name.lower())
            if named or (_KEY_NAME.fullmatch(name) and _KEY_VALUE.fullmatch(value)):
                self._hide_unless_public(value)

    def _clean_headers(self, headers: dict[str, str]) -> dict[str, str]:
        return {name: self._clean_header(name, value) for name, value in headers.items()}

    def _clean_header(self, name: str, value: str) -> str:
        if name == "cookie":
            return "; ".join(self._clean_cookie(*cookie) for cookie in cookies(value))
        if name == "set-cookie":
            jars = filter(None, map(cookies, value.splitlines()))
            return "\n".join(self._clean_cookie(*jar[0]) for jar in jars)
        if name.endswith("authorization") and not re.fullmatch(r"(\w+ )?\S+", value):
            return f"{value.split(' ')[0]} {self.hide(value.partition(' ')[2])}"
        if is_secret_name(name) and (last := value.rpartition(" ")[2]) in self._stand_ins:
            return value.removesuffix(last) + self._stand_ins[last]
        return self.mask(value)

    def _clean_cookie(self, name: str, value: str) -> str:
        unknown = value if STAND_IN.fullmatch(value) else "masked"
        return name + "=" + self._stand_ins.get(unquote(value.strip('"')), unknown)


def _is_distinct(value: str) -> bool:
    """Whether it cannot be part of ordinary text. A word or a number is replaced only as a whole value."""
    return not value.isdigit() and len(value) >= (9 if value.isalpha() else 6)


def _unquoted(quoted: str) -> str:
    try:
        return str(json.loads(quoted))
    except ValueError:
        return quoted[1:-1]


def _json_escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def spellings(value: str) -> list[str]:
    """The value as it is, and as JSON, a URL, a form, HTML and base64 write it."""
    value = value.encode(errors="replace").decode()
    escaped = json.dumps(value)[1:-1]
    forms = [value, escaped, escaped.replace("/", "\\/"), _json_escaped(value)]
    forms += [quote(value, safe=""), quote(value, safe="!'()*"), quote_plus(value), html.escape(value)]
    forms.append(quote_plus(value, safe="*").replace("~", "%7E"))
    if len(value) >= 6:
        forms.append(base64.b64encode(value.encode()).decode())
    return [form for form in dict.fromkeys(forms) if form]
