"""Writing a thread's posts, each under a heading with its author and date."""

import re

from lxml import etree

from seedb_daemon.extract.article import locate_article
from seedb_daemon.extract.boilerplate import remove_boilerplate, remove_controls, remove_menus
from seedb_daemon.extract.bylines import author_name, date_in, is_author
from seedb_daemon.extract.replies import find_parents
from seedb_daemon.extract.thread import Post
from seedb_daemon.extract.tree import (
    HEADINGS,
    INLINE,
    Element,
    ancestry,
    drop,
    empty,
    measure,
    name_words,
    outermost,
    prune,
    text_of,
    word_set,
    wrap,
)

_LOG_IN = re.compile(
    r"(?:log|sign) ?(?:in|up)(?: \w+){0,2}|register|become a member|登录|(?:立即)?注册", re.I
)
_EDITED = re.compile(r"\s*(?:本帖最后由|last edited (?:by|on|:))", re.I)
_POST_CHROME_WORDS = word_set(
    "signature sig sign reactions likes actions controls footer menu share edited lastedit"
)


def write_posts(body: Element, posts: list[Post], title: str) -> Element:
    """The opening text, then each post under a heading with its author and date. Modifies `body`."""
    thread = etree.Element("div")
    authors = ["" if post.author is None else author_name(post.author) for post in posts]
    parents = find_parents([post.body for post in posts])
    levels: list[int] = []
    for parent in parents:
        levels.append(2 if parent is None else min(6, levels[parent] + 1))
    for outer in ancestry(posts[0].container)[:-1]:
        for later in list(outer.itersiblings()):
            drop(later)
    drop(posts[0].container)
    _remove_repeats(posts)
    for post, author, parent, level in zip(posts, authors, parents, levels, strict=True):
        answers = "" if parent is None else authors[parent] and f"reply to {authors[parent]}"
        byline = " · ".join(filter(None, (author, post.date, answers)))
        etree.SubElement(thread, f"h{level}").text = byline or "(unsigned)"
        _clean_post(post.body, max(levels))
        post.body.tag, post.body.tail = "div", None
        thread.append(post.body)
    thread[:0] = _opening_post(body, title, authors[0])
    return thread


def _remove_repeats(posts: list[Post]) -> None:
    """Remove signatures and each post's second date line, and shorten quotes of earlier posts."""
    endings: set[tuple[str, str]] = set()
    earlier = ""
    for post in posts:
        sizes = measure(post.body)
        author = "" if post.author is None else author_name(post.author)
        for quote in list(outermost(post.body, lambda one: one.tag == "blockquote")):
            text = text_of(quote)
            if (
                sizes[quote].text > 400
                and len(text) > 200
                and text[120:200] in earlier
                and text[-130:-50] in earlier
            ):
                empty(quote)
                quote.text = (
                    text[:160].rpartition(" ")[0] + " …" if " " in text[100:160] else text[:100] + "…"
                )
        blocks = [
            one for one in sizes if one.tag not in INLINE and 0 < sizes[one].text < sizes[post.body].text
        ]
        for note in [
            one
            for one in sizes
            if one is not post.body and sizes[one].text < 100 and _EDITED.match(one.text or "")
        ]:
            drop(note)
        whole = text_of(post.body)
        for block in blocks:
            text = text_of(block) if block.get("class") and block.tag == "div" else ""
            if text and whole.endswith(text) and block.find(".//pre") is None:
                if (author, text) in endings:
                    drop(block)
                    break
                endings.add((author, text))
            elif (
                text
                and post.date
                and post.date in text
                and whole.startswith(text)
                and len(text) < len(post.date) + 25
            ):
                drop(block)
        earlier = earlier[-100_000:] + whole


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


def _remove_notices(root: Element) -> None:
    """Remove the lines that ask a guest to log in, and a copyright line."""
    sizes = measure(root)

    def is_notice(block: Element) -> bool:
        if block.tag in INLINE or not sizes[block].run or sizes[block].text > 400:
            return False
        asks = any(_LOG_IN.fullmatch(text_of(link)) for link in block.iter("a"))
        return asks or "all rights reserved" in text_of(block).lower()

    prune(root, is_notice)


def _opening_post(before: Element, title: str, first_author: str) -> list[Element]:
    """The content between the title and the first reply. A question often has a template of its own."""
    remove_boilerplate(before, measure(before))
    remove_controls(before)
    remove_menus(before)
    _remove_notices(before)
    named = (
        one
        for one in before.iter("h1", "h2", "h3", "a")
        if len(text := text_of(one)) > len(title) / 2 and text in title
    )
    titles = list(named) or [one for one in before.iter("h1") if text_of(one)]
    for outer in ancestry(titles[-1])[:-1] if titles else ():
        for earlier in list(outer.itersiblings(preceding=True)):
            drop(earlier)
    if titles and titles[-1].tag != "a":
        drop(titles[-1])
    sizes = measure(before)
    authors = {author_name(element) for element in sizes if is_author(element, sizes)}
    is_post = authors and first_author not in authors and date_in(before, sizes)
    if titles and is_post and sizes[before].unlinked - sizes[before].prose < 300:
        before.tag = "div"
        return [before]
    return [wrap(locate_article(before, ""))] if sizes[before].prose > (0 if titles else 200) else []
