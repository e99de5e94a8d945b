"""Walls: a login form, a bot challenge, an error or an empty page shown instead of the content."""

import re
import shlex
from urllib.parse import urlsplit

from seedb.common.errors import Code, Error
from seedb.web.statuses import check_status, login_hint
from seedb_daemon.extract.tree import SENTENCE, Element, TextSize, TextSizes, measure, text_length, text_of

# A page with more prose than this has something to read, whatever else is on it.
_WALL_PROSE = 600
_WALL_TEXT = 1000
_PASSWORD = ".//input[@type='password']"
_LOG_OUT = re.compile(r"\b(?:log|sign) ?out\b|退出", re.I)
_STILL_LOADING = re.compile(r"(?:loading|please wait|正在加载|加载中)\W*", re.I)

_CHALLENGE = re.compile(
    r"just a moment|checking (?:your browser|if the site)|(?:verify|confirm"
    r"|prove)(?:ing)? (?:that )?you(?: are|'re|’re) (?:a |not a )?(?:human|robot|bot)"
    r"|are you a (?:human|robot)|not a robot|unusual traffic|attention required|you have been blocked"
    r"|pardon our interruption"
    r"|press (?:&|and) hold|(?:complete|solve) the (?:security check|captcha|challenge|puzzle)"
    r"|enter the characters you see"
    r"|enable javascript and cookies|安全验证|人机验证|访问异常|环境异常|拖动.{0,6}滑块|完成验证"
    r"|协助验证|访问过于频繁",
    re.I,
)
_CHALLENGE_WIDGET = re.compile(
    r"<(?:div|iframe|form)\b[^<>]{0,300}(?:captcha|cf-turnstile|challenge-form|cf-chl)", re.I
)
_LOG_IN = re.compile(
    r"\b(?:log|sign)[ -]?(?:in|on)\b|anmelden|connexion|iniciar sesi|登[录錄入陆]|ログイン|로그인", re.I
)
_MUST_LOG_IN = re.compile(
    r"(?:log|sign) ?in (?:is required|required|to (?:continue|view|see|read|access))|(?:must|need to"
    r"|have to) (?:be )?(?:log|sign)(?:ged|ed)? ?in"
    r"|please (?:log|sign) ?in|请先?登录|登录后(?:才能|可|即可)?(?:查看|继续|访问)",
    re.I,
)
_LOGIN_ADDRESS = re.compile(r"/(?:log[-_]?in|sign[-_]?in|sso|auth\w{0,4})\b", re.I)
_MISSING = re.compile(
    r"^\W*(?:(?:oops|sorry|error|http)\W+)*(?:404\W*(?:$|error|not|page|file|[-|–])|(?:(?:this "
    r"|the )?(?:page|file) )?(?:not found|(?:does not|doesn.t) exist|(?:can.?t|cannot"
    r"|could not) be found)\W*(?:$|[-|–·]))"
    r"|^.{0,8}(?:页面不存在|页面未找到|找不到页面|页面没有找到)",
    re.I,
)


def check_for_wall(body: Element, html: str, title: str, url: str, status: int, *, lenient: bool) -> None:
    """Raise the matching error if the page is a wall. With `lenient`, any page with text passes."""
    if lenient and text_of(body):
        return
    if status in (404, 410):
        check_status(status, url)
    # Most pages show by their paragraphs alone that they are no wall, which saves measuring them.
    lengths = (text_length(paragraph.text) for paragraph in body.iter("p"))
    if status < 400 and sum(length for length in lengths if length >= SENTENCE) >= _WALL_PROSE:
        return
    sizes, text = measure(body), text_of(body)
    headings = [text_of(heading) for heading in body.findall(".//h1")[:3] or body.findall(".//h2")[:1]]
    labels = [label for label in (title, *headings) if len(label) < 80]
    anyway = f"; to see it as it is: seedb read --all {shlex.quote(url)}" if text else ""
    is_story = any(sizes[article].prose > 150 for article in body.iter("article"))
    if (sizes[body].prose < _WALL_PROSE and not is_story) or status >= 400:
        if _is_challenge(body, sizes[body], labels, html):
            raise Error(
                Code.BLOCKED, f"{url} shows a challenge in place of the page", login_hint(url) + anyway
            )
        if _is_login(body, sizes, labels, url):
            raise Error(Code.NEED_LOGIN, f"{url} asks for a login", login_hint(url) + anyway)
        if sizes[body].unlinked < _WALL_TEXT and (said := next(filter(_MISSING.search, labels), "")):
            raise Error(Code.NOT_FOUND, f"{url} says {said!r}", "check the address" + anyway)
    check_status(status, url, text)
    if not _STILL_LOADING.sub("", text[:200]):
        hint = f"see what is there: seedb open {shlex.quote(url)}, then seedb shot"
        raise Error(Code.EMPTY, f"{url} shows " + (f"only {text[:80]!r}" if text else "no text"), hint)


def _is_challenge(body: Element, size: TextSize, labels: list[str], html: str) -> bool:
    """True if the title names a challenge, or the page has little else. A login's CAPTCHA does not count."""
    if size.unlinked > _WALL_TEXT or body.find(_PASSWORD) is not None:
        return False
    titled = any((found := _CHALLENGE.search(label)) and len(label) < len(found[0]) + 16 for label in labels)
    terse = size.unlinked < 600 and (size.prose < 150 or body.find(".//h1") is None)
    only_widget = size.text < 100 and body.find(".//input") is None and _CHALLENGE_WIDGET.search(html)
    return bool(titled or (terse and _CHALLENGE.search(text_of(body))) or only_widget)


def _is_login(body: Element, sizes: TextSizes, labels: list[str], url: str) -> bool:
    """True for a login page with its form, or a page with only a login form or a request to log in."""
    size, text = sizes[body], text_of(body)
    password = body.find(_PASSWORD)
    if _LOG_OUT.search(text):
        return False
    if any(map(_LOG_IN.search, labels)) or _LOGIN_ADDRESS.search(urlsplit(url).path):
        asks_name = any(field.get("type", "text") in ("text", "email", "tel") for field in body.iter("input"))
        if password is not None or (size.prose < 200 and size.unlinked < _WALL_TEXT and asks_name):
            return True
    if password is not None and _LOG_IN.search(text):
        form = next(password.iterancestors("form"), None)
        if size.text < 100 or (form is not None and size.text - sizes[form].text < 60):
            return True
    return size.unlinked < 300 and size.prose < 150 and bool(_MUST_LOG_IN.search(text))
