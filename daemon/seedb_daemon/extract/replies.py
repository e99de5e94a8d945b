"""Which post of a thread answers which, from how the page nests or indents them."""

import re
from collections import Counter

from seedb_daemon.extract.tree import Element, ancestry, name_words, template_key, text_of, word_set

_REPLY_LIST_WORDS = word_set("children child replies nested sub")
_DEPTH_ATTRIBUTES = ("aria-level", "data-depth", "data-level", "data-indent", "depth", "indent")
_DEPTH_CLASS = re.compile(r"\b(?:depth|indent)[-_]?(\d{1,3})\b")
_MARGIN = re.compile(r"(?:margin|padding)-(?:left|inline-start)\s*:\s*(\d{1,5}(?:\.\d+)?)")


def find_parents(bodies: list[Element]) -> list[int | None]:
    """For each post's body, in page order, the index of the post that it answers."""
    chains = [ancestry(body) for body in bodies]
    nested = _by_nesting(chains)
    if any(parent is not None for parent in nested):
        return nested
    shared = Counter(element for chain in chains for element in chain)
    own = [[element for element in chain if shared[element] == 1] for chain in chains]
    for indents in (list(map(_declared_indent, own)), list(map(_drawn_indent, chains))):
        if parents := _by_indent(indents):
            return parents
    return nested


def _by_nesting(chains: list[list[Element]]) -> list[int | None]:
    parents: list[int | None] = []
    open_posts: list[int] = []
    for number, chain in enumerate(chains):
        while open_posts and not _is_nested(chain, chains[open_posts[-1]]):
            open_posts.pop()
        parents.append(open_posts[-1] if open_posts else None)
        open_posts.append(number)
    return parents


def _is_nested(reply: list[Element], post: list[Element]) -> bool:
    """True if the reply lies in the post's own item, or in a list of replies right after it."""
    around_post = set(post)
    inner = [element for element in reply if element not in around_post]
    common = reply[len(inner)]
    height = post.index(common)
    if not inner or not height:
        return False
    if template_key(reply[0]) != template_key(post[0]):
        # Comments under an answer have a template of their own.
        return bool(name_words(reply[0]) & {"comment", "reply"}) and _is_only_one(post[0], common)
    if len(inner) <= height:
        return False
    twin = inner[height]
    is_recursive = twin.tag == common.tag and (
        (bool(common.get("class")) and template_key(twin) == template_key(common))
        or twin.tag in ("li", "article")
        or "-" in twin.tag
    )
    is_reply_list = inner[-1].tag in ("ul", "ol") or name_words(inner[-1]) & _REPLY_LIST_WORDS
    return is_recursive or bool(is_reply_list and inner[-1].getprevious() is post[height - 1])


def _is_only_one(body: Element, holder: Element) -> bool:
    key = template_key(body)
    return not any(one is not body and template_key(one) == key for one in holder.iter(body.tag))


def _declared_indent(chain: list[Element]) -> float:
    """A depth or a margin that the post's own wrappers state, or the empty cell that opens its row."""
    spacers = [row[0] for row in chain if row.tag == "tr" and not text_of(row[0])]
    for element in (*chain, *spacers):
        for value in map(element.get, _DEPTH_ATTRIBUTES):
            if value and re.fullmatch("[0-9]{1,4}", value):
                return int(value)
        if found := _DEPTH_CLASS.search(element.get("class", "")):
            return int(found[1])
    return sum(float(found[1]) for one in chain if (found := _MARGIN.search(one.get("style", ""))))


def _drawn_indent(chain: list[Element]) -> float:
    """The left edge, which a live page writes on each block that starts right of its parent."""
    edge = next(filter(None, (element.get("left-edge") for element in chain)), "")
    return int(edge) if re.fullmatch("[0-9]{1,6}", edge) else 0


def _by_indent(indents: list[float]) -> list[int | None]:
    """The parents, if the indents form a tree: it starts at the left and deepens by equal steps."""
    parents: list[int | None] = []
    open_posts: list[int] = []
    steps = set()
    for number, indent in enumerate(indents):
        while open_posts and indents[open_posts[-1]] >= indent:
            open_posts.pop()
        if open_posts:
            steps.add(indent - indents[open_posts[-1]])
        parents.append(open_posts[-1] if open_posts else None)
        open_posts.append(number)
    return parents if steps and max(steps) <= 1.1 * min(steps) and indents[0] == min(indents) else []
