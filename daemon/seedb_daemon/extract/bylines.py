"""Finding who wrote a post and when."""

import re
from collections import Counter
from functools import cache, lru_cache

from seedb_daemon.extract.tree import (
    HEADINGS,
    SENTENCE,
    Element,
    TextSizes,
    ancestry,
    name_words,
    text_of,
    word_set,
)

_AUTHOR_NAME = re.compile(r"(?:author|user|(?:user|member|nick)name)\b|\b(?:nick|poster|creator|auth)\b")
_PROFILE = re.compile(r"(?:^|/)(?:u|users?|members?|people|profiles?|author)[/?.]|[-?&]uid[-=]|/@\w+/?$")
_NOT_A_NAME = word_set("menu time title rank badge stats avatar")
_ROLE = re.compile(
    r"author|op|edited|asked|answered|注册|登录|admin|moderator|member|follow|profile|log ?in"
    r"|sign ?\w+|作者|楼主"
    r"|关注|[\d\W]+",
    re.I,
)
_LABEL = re.compile(
    r"[:：#]|^(?:posted|reply|quote|share|report|likes?|on|at)\b|发[表布]|回复|只看|举报|引用|点赞|来自|楼$|沙发|板凳|地板",
    re.I,
)
_MEMBER_SINCE = re.compile(r"(?:join|regist|since|注册)\D{0,12}(?:\d{4})?$", re.I)
_REACTION_WORDS = word_set("react reactions likes liked thanks")
_DATE_WORDS = word_set("date time timestamp age ago datetime")
_DATE = re.compile(
    # Looking at the first character alone is several times as quick.
    r"(?=[\d半今昨前JFMASONDaTtYy])(?:"
    r"\d{4}[-/年.]\d{1,2}[-/月.]\d{1,2}日?(?:,? \d{1,2}:\d\d)?|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}"
    r"|(?:\d{1,2} )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov"
    r"|Dec)[a-z]*\.? (?:\d{1,2}\w{0,2},? )?'?\d{2,4}\b"
    r"|(?:\d+ [a-z]+s?, )?(?:\d+ ?|\ban? )\w+\.? ago"
    r"|(?:(?:\d+|半)\s*(?:年|个?月|周|天|个?小时|分钟?|秒)\s?){1,2}前"
    r"|(?:\b\d\d?-\d\d?|\d\d?月\d\d?日|[今昨前]天|\b(?:[Tt]o|[Yy]ester)day(?: at|,)?)\s?\d\d?:\d\d)"
)
# Every date has one of these, which are far quicker to look for.
_DATE_CLUE = re.compile(r"[\d前]| ago")
_LONGEST_BYLINE = 160


def find_authors(body: Element, sizes: TextSizes, *, by_layout: bool) -> set[Element]:
    """Elements that may be an author's name, by their class or link or else by standing beside a date."""
    found = _names_by_layout(sizes) if by_layout else {one for one in sizes if is_author(one, sizes)}

    # Those who liked or were quoted in a post did not write it.
    @cache
    def is_mention(one: Element | None) -> bool:
        if one is None or one is body:
            return False
        is_reaction = sizes[one].text < 300 and bool(name_words(one) & _REACTION_WORDS)
        return one.tag == "blockquote" or is_reaction or is_mention(one.getparent())

    return {one for one in found if not is_mention(one)}


def is_date_line(element: Element, sizes: TextSizes) -> bool:
    """True for a short element with a date in its own text."""
    if not 0 < sizes[element].text < _LONGEST_BYLINE:
        return False
    own = f"{element.text or ''}\0" + "\0".join([child.tail or "" for child in element])
    return element.tag == "time" or bool(_DATE_CLUE.search(own) and _DATE.search(own))


