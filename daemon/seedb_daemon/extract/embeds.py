"""PDFs that a page embeds. Their text is not in the page, so `read` gives their addresses."""

import re

from seedb_daemon.extract.links import absolute
from seedb_daemon.extract.tree import Element, empty

_PDF_ADDRESS = re.compile(r"[^?#]*\.pdf(?:$|[?#])", re.I)


def link_embedded_pdfs(body: Element, base: str) -> list[str]:
    """Replace each embedded PDF by a line with its address, and return the addresses."""
    addresses = []
    for element in list(body.iter("p", "object", "iframe")):
        reference = element.get("embedded-pdf") or element.get("src") or element.get("data") or ""
        is_pdf = element.get("embedded-pdf") or element.get("type") == "application/pdf"
        if reference and (is_pdf or _PDF_ADDRESS.match(reference)) and (address := absolute(base, reference)):
            addresses.append(address.partition("#")[0])
            empty(element)
            element.tag, element.text = "p", embedded_pdf_note(addresses[-1])
    return list(dict.fromkeys(addresses))


def embedded_pdf_note(address: str) -> str:
    return f"[embedded PDF, to be read at its own address: {address} ]"
