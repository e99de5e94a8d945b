"""Choosing which links and images to keep, and making their addresses absolute."""

import re
from urllib.parse import urljoin

from lxml import etree

from seedb_daemon.extract.cards import CARD
from seedb_daemon.extract.tree import HEADINGS, Element, drop, is_inline_only, text_of

_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|gif|avif)\b", re.I)
_LAZY_SOURCE = re.compile(r"data-(?:[\w-]*src(?:set)?|original(?:-set)?|lazy(?:-?load)?|echo|url|image)")
_NEXT = re.compile(r"(?:next(?: page)?|older (?:posts|entries)|下一页|次へ)\W*", re.I)
_PAGED = re.compile(r"page|[?&](?:p|start|offset|after|cursor)=", re.I)
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid|srsltid|spm)=[^&#]*&?")


def absolute(base: str, reference: str) -> str:
    """The absolute address without tracking parameters, or an empty string if it cannot be opened."""
    try:
        address = urljoin(base, reference.strip())
    except ValueError:
        return ""
    if not address.startswith(("http:", "https:", "mailto:", "tel:", "file:")) or len(address) > 1000:
        return ""
    address = re.sub(r"\s", "%20", _TRACKING.sub("", address).rstrip("?&"))
    return (
        address
        if address.count("(") == address.count(")")
        else address.replace("(", "%28").replace(")", "%29")
    )


def choose_links(root: Element, url: str, base: str, *, images: bool) -> None:
    def target(link: Element) -> str:
        reference = link.get("href", "")
        address = absolute(base, reference) if reference else ""
        within_page = address.partition("#")[0] == url.partition("#")[0] and not re.search("#[/!]", address)
        return "" if within_page else address

    links = [(link, target(link), text_of(link)) for link in root.iter("a")]
    worded = {address for _, address, text in links if text}
    previous = ""
    seen: set[tuple[str, str]] = set()
    for link, address, text in links:
        if not address and text in ("¶", "#", "§", "🔗", "↩", "^", "") and link.find(".//img") is None:
            drop(link)
            continue
        if not text and address and address not in worded and not images and not _PICTURE.search(address):
            alt = next((image.get("alt", "") for image in link.iter("img")), "")
            link.text = text = "" if _PICTURE.search(alt) else alt
        anchor = link
        if not is_inline_only(link):
            # Markdown cannot link several blocks, so the first heading or line carries the link.
            link.tag = "div"
            lines = (
                part
                for part in (*link.iter(*HEADINGS), *link.iter())
                if text_of(part) and is_inline_only(part)
            )
            anchor = _link_content(next(lines, link))
        anchor.attrib.clear()
        repeated = address == previous or ((address, text) in seen and next(link.iterancestors()).tag != CARD)
        if address and text and not repeated and is_inline_only(anchor):
            anchor.set("href", previous := address)
            seen.add((address, text))
        else:
            anchor.tag = "span"
    for image in list(root.iter("img")):
        alt = " ".join(image.get("alt", "").split())
        source = _image_address(image, base)
        image.attrib.clear()
        if images and source and len(alt.encode()) > 20:
            image.attrib.update({"alt": alt, "src": source})
        elif alt and ((len(alt) < 3 and not alt.isalnum()) or _is_cell_icon(image)):
            image.tag, image.text = "span", alt
        else:
            drop(image)


def _image_address(image: Element, base: str) -> str:
    """The picture's real address. Until a lazy one loads, that is in a `data-` attribute."""
    lazy = [str(name) for name in image.attrib if _LAZY_SOURCE.fullmatch(str(name))]
    for name in (*sorted(lazy, key=lambda name: name.endswith("set")), "src", "srcset"):
        value = image.get(name, "").strip()
        # A srcset goes from small to large as a rule.
        value = (
            re.split(r",\s+|(?<=\d[wx]),", value)[-1].strip().partition(" ")[0]
            if name.endswith("set")
            else value
        )
        if re.search("[./]" if name in lazy else ".", value) and (address := absolute(base, value)):
            return address
    return ""


def _is_cell_icon(image: Element) -> bool:
    """True if the image is all that a table cell holds, such as a tick."""
    cell = next(image.iterancestors("td", "th"), None)
    return cell is not None and not text_of(cell)


def _link_content(element: Element) -> Element:
    link = etree.Element("a")
    link.text, element.text = element.text, None
    link.extend(list(element))
    element.append(link)
    return link


def next_page(root: Element, base: str) -> str:
    """The address of the next page, if any. The pager itself is removed with the menus."""
    for link in root.iter("link", "a"):
        reference = link.get("href", "")
        if reference[:1] in ("", "#"):
            continue
        marked = "next" in link.get("rel", "").split() and _PAGED.search(reference)
        is_next = marked or (link.tag == "a" and _NEXT.fullmatch(text_of(link)))
        if is_next and (address := absolute(base, reference)):
            return address
    return ""
