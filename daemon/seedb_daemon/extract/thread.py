"""Threads: finding the posts, and who wrote each and when."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice, takewhile

from lxml import etree

from seedb_daemon.extract.article import locate_article
from seedb_daemon.extract.boilerplate import remove_boilerplate, remove_controls, remove_menus
from seedb_daemon.extract.replies import find_parents
from seedb_daemon.extract.tree import (
    HEADINGS,
    SENTENCE,
    Element,
    TextSizes,
    ancestry,
    drop,
    measure,
    name_words,
    outermost,
    prune,
    template_key,
    text_of,
    word_set,
    wrap,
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
_MEMBER_SINCE = re.compile(r"(?:join|regist|since|注册)\D{0,12}(?:\d{4})?$", re.I)
_NEVER_BODY = ("a", "li", "pre", "code", "ul", "ol", "table", "tr", *HEADINGS)
_SIDEBAR_WORDS = word_set("sidebar related recommended similar signature modal")
_REACTION_WORDS = word_set("react reactions likes liked thanks")
_DATE_WORDS = word_set("date time timestamp age ago datetime")
_DATE = re.compile(
    r"\d{4}[-/年.]\d{1,2}[-/月.]\d{1,2}日?(?:,? \d{1,2}:\d\d)?|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}"
    r"|(?:\d{1,2} )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov"
    r"|Dec)[a-z]*\.? (?:\d{1,2}\w{0,2},? )?'?\d{2,4}\b"
    r"|\d+ ?\w+ ago|\d+\s*(?:年|个月|天|小时|分钟)前"
)
# Also at the end of a compound, as in `postbody`.
_BODY_NAME = re.compile(r"(?:body|content|text|message)\b|\b(?:prose|markdown|post|comment|reply)\b")
_POST_CHROME_WORDS = word_set(
    "signature sig sign reactions likes actions controls footer menu share edited lastedit"
)


@dataclass
class Post:
    body: Element
    # The body with its byline and buttons.
    container: Element
    author: Element | None = None
    date: str = ""


def find_posts(body: Element, sizes: TextSizes) -> list[Post]:
    """The posts in page order: blocks from one template, each with an author and a date nearby."""
    # Those who liked or were quoted in a post did not write it.
    mentions = outermost(
        body,
        lambda one: (
            one.tag == "blockquote" or (bool(name_words(one) & _REACTION_WORDS) and sizes[one].text < 300)
        ),
    )
    mentioned = {part for element in mentions for part in element.iter()}
    people = {element for element in sizes if element not in mentioned and _is_author(element, sizes)}
    if len(people) < 2:
        return []
    author_ancestors = {outer for person in people for outer in ancestry(person)}
    in_sidebar = {
        part
        for element in outermost(body, _is_sidebar)
        if sizes[element].text < 0.4 * sizes[body].text
        for part in element.iter()
    }
    groups: dict[tuple[str, str], list[Element]] = defaultdict(list)
    for element, size in sizes.items():
        if (
            size.unlinked
            and element.tag not in _NEVER_BODY
            and element not in in_sidebar
            and (element.get("class") or element.get("itemprop"))
        ):
            groups[template_key(element)].append(element)

    def text_score(group: list[Element]) -> float:
        return sum(sizes[element].unlinked ** 0.7 for element in group if element not in people)

    def thread_score(posts: list[Post]) -> float:
        texts = {text_of(post.body): post.body for post in posts}
        dated = sum(bool(post.date) for post in posts) / len(posts)
        named = 1.2 if _BODY_NAME.search(" ".join(name_words(posts[0].body))) else 1.0
        # Each wrapper adds a little text, and the innermost that has nearly all of it is the body.
        depth = len(ancestry(posts[0].body))
        return text_score(list(texts.values())) * (0.3 + dated) * named * 1.04**depth

    likely = sorted((group for group in groups.values() if len(group) > 1), key=text_score, reverse=True)[:25]
    threads = [
        posts for group in likely if (posts := _posts_around(group, body, sizes, people, author_ancestors))
    ]
    if not threads:
        return []
    posts, *others = sorted(threads, key=thread_score, reverse=True)
    # Comments under answers use a second template.
    for comments in others:
        taken = {part for post in posts for part in (*post.body.iter(), *ancestry(post.body), post.author)}
        if name_words(comments[0].body) & {"comment", "reply"} and all(
            post.date and post.body not in taken and post.author not in taken for post in comments
        ):
            posts += comments
            break
    order = {element: number for number, element in enumerate(sizes)}
    return sorted(posts, key=lambda post: order[post.body])


def _is_sidebar(element: Element) -> bool:
    return element.tag in ("nav", "aside", "footer") or bool(name_words(element) & _SIDEBAR_WORDS)


def _is_author(element: Element, sizes: TextSizes) -> bool:
    if not 1 < sizes[element].text < 60:
        return False
    words = name_words(element)
    if (
        not (
            _AUTHOR_NAME.search(" ".join(words))
            or (element.tag == "a" and _PROFILE.search(element.get("href", "")))
        )
        or words & _NOT_A_NAME
    ):
        return False
    name, parent = _name(element), element.getparent()
    mention = (
        parent is not None and parent.tag == "p" and (name.startswith("@") or sizes[parent].run > SENTENCE)
    )
    return bool(name) and not (mention or _DATE.search(name) or _ROLE.fullmatch(name))


def _name(person: Element) -> str:
    texts = (" ".join(str(text).split()) for text in person.itertext())
    return next((text for text in texts if len(text) > 1 and text.lower() not in ("by", "posted by")), "")


def _posts_around(
    group: list[Element],
    body: Element,
    sizes: TextSizes,
    people: set[Element],
    author_ancestors: set[Element],
) -> list[Post]:
    members = set(group)
    group = [element for element in group if members.isdisjoint(element.iterancestors())]
    holds = Counter(outer for element in group for outer in ancestry(element))
    posts = []
    for text in group:
        post = Post(text, text)
        # Climb until the author and the date are found, but stop before an ancestor of another post.
        for outer in text.iterancestors():
            if outer not in sizes or (post.author is not None and post.date):
                break
            if shared := holds[outer] > 1:
                around = list(
                    takewhile(
                        lambda part: part not in holds, islice(post.container.itersiblings(preceding=True), 3)
                    )
                )
            else:
                around = [part for part in outer if part is not post.container]
            if post.author is None:
                post.author = _best_author([part for part in around if part in author_ancestors], people)
            post.date = post.date or next(
                filter(None, (_date(part, sizes) for part in around if sizes[part].text < 600)), ""
            )
            if shared:
                break
            post.container = outer
        posts.append(post)
    authored_posts = sum(post.author is not None for post in posts)
    dated_posts = sum(bool(post.date) for post in posts)
    return posts if authored_posts > 1 and authored_posts + dated_posts / 2 > 0.6 * len(posts) else []


def _best_author(parts: list[Element], people: set[Element]) -> Element | None:
    """The likeliest author in these parts: a profile link, say, rather than the rank under it."""

    def confidence(person: Element) -> tuple[bool, ...]:
        near = ancestry(person)[:4]
        edits = any(_name(outer).lower().startswith("edited") for outer in near[:3])
        owns = any(name_words(outer) & {"author", "owner"} for outer in near)
        named = person.tag == "a" or bool(name_words(person) & {"name", "username"})
        return not edits, owns, named, people.isdisjoint(person.iterdescendants())

    return max(
        (element for part in parts for element in part.iter() if element in people),
        key=confidence,
        default=None,
    )


def _date(part: Element, sizes: TextSizes) -> str:
    for element in (one for one in part.iter() if one.tag == "time" or one.get("datetime")):
        if date := _name(element) or element.get("datetime", "")[:10]:
            return date
    text = " ".join(" ".join(map(str, part.itertext())).split())
    for found in _DATE.finditer(text):
        if not _MEMBER_SINCE.search(text[max(0, found.start() - 20) : found.start()]):
            return found[0]
    stamps = (
        text_of(element)
        for element in part.iter()
        if name_words(element) & _DATE_WORDS and 0 < sizes[element].text < 40
    )
    return next((stamp for stamp in stamps if not _MEMBER_SINCE.search(stamp)), "")


def write_posts(body: Element, posts: list[Post], title: str) -> Element:
    """The opening text, then each post under a heading with its author and date. Modifies `body`."""
    thread = etree.Element("div")
    authors = ["" if post.author is None else _name(post.author) for post in posts]
    parents = find_parents([post.body for post in posts])
    levels: list[int] = []
    for parent in parents:
        levels.append(2 if parent is None else min(6, levels[parent] + 1))
    for outer in ancestry(posts[0].container)[:-1]:
        for later in list(outer.itersiblings()):
            drop(later)
    drop(posts[0].container)
    for post, author, parent, level in zip(posts, authors, parents, levels, strict=True):
        answers = "" if parent is None else authors[parent] and f"reply to {authors[parent]}"
        byline = " · ".join(filter(None, (author, post.date, answers)))
        etree.SubElement(thread, f"h{level}").text = byline or "(unsigned)"
        _clean_post(post.body, max(levels))
        post.body.tag, post.body.tail = "div", None
        thread.append(post.body)
    thread[:0] = _opening_post(body, title, authors[0])
    return thread


def _clean_post(text: Element, deepest_level: int) -> None:
    sizes = measure(text)
    prune(
        text,
        lambda element: (
            bool(name_words(element) & _POST_CHROME_WORDS) and sizes[element].text < sizes[text].text
        ),
    )
    remove_controls(text)
    for heading in text.iter(*HEADINGS):
        # Demote headings inside a post, so that they do not look like the start of a post or a reply.
        heading.tag = f"h{min(6, int(heading.tag[1]) + 2)}" if deepest_level == 2 else "p"


def _opening_post(before: Element, title: str, first_author: str) -> list[Element]:
    """The content between the title and the first reply. A question often has a template of its own."""
    remove_boilerplate(before, measure(before))
    remove_controls(before)
    remove_menus(before)
    named = (
        one
        for one in before.iter("h1", "h2", "a")
        if len(text := text_of(one)) > len(title) / 2 and text in title
    )
    titles = list(named) or [one for one in before.iter("h1") if text_of(one)]
    for outer in ancestry(titles[-1])[:-1] if titles else ():
        for earlier in list(outer.itersiblings(preceding=True)):
            drop(earlier)
    if titles and titles[-1].tag != "a":
        drop(titles[-1])
    sizes = measure(before)
    authors = {_name(element) for element in sizes if _is_author(element, sizes)}
    is_post = authors and first_author not in authors and _date(before, sizes)
    if titles and is_post and sizes[before].unlinked - sizes[before].prose < 300:
        before.tag = "div"
        return [before]
    return [wrap(locate_article(before, ""))] if sizes[before].prose > (0 if titles else 200) else []
