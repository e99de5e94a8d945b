"""Finding the posts of a thread."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile

from seedb_daemon.extract.bylines import People, date_in, find_authors
from seedb_daemon.extract.tree import (
    HEADINGS,
    INLINE,
    SENTENCE,
    Element,
    TextSizes,
    ancestry,
    name_words,
    outermost,
    template_key,
    text_of,
    title_ancestry,
    word_set,
)

_NEVER_BODY = ("a", "li", "pre", "code", "ul", "ol", "table", "tr", *HEADINGS)
_SIDEBAR_WORDS = word_set("sidebar related recommended similar signature sign sig modal")
# Also at the end of a compound, as in `postbody`.
_BODY_NAME = re.compile(r"(?:body|content|text|message)\b|\b(?:prose|markdown|post|comment|reply)\b")


@dataclass
class Post:
    body: Element
    # The body with its byline and buttons.
    container: Element
    author: Element | None = None
    date: str = ""


def find_posts(
    body: Element, sizes: TextSizes, date_of: Callable[[Element], str], *, by_layout: bool
) -> list[Post]:
    """The posts in page order: blocks from one template, each with an author and a date nearby."""
    people = People(find_authors(body, sizes, by_layout=by_layout))
    if len(people.names) < 2:
        return []
    in_sidebar = _sidebar_parts(body, sizes)
    groups: dict[tuple[str, str], list[Element]] = defaultdict(list)
    for element, size in sizes.items():
        if not size.unlinked or element.tag in _NEVER_BODY or element in in_sidebar:
            continue
        if element.get("class") or element.get("itemprop"):
            groups[template_key(element)].append(element)
        elif by_layout and element is not body and element.tag not in INLINE:
            groups[element.tag, str([template_key(outer) for outer in ancestry(element)[1:4]])].append(
                element
            )

    def text_score(group: list[Element]) -> float:
        return sum(sizes[element].unlinked ** 0.7 for element in group if element not in people.names)

    def thread_score(posts: list[Post]) -> float:
        texts = {text_of(post.body): post.body for post in posts}
        dated = sum(bool(post.date) for post in posts) / len(posts)
        named = 1.2 if _BODY_NAME.search(" ".join(name_words(posts[0].body))) else 1.0
        # Each wrapper adds a little text, and the innermost that has nearly all of it is the body.
        depth = len(ancestry(posts[0].body))
        return text_score(list(texts.values())) * (0.3 + dated) * named * 1.04**depth

    likely = sorted((group for group in groups.values() if len(group) > 1), key=text_score, reverse=True)[:25]
    threads = [posts for group in likely if _is_signed(posts := _posts_around(group, sizes, people, date_of))]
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


def find_odd_posts(body: Element, sizes: TextSizes) -> list[Post]:
    """The one to three posts of a thread that is too short to repeat a template: each follows a byline."""
    titled = title_ancestry(body)
    if not titled:
        return []
    elements = list(sizes)
    order = {element: number for number, element in enumerate(elements)}
    title = max(titled & sizes.keys(), key=order.__getitem__)
    people = find_authors(body, sizes, by_layout=False)
    skipped = {
        part
        for one in outermost(body, lambda one: one not in titled and _is_sidebar(one))
        for part in one.iter()
    }
    below = [element for element in elements[order[title] + 1 :] if element not in skipped]
    bylines = {outer for person in people for outer in ancestry(person)}
    # An ancestor of an author holds a byline, so it is more than a post's text.
    texts = [
        one
        for one in below
        if sizes[one].link_density < 0.5
        and sizes[one].unlinked
        and one not in bylines
        and one.tag not in (*_NEVER_BODY, *INLINE)
        and _BODY_NAME.search(" ".join(name_words(one)))
    ]
    members = set(texts)
    texts = [one for one in texts if members.isdisjoint(one.iterancestors())]
    found = _posts_around(texts, sizes, People(people - skipped), lambda part: date_in(part, sizes))
    posts = [post for post in found if post.author is not None and post.date]
    if len(posts) > 3 or sum(sizes[post.body].unlinked for post in posts) < 20:
        return []
    prose = sum(sizes[post.body].prose for post in posts)
    all_prose = _prose_in(below, sizes)
    return posts if all_prose - prose <= max(min(400, 3 * prose), 0.3 * prose) else []


def prose_beside(posts: list[Post], body: Element, sizes: TextSizes) -> int:
    """How much prose comes after the first post and is in no post or sidebar."""
    known = _sidebar_parts(body, sizes).union(*(post.container.iter() for post in posts))
    after = dropwhile(lambda element: element is not posts[0].container, sizes)
    return _prose_in((element for element in after if element not in known), sizes)


def _prose_in(elements: Iterable[Element], sizes: TextSizes) -> int:
    return sum(sizes[one].run for one in elements if sizes[one].run >= SENTENCE and one.tag not in INLINE)


def _sidebar_parts(body: Element, sizes: TextSizes) -> set[Element]:
    sidebars = outermost(body, lambda one: not sizes[one].text or _is_sidebar(one))
    return {part for one in sidebars if sizes[one].text < 0.4 * sizes[body].text for part in one.iter()}


def _is_sidebar(element: Element) -> bool:
    return element.tag in ("nav", "aside", "footer") or bool(name_words(element) & _SIDEBAR_WORDS)


def _posts_around(
    group: list[Element],
    sizes: TextSizes,
    people: People,
    date_of: Callable[[Element], str],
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
                post.author = people.best(around)
            post.date = post.date or next(
                filter(None, (date_of(part) for part in around if sizes[part].text < 600)), ""
            )
            if shared:
                break
            post.container = outer
        posts.append(post)
    return posts


def _is_signed(posts: list[Post]) -> bool:
    """True if enough of the posts have an author and a date."""
    authored_posts = sum(post.author is not None for post in posts)
    dated_posts = sum(bool(post.date) for post in posts)
    return authored_posts > 1 and authored_posts + dated_posts / 2 > 0.6 * len(posts)
