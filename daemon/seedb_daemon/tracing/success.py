"""The sign that a step succeeded: learnt from a trace, and compared with what a replay did. Pure."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl, unquote, unquote_plus, urljoin, urlsplit

from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.web.json_text import parse_json
from seedb.web.redact import STAND_IN
from seedb.web.traffic import Entry
from seedb_daemon.network.noise import is_noise
from seedb_daemon.tracing.events import Trace, TraceStep

_GOOD_NEWS = re.compile(
    r"\b(successful(ly)?|success|thank(s| you)|(has been|have been|was|were) (\w+ed|sent))\b|成功"
    r"|^\W*(\S+ ){0,3}(saved|sent|submitted)\W*$|^\W*(created|added|updated|done)[.!]",
    re.IGNORECASE,
)
_BAD_NEWS = re.compile(
    r"\b(errors?|fail(ed|ure)?|invalid|cannot|could not|not (be )?\w+ed|rejected|refused)\b|失败|错误",
    re.IGNORECASE,
)
_MESSAGE = re.compile(r"[+~] (alert|status)\b")
_PROGRESS = re.compile(r"(…|\.\.\.)\W*$")
_GRAPHQL_QUERY = re.compile(r'"query":\s*"(?:\s|\\n)*(query\b|\{)')
_MESSAGE_CHARACTERS = 300
_MESSAGES = 5
_CHECK_FIRST = "it may have been stored: look on the site before you run it again"


class Success(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A step's `success`. Each part that is set must hold, and `*` is any text."""

    # The method and path of a request that is answered without an error.
    request: str = ""
    # Where that request is redirected: a path, and the names in its query.
    redirect: str = ""
    # A line that the page then shows.
    text: str = ""


class Aftermath(Struct):
    """What has come of a step so far."""

    requests: list[Entry]
    # The page's lines, and those of them that it did not show before.
    lines: list[str]
    new_lines: list[str]
    # Dialogs, alerts and fields that the page marked as invalid.
    complaints: list[str]
    # The browser's own objections, which keep a form from being sent.
    invalid: list[str]


def submits(action: dict[str, object]) -> bool:
    """True if the step is of a kind that sends a form."""
    return action["command"] in ("click", "press", "mouse click", "eval") or bool(action.get("submit"))


def is_write(entry: Entry) -> bool:
    return entry.method not in ("GET", "HEAD", "OPTIONS") and not _GRAPHQL_QUERY.search(entry.request_body)


def is_good_news(line: str) -> bool:
    return bool(_GOOD_NEWS.search(line)) and not _BAD_NEWS.search(line)


def learn(trace: Trace, steps: list[TraceStep], variables: dict[str, str]) -> dict[int, Success]:
    """The signs of the steps that sent something, by step number. `variables` has each recorded value."""
    typed = [value.strip() for value in variables.values() if value.strip()]
    caused: dict[int, list[Entry]] = {step.number: [] for step in steps}
    for entry in trace.requests:
        if (cause := trace.cause(entry)) and not (is_noise(entry) or entry.streams or trace.on_load(entry)):
            caused.get(cause.number, []).append(entry)
    chosen: dict[int, Entry | None] = {}
    writers = [step for step in steps if any(map(is_write, caused[step.number]))]
    last_submit = next((step for step in reversed(steps) if submits(step.action)), None)
    for step in writers:
        writes = filter(is_write, caused[step.number])
        entry = max(writes, key=lambda one: (one.kind == "document", _carried(one, typed)))
        is_form = entry.kind == "document" or (submits(step.action) and _carried(entry, typed))
        # Typing can cause lookups, which say nothing of the job.
        is_last = step is writers[-1] and not (last_submit and last_submit.number > step.number)
        if is_form or is_last:
            chosen[step.number] = entry
    if not chosen and last_submit:
        sent = [one for step in steps if submits(step.action) for one in caused[step.number]]
        if carriers := [one for one in sent if _carried(one, typed)]:
            chosen[(trace.cause(carriers[-1]) or last_submit).number] = carriers[-1]
        else:
            chosen[last_submit.number] = None
    signs = {
        step.number: _sign(trace, step, chosen[step.number], variables, typed)
        for step in steps
        if step.number in chosen
    }
    return {number: sign for number, sign in signs.items() if sign != Success()}


