"""Where each value that a request sends came from."""

import itertools
import re
from typing import Literal
from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec import Struct

from seedb.common.quoting import cut
from seedb.web.json_path import Path, dotted
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.redact import STAND_IN, cookies, named_tags
from seedb.web.traffic import Entry
from seedb_daemon.network.noise import JSONP
from seedb_daemon.tracing.choices import Choices
from seedb_daemon.tracing.events import Trace
from seedb_daemon.tracing.fields import RequestFields, as_number, as_text, endpoint, leaves, name_of

_SIGNATURE = re.compile(r"(?<![a-z])(sig|sign|signature|hmac|mac|checksum|digest|nonce|bogus|w_rid)$|x-[st]$")
_UUID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}")
_REQUEST_ID = re.compile(r"(request|req|trace|correlation)[-_]?id$")
_VIEWS = ("search", "list", "all", "new", "edit", "index")
_CLOCK_SECONDS = 120
# The largest step of a counter. Numbers that differ by more are likely signatures.
_LONGEST_STEP = 1000
Kind = Literal[
    "typed", "clicked", "address", "cookie", "tag", "html", "storage", "response", "response header",
    "counter", "clock", "random", "computed", "constant",
]  # fmt: skip


class Origin(Struct):
    kind: Kind
    # How the report describes it.
    text: str
    # The part of the value that it explains, and what stands around that, such as "Bearer ".
    value: str = ""
    before: str = ""
    after: str = ""
    # A cookie's or header's name, a tag's CSS, or the text in front of the value in the HTML.
    name: str = ""
    # The response that held it, and where.
    entry: Entry | None = None
    path: Path = ()
    # A counter's step, a clock's ticks in a second, or the number of the step that chose it.
    step: int = 0
    # Whether a stored item is JSON.
    parsed: bool = False


def is_opaque(text: str) -> bool:
    """Whether it looks like a token, a hash or a generated id."""
    made = (
        re.fullmatch(r"[\w+/=.:~-]{12,}", text)
        and re.search(r"\d\D*\d", text)
        and re.search("[A-Za-z]", text)
    )
    return bool(STAND_IN.search(text) or (made and not re.match(r"\d{4}-\d\d-\d\d", text)))