def _names_by_layout(sizes: TextSizes) -> set[Element]:
    """Short names that link to where an avatar does, or that open a line with a date."""
    dates = [element for element in sizes if is_date_line(element, sizes)]
    if len(dates) < 2:
        return set()

    def is_name(element: Element) -> bool:
        if not 1 < sizes[element].text < 40:
            return False
        name = author_name(element)
        return 0 < len(name.split()) < 4 and not (
            _DATE.search(name) or _ROLE.fullmatch(name) or _LABEL.search(name)
        )

    links = [element for element in sizes if element.tag == "a"]
    avatars = {link.get("href") for link in links if sizes[link].text < 4 and len(link)} - {None, "#"}
    names = {link for link in links if link.get("href") in avatars and is_name(link)}
    bylines = set()
    for date in dates:
        for outer in ancestry(date)[:6]:
            if outer not in sizes or sizes[outer].text > _LONGEST_BYLINE or outer.tag in HEADINGS:
                break
            parts = [part for part in outer.iter() if (part.tag == "a" or not len(part)) and is_name(part)]
            if parts:
                bylines.add(max(parts, key=lambda part: (part in names, part.tag == "a")))
                break
    # A word that is beside nearly every date is a label.
    uses = Counter(map(author_name, bylines))
    return names | {one for one in bylines if uses[author_name(one)] <= max(2, 0.7 * len(bylines))}


def is_author(element: Element, sizes: TextSizes) -> bool:
    if not 1 < sizes[element].text < 60:
        return False
    words = name_words(element)
    if (
        not (_say_author(words) or (element.tag == "a" and _PROFILE.search(element.get("href", ""))))
        or words & _NOT_A_NAME
    ):
        return False
    name, parent = author_name(element), element.getparent()
    mention = (
        parent is not None and parent.tag == "p" and (name.startswith("@") or sizes[parent].run > SENTENCE)
    )
    return bool(name) and not (mention or _DATE.search(name) or _ROLE.fullmatch(name))


@lru_cache(maxsize=8192)
def _say_author(words: frozenset[str]) -> bool:
    return bool(_AUTHOR_NAME.search(" ".join(words)))


def author_name(person: Element) -> str:
    texts = (" ".join(str(text).split()) for text in person.itertext())
    return next((text for text in texts if len(text) > 1 and text.lower() not in ("by", "posted by")), "")


class People:
    """The possible authors in a page. Each candidate for a thread asks about the same parts again."""

    def __init__(self, names: set[Element]) -> None:
        self.names = names
        self.bylines = {outer for name in names for outer in ancestry(name)}
        self._confidence, self._best_in = cache(self._confidence_of), cache(self._best_of)

    def best(self, parts: list[Element]) -> Element | None:
        """The likeliest author in these parts: a profile link, say, rather than the rank under it."""
        found = (self._best_in(part) for part in parts if part in self.bylines)
        return max(found, key=self._confidence, default=None)

    def _best_of(self, part: Element) -> Element:
        return max(filter(self.names.__contains__, part.iter()), key=self._confidence)

    def _confidence_of(self, person: Element) -> tuple[bool, ...]:
        near = ancestry(person)[:4]
        edits = any(author_name(outer).lower().startswith("edited") for outer in near[:3])
        owns = any(name_words(outer) & {"author", "owner"} for outer in near)
        named = person.tag == "a" or bool(name_words(person) & {"name", "username"})
        return not edits, owns, named, self.names.isdisjoint(person.iterdescendants())


def date_in(part: Element, sizes: TextSizes) -> str:
    for element in (one for one in part.iter() if one.tag == "time" or one.get("datetime")):
        if date := author_name(element) or element.get("datetime", "")[:10]:
            return date
    text = " ".join(" ".join(map(str, part.itertext())).split())
    for found in _DATE.finditer(text) if _DATE_CLUE.search(text) else ():
        if not _MEMBER_SINCE.search(text[max(0, found.start() - 20) : found.start()]):
            return found[0]
    stamps = (
        text_of(element)
        for element in part.iter()
        if name_words(element) & _DATE_WORDS and 0 < sizes[element].text < 40
    )
    return next(
        (stamp for stamp in stamps if re.search(r"\w", stamp) and not _MEMBER_SINCE.search(stamp)), ""
    )