def _carried(entry: Entry, typed: list[str]) -> int:
    sent = f"{entry.request_body} {unquote_plus(entry.request_body + urlsplit(entry.url).query)}"
    return sum(value in sent for value in typed)


def _sign(
    trace: Trace, step: TraceStep, entry: Entry | None, variables: dict[str, str], typed: list[str]
) -> Success:
    """An empty sign if the recorded step was itself refused."""
    destination = _destination(entry) if entry else ""
    messages = [line for line in step.changes if _MESSAGE.match(line)]
    lines = _lines_after(trace, step)
    good = [line for line in lines if _GOOD_NEWS.search(line) and not _is_bad_news(line, typed)]
    complained = any("[invalid" in line for line in step.changes) or any(
        _is_bad_news(line, typed) for line in messages
    )
    if (entry and _fault(entry)) or (complained and not good and not destination):
        return Success()
    announced = [line for line in lines if any(line in message for message in messages)]
    # A redirect to another page is a sign by itself, and that page's other lines may well change.
    moved = entry and destination and destination != _place(entry.page)
    echoes = [line for line in lines if any(value in line for value in typed)]
    others = [*echoes, *lines] if entry and is_write(entry) and not moved else []
    ranked = [*(line for line in good if line in announced), *good, *announced, *others]
    patterns = (_text_pattern(line, variables) for line in ranked)
    return Success(
        request=f"{entry.method} {_path_pattern(urlsplit(entry.url).path, typed)}" if entry else "",
        redirect=_path_pattern(destination, typed),
        text=next(filter(None, patterns), ""),
    )


def _is_bad_news(line: str, typed: list[str]) -> bool:
    return any(not any(word[0] in value for value in typed) for word in _BAD_NEWS.finditer(line))


def _lines_after(trace: Trace, step: TraceStep) -> list[str]:
    """The short lines that first appeared between this step and the next action."""
    later = (one.time for one in trace.steps if one.number > step.number and one.command != "wait")
    end = next(later, float("inf"))
    views = [view for view in trace.views if view.tab == step.tab]
    known = {line for view in views if view.time <= step.time for line in view.lines}
    # A look that is due is taken as the next step begins.
    lines = (line for view in views if step.time < view.time <= end + 0.05 for line in view.lines)
    return [
        line
        for line in dict.fromkeys(lines)
        if line not in known and len(line) <= _MESSAGE_CHARACTERS and not _PROGRESS.search(line)
    ]