class Origins:
    def __init__(self, trace: Trace, choices: Choices) -> None:
        self._trace = trace
        self._choices = choices
        typed = (step for step in trace.steps if step.typed and not step.error and step.command != "upload")
        self._typed = [step for step in typed if step.typed not in ("true", "false")]

    def of(self, slot: Path, run: list[RequestFields]) -> Origin:
        """The origin of a slot's value. Comparing the requests of `run` can show a counter or a signature."""
        run = [sent for sent in run if slot in sent.values]
        texts = [as_text(sent.values[slot]) for sent in run]
        if slot[0] == "query" and JSONP.search(f"{name_of(slot)}="):
            return Origin("constant", "constant", texts[-1])
        if clock := _clock(texts, run):
            return clock
        if len(set(texts)) == 1:
            return self._of_one(slot, texts[0], run[0], steady=len(run) > 1)
        numbers = [as_number(text) for text in texts]
        steps = {b - a if a is not None and b is not None else 0 for a, b in itertools.pairwise(numbers)}
        if len(steps) == 1 and 0 < (step := steps.pop()) <= (_LONGEST_STEP if len(texts) > 2 else 100):
            if (numbers[0] or 0) > 1e12:
                return Origin("clock", "a counter that starts from the clock", step=1000)
            return Origin("counter", f"a counter: {', '.join(texts[:3])}…", texts[0], step=step)
        last = self._of_one(slot, texts[-1], run[-1], steady=False)
        if last.kind == "cookie":
            return last
        if last.kind.startswith("response") or last.kind == "typed":
            return Origin("computed", f"new each time, from {last.text}")
        if all(_UUID.fullmatch(text) for text in texts):
            return Origin("random", "a random id", name="uuid")
        if _REQUEST_ID.search(name_of(slot).lower()):
            return Origin("random", "a random id", name="hex")
        if all(re.fullmatch(r"0\.\d{8,}", text) for text in texts):
            return Origin("random", "a random number")
        return Origin(
            "computed", "computed by the page for each request" + " (a signature)" * _signs(slot, texts)
        )

    def _of_one(self, slot: Path, text: str, sent: RequestFields, *, steady: bool) -> Origin:
        secret = STAND_IN.search(text)
        value = secret[0] if secret else text
        found = self._typed_in(slot, text, sent.entry) if text else None
        if not found and value and not secret and slot[0] != "header":
            if choice := self._choices.of(slot, sent):
                found = Origin("clicked", f"chosen in step {choice.step}", name=choice.name, step=choice.step)
            else:
                found = _in_address(slot, value, sent)
        distinctive = len(value) >= 4 and (
            re.search(r"\d", value) or (slot[0] == "header" and "/" not in value)
        )
        if not found and (is_opaque(value) or distinctive):
            found = self._held(value, sent.entry)
        if found:
            found.value = found.value or value
            found.before, _, found.after = text.partition(found.value)
            return found
        name = name_of(slot).lower()
        hashed = re.fullmatch(r"[\da-f]{32,}", text) and not steady and not re.search("id$|hash", name)
        if text and (_SIGNATURE.search(name) or hashed):
            return Origin("computed", "computed by the page (a signature)")
        if secret:
            return Origin("computed", "a secret from the page's scripts, found in no response or cookie")
        return Origin("constant", "constant", text)

    def _typed_in(self, slot: Path, text: str, entry: Entry) -> Origin | None:
        steps = [step for step in reversed(self._typed) if step.time <= entry.started]
        for step in steps:
            # A number such as a page's size is easily the same as some number that was typed.
            typed = (step.typed or "").strip()
            sizing = (
                re.search("size|limit|per|count|first", name_of(slot).lower()) and step.command != "select"
            )
            if typed.casefold() == text.strip().casefold() and not (typed.isdigit() and sizing):
                verb = "chosen" if step.command == "select" else "typed"
                return Origin("typed", f"{verb} in step {step.number}", text, name=step.field)
        for step in steps if slot[0] not in ("header", "path") else ():
            typed = step.typed or ""
            # In a long text, such as a GraphQL query, it has to be a string of its own.
            edge = r"(?<!\w){}(?!\w)" if len(text) < 200 else r'(?<="){}(?=")'
            if (
                len(typed.encode()) >= 3
                and len(re.findall(edge.format(re.escape(typed)), text)) == text.count(typed) == 1
            ):
                return Origin("typed", f"has the text typed in step {step.number}", typed, name=step.field)
        return None

    def _held(self, value: str, entry: Entry) -> Origin | None:
        own = endpoint(entry)
        earlier = [one for one in self._trace.requests if one.number < entry.number and value in one.text]
        pages = [one for one in reversed(earlier) if "html" in one.mime][:3]
        for page in pages:
            for kind, tag in named_tags(page.text):
                place = "content" if kind == "meta" else "value"
                by = next((by for by in ("name", "id", "property") if by in tag), None)
                if by and tag.get(place) == value and re.fullmatch(r"[\w:.\[\]$-]+", tag[by]):
                    text = f"the {'meta tag' if kind == 'meta' else 'form field'} `{tag[by]}` of {page.id}"
                    return Origin("tag", text, name=f'{kind}[{by}="{tag[by]}"]', entry=page, path=(place,))
        for name, crumb in cookies(entry.request_headers.get("cookie", "")):
            if crumb == value:
                return Origin("cookie", f"the cookie `{name}`", name=name)
        if kept := self._trace.kept.get(value):
            text = f"{kept.store} `{dotted((kept.key, *kept.path))}`"
            return Origin("storage", text, name=kept.store, path=(kept.key, *kept.path), parsed=kept.parsed)
        # A response that only echoes its request is not the source.
        answers = [one for one in earlier if value not in one.url + one.request_body]
        for answer in [one for one in reversed(answers) if endpoint(one) != own or is_opaque(value)][:5]:
            if (data := parse_json(answer.text)) is not NOT_JSON:
                for path, leaf in leaves(data):
                    if as_text(leaf) == value:
                        text = f"`{dotted(path)}` in the response to {answer.id}"
                        return Origin("response", text, entry=answer, path=path)
        if not is_opaque(value):
            return None
        for page in pages:
            pattern = rf"""([\w-]{{2,40}}\\?["']?\s?[:=]\s?\\?["']?){re.escape(value)}(?![\w-])"""
            index = page.text.index(value)
            if found := re.search(pattern, page.text[max(0, index - 60) : index + len(value) + 1]):
                return Origin("html", f"the HTML of {page.id}, after `{found[1]}`", name=found[1], entry=page)
        for answer in reversed(self._trace.requests):
            for name, header in answer.response_headers.items() if answer.number < entry.number else ():
                if header == value:
                    text = f"the header `{name}` of the response to {answer.id}"
                    return Origin("response header", text, name=name, entry=answer)
        return None


def _signs(slot: Path, texts: list[str]) -> bool:
    return bool(_SIGNATURE.search(name_of(slot).lower())) or all(map(is_opaque, texts))


def _clock(texts: list[str], run: list[RequestFields]) -> Origin | None:
    for ticks, unit in ((1, "seconds"), (1000, "milliseconds")):
        gaps = (
            (as_number(text) or 0) / ticks - sent.entry.started for text, sent in zip(texts, run, strict=True)
        )
        if as_number(texts[0]) and all(abs(gap) < _CLOCK_SECONDS for gap in gaps):
            return Origin("clock", f"the clock, in {unit}", step=ticks)
    return None


def _in_address(slot: Path, value: str, sent: RequestFields) -> Origin | None:
    address = urlsplit(sent.entry.page)
    for name, given in parse_qsl(address.query) + parse_qsl(address.fragment.partition("?")[2]):
        if given == value and (name == name_of(slot) or len(value) >= 3):
            return Origin("address", f"`{cut(name, 40)}` in the page's address", name=name)
    segments = [unquote(part) for part in f"{address.path}/{address.fragment}".split("/") if part]
    if value not in segments or re.fullmatch(r"v\d", value):
        return None
    name = name_of(slot)
    if slot[0] == "path":
        # In /users/ada/repos only `ada` is a value.
        above = str(sent.values.get(("path", int(slot[1]) - 1), ""))
        if not (value.isdigit() or (above.endswith("s") and not value.endswith("s"))) or value in _VIEWS:
            return Origin("constant", "constant")
        name = above.removesuffix("s")
    return Origin("address", "the path of the page's address", name=name) if len(value) > 1 else None
