"""Recognises software that has a module of its own, from the marks that it leaves in each page's head."""

import re
from typing import cast
from urllib.parse import urlsplit

from seedb_daemon.extract.tree import Element

# For each module: where a page names an address of the software, and the site's folder within that address.
_MARKS = [
    ("mediawiki", "descendant::link[@rel='EditURI']/@href", r"(.*)/api\.php"),
    (
        "wordpress",
        "descendant::link[@rel='https://api.w.org/']/@href",
        r"(.*?)/(?:index\.php/?)?(?:wp-json/?)?",
    ),
    (
        "gitea",
        "head[meta[@name='keywords'][contains(@content, ',gitea') or contains(@content, ',forgejo')]"
        " or link[contains(@href, '/css/theme-gitea') or contains(@href, '/css/theme-forgejo')]]/link/@href",
        r"(.*)/assets/css/index\b.*",
    ),
]


def find_software(root: Element, url: str) -> tuple[str, str] | None:
    """The module's name and the site's address. That is always on the page's own origin."""
    page = urlsplit(url)
    for name, path, pattern in _MARKS if page.scheme in ("http", "https") else ():
        for link in cast(list[str], root.xpath(path)):
            in_path = re.sub(r"^(?:https?:)?//[^/]*|[?#].*", "", link)
            # The folder goes into a command line, so it may hold nothing that a shell would act on.
            if (found := re.fullmatch(pattern, in_path)) and re.fullmatch(r"(?:/[\w.%~-]+)*", found[1]):
                return name, f"{page.scheme}://{page.netloc.rpartition('@')[2]}{found[1]}"
    return None