def _text_pattern(line: str, variables: dict[str, str]) -> str:
    """The line with `*` for what differs from row to row. A line that is only a value is its variable."""
    values = {value.strip(): name for name, value in variables.items() if value.strip()}
    if line in values:
        return f"{{{{{values[line]}}}}}"
    pattern = STAND_IN.sub("*", line)
    for value in sorted(values, key=len, reverse=True):
        pattern = re.sub(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", "*", pattern, flags=re.IGNORECASE)
    pattern = re.sub(r"\*([ *]*\*)?", "*", re.sub(r"[A-Za-z0-9]*\d[A-Za-z0-9]*", "*", pattern))
    return pattern.replace("{{", "{{{{") if re.search(r"[^\W\d]{2}", pattern) else ""


def _path_pattern(place: str, typed: list[str]) -> str:
    """The path with `*` for ids, and for slugs of what was typed."""
    slugs = {_slug(value) for value in typed} - {""}

    def varies(part: str) -> bool:
        slug = _slug(unquote(part))
        return bool(re.search(r"\d", part)) or any(
            slug == one or (len(one) > 4 and one in slug) for one in slugs
        )

    path, mark, names = place.partition("?")
    return "/".join("*" if varies(part) else part for part in path.split("/")) + mark + names


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _place(url: str) -> str:
    """The path and the names in the query, since `?saved=1` and `?error=1` differ only by those."""
    address = urlsplit(url)
    names = "&".join(sorted({name for name, _ in parse_qsl(address.query, keep_blank_values=True)}))
    return (address.path or "/") + f"?{names}" * bool(names)


def _destination(entry: Entry) -> str:
    location = entry.response_headers.get("location")
    return _place(urljoin(entry.url, location)) if location and 300 <= (entry.status or 0) < 400 else ""


def _fault(entry: Entry) -> str:
    """How the response says that the request was refused, if it does."""
    data = parse_json(entry.text) if "json" in entry.mime else None
    body = f" {cut(entry.text, _MESSAGE_CHARACTERS)}" if isinstance(data, dict) else ""
    if (entry.status or 0) >= 400:
        return f"it answered {entry.status}{body}"
    if isinstance(data, dict) and (
        data.get("ok") is False
        or data.get("success") is False
        or data.get("status") in ("error", "fail", "failed")
        or any(data.get(key) for key in ("error", "errors", "errno", "errcode"))
    ):
        return f"it answered{body}"
    return ""


def _fits(pattern: str, text: str) -> bool:
    """Whether the whole text fits the pattern, in any letter case."""
    return fnmatchcase(text.casefold(), re.sub(r"[\[?]", r"[\g<0>]", " ".join(pattern.casefold().split())))


def _fits_path(pattern: str, place: str) -> bool:
    return (
        pattern.count("/") == place.count("/")
        and ("?" in pattern) == ("?" in place)
        and _fits(pattern, place)
    )


class Verdict(Struct):
    # None if the step succeeded.
    error: Error | None = None
    # More waiting would not change it.
    final: bool = True
    # The form is known not to have been sent.
    unsent: bool = False


def judge(sign: Success, seen: Aftermath) -> Verdict:
    method, _, path = sign.request.partition(" ")
    asked = [
        one for one in seen.requests if one.method == method and _fits_path(path, urlsplit(one.url).path)
    ]
    asked = [one for one in asked if is_write(one)] or asked
    complaints = [line for line in seen.complaints if not _PROGRESS.search(line)]
    said = _said(complaints, seen.new_lines)
    if sign.request and not asked:
        if not any(map(is_write, seen.requests)) and (seen.invalid or complaints):
            message = f"the form was not sent{_said(seen.invalid, []) or said}"
            return Verdict(Error(Code.BAD_VALUE, message, "mend those values"), unsent=True)
        return _unknown(f"the page did not send {sign.request}, as it did when recorded{said}")
    if not all(one.ended for one in asked):
        return _unknown(f"{sign.request} was sent, and not answered in time")
    for entry in asked:
        if entry.failure or (entry.status or 0) >= 500:
            return _unknown(f"{sign.request} ended in {entry.failure or entry.status}{said}", final=True)
        if fault := _fault(entry):
            return _refused(f" ({fault}){said}")
    destination = _destination(asked[0]) if asked else ""
    if sign.request and not _fits_path(sign.redirect, destination):
        if complaints and not destination:
            return _refused(said)
        went, recorded = (f"to {place}" if place else "nowhere" for place in (destination, sign.redirect))
        loading = any(one.kind == "document" and not one.ended for one in seen.requests)
        return _unknown(f"the answer led {went}, and in the recording {recorded}{said}", final=not loading)
    if sign.text and any(_fits(sign.text, line) for line in seen.lines):
        return Verdict()
    if any(not one.ended for one in seen.requests if one.kind == "document"):
        return _unknown("the next page did not arrive in time")
    if not sign.request and seen.invalid:
        return Verdict(
            Error(Code.BAD_VALUE, f"the form was not sent{_said(seen.invalid, [])}", "mend those values")
        )
    if complaints:
        return _unknown(f"the page complained{said}", final=True)
    if sign.text:
        return _unknown(f"the page did not show {sign.text!r}, as it did when recorded{said}")
    if method != "GET" and not sign.redirect and seen.new_lines:
        return _unknown(f"the page showed nothing when recorded, but now does{said}", final=True)
    return Verdict()


def _refused(how: str) -> Verdict:
    return Verdict(Error(Code.BAD_VALUE, f"the site refused it{how}", "mend those values"))


def _unknown(why: str, *, final: bool = False) -> Verdict:
    return Verdict(Error(Code.INCOMPLETE, f"no sign of success: {why}", _CHECK_FIRST), final)


def _said(complaints: Iterable[str], new_lines: list[str]) -> str:
    """The page's own words: its complaints, then the new text that those do not repeat."""
    told = list(complaints)
    news = sorted(new_lines, key=lambda line: not _BAD_NEWS.search(line))
    told += [line for line in news if not any(line in one for one in told)][:3]
    return ": " * bool(told) + " | ".join(cut(line, _MESSAGE_CHARACTERS) for line in told[:_MESSAGES])
