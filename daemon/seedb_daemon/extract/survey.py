"""What a crawl needs of a page besides its text: where it leads, and which scripts it runs."""

import hashlib
import re

from seedb_daemon.extract.links import absolute
from seedb_daemon.extract.tree import Element

_LITERAL = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|\d+""")


def links_of(root: Element, base: str) -> list[tuple[str, str, bool]]:
    """Each address that the page leads to, with a link's text and whether it is marked nofollow."""
    nofollow = any(
        re.search(r"nofollow|none", tag.get("content", ""), re.I)
        for tag in root.iter("meta")
        if tag.get("name", "").lower() == "robots"
    )
    found: dict[str, tuple[str, str, bool]] = {}
    for tag in root.iter("a", "area", "iframe", "frame"):
        reference = (tag.get("href") or tag.get("src") or "").partition("#")[0]
        # A link with a method is a button, whose address may act when it is loaded.
        if (
            reference
            and reference not in found
            and not (tag.get("data-method") or tag.get("data-turbo-method"))
        ):
            text = " ".join([*map(str, tag.itertext()), tag.get("aria-label") or tag.get("title") or ""])
            marked = nofollow or "nofollow" in tag.get("rel", "").lower()
            found[reference] = absolute(base, reference), " ".join(text.split())[:80], marked
    return [link for link in found.values() if link[0].startswith("http")]


def scripts_of(root: Element, base: str) -> str:
    """A key that is equal for pages with the same scripts, whatever their data. Empty if there are none."""
    scripts = {
        absolute(base, tag.get("src", "")) if tag.get("src") else _LITERAL.sub("", tag.text or "")
        for tag in root.iter("script")
        if "json" not in tag.get("type", "")
    }
    return hashlib.sha256(repr(sorted(scripts)).encode()).hexdigest() if scripts else ""
