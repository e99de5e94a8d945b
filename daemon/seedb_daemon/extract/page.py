"""An HTML page as a document: decide what kind of page it is, then take that kind's main content."""

from functools import cache

from seedb_daemon.extract import boilerplate, structure
from seedb_daemon.extract.article import locate_article, trim_article, with_frames
from seedb_daemon.extract.bylines import date_in
from seedb_daemon.extract.cards import find_cards, flatten_cards, priced
from seedb_daemon.extract.code_blocks import flatten_code
from seedb_daemon.extract.document import Document
from seedb_daemon.extract.embeds import embedded_pdf_note, link_embedded_pdfs
from seedb_daemon.extract.footnotes import append_missing_notes, copy_notes, mark_footnotes
from seedb_daemon.extract.formulas import replace_formulas
from seedb_daemon.extract.kinds import Hints, PageKind, date_line, is_article, is_product, is_thread
from seedb_daemon.extract.leftovers import remove_leftovers
from seedb_daemon.extract.links import absolute, next_page
from seedb_daemon.extract.markdown import to_markdown
from seedb_daemon.extract.metadata import NUMERIC_DATE, iso_date, read_metadata
from seedb_daemon.extract.panels import closed_panels, name_panels
from seedb_daemon.extract.posts import write_posts
from seedb_daemon.extract.products import add_description, count_cart_buttons, trim_product
from seedb_daemon.extract.semantics import apply_roles, number_lists, write_ticks
from seedb_daemon.extract.software import find_software
from seedb_daemon.extract.survey import links_of, scripts_of
from seedb_daemon.extract.thread import Post, find_odd_posts, find_posts, prose_beside
from seedb_daemon.extract.tree import (
    Element,
    TextSizes,
    has_text,
    kept_alive,
    mark_title,
    measure,
    parse,
    wrap,
)
from seedb_daemon.extract.unseen import remove_hidden
from seedb_daemon.extract.walls import check_for_wall

# A page with less text than this is given whole.
_SMALL_PAGE = 600
# Prose of this length outside an article is reported in `omitted`.
_NOTABLE_PROSE = 500


def read_page(
    html: str,
    url: str,
    *,
    status: int = 200,
    rendered: bool = False,
    whole: bool = False,
    crawled: bool = False,
) -> Document:
    """The page as a document. `rendered` HTML comes from a live tab; `whole` keeps menus and comments."""
    root = parse(html)
    metadata, software = read_metadata(root), find_software(root, url)
    base = (
        next((absolute(url, tag.get("href", "")) for tag in root.iter("base") if tag.get("href")), "") or url
    )
    links, scripts = (links_of(root, base), scripts_of(root, base)) if crawled else ([], "")

    def prepared(page: Element) -> tuple[Element, list[str]]:
        body = next(page.iter("body"))
        pdfs = link_embedded_pdfs(body, base)
        prepare(body, url, rendered=rendered, whole=whole)
        return body, pdfs

    document = Document(
        url, PageKind.PAGE, "", metadata.title, metadata.author, metadata.published, metadata.facts
    )
    document.software, document.links, document.scripts = software, links, scripts
    document.via = "page" if rendered else "html"
    with kept_alive(root):
        body, pdfs = prepared(root)
        check_for_wall(body, html, metadata.title, url, status, lenient=whole)
        if following := next_page(root, base):
            document.facts["next page"] = following
        notes = copy_notes(body)
        content = body if whole else _main_content(body, Hints(metadata, url), document, rendered)
        if not has_text(content):
            content, document.type, document.omitted = prepared(parse(html))[0], PageKind.PAGE, []
    if document.type == PageKind.PRODUCT:
        add_description(content, metadata.description)
    append_missing_notes(content, notes)
    document.omitted += closed_panels(content)
    illustrated = document.type in (PageKind.ARTICLE, PageKind.DOCUMENTATION, PageKind.THREAD)
    document.content = to_markdown(content, url, base, images=illustrated)
    for note in map(embedded_pdf_note, pdfs):
        if note not in document.content:
            document.content += f"\n\n{note}"
    return document


def prepare(body: Element, url: str, *, rendered: bool, whole: bool = False) -> None:
    """Remove what is hidden, and give formulas, notes, panels, grids, code and lists one plain form."""
    replace_formulas(body)
    mark_footnotes(body, url)
    write_ticks(body)
    remove_hidden(body, rendered=rendered)
    name_panels(body, url, keep_closed=whole)
    apply_roles(body)
    flatten_code(body)
    number_lists(body)


def _main_content(body: Element, hints: Hints, document: Document, rendered: bool) -> Element:
    """The main content. Modifies `body`, and sets `document.type` and `document.omitted`."""
    mark_title(body, document.title)
    sizes = measure(body)
    if posts := _thread(body, sizes, hints):
        document.type = PageKind.THREAD
        if prose_beside(posts, body, sizes) > 2 * _NOTABLE_PROSE:
            document.omitted.append("text beside the thread")
        return write_posts(body, posts, document.title)

    boilerplate.remove_boilerplate(body, sizes)
    if not hints.story and not has_text(body, _SMALL_PAGE):
        document.type = PageKind.PRODUCT if hints.product else PageKind.PAGE
        flatten_cards(find_cards(measure(body)))
        return body
    commented = (hints.article or not hints.forum) and not hints.documentation
    if commented and boilerplate.remove_comments(body, boilerplate.COMMENTS):
        document.omitted.append("comments")
    if not hints.documentation:
        boilerplate.remove_related_sections(body)
    cart_buttons = count_cart_buttons(body)
    boilerplate.remove_widgets(body)
    boilerplate.remove_controls(body)
    main = boilerplate.main_landmark(body)

    sizes = measure(main)
    groups = find_cards(sizes)
    cards = [card for group in groups for card in group]
    products = [card for group in groups if priced(group) for card in group]

    def share(elements: list[Element]) -> float:
        return sum(sizes[element].text for element in elements) / max(1, sizes[main].text)

    if share(products) < 0.5 and is_product(main, products, cart_buttons, hints):
        document.type = PageKind.PRODUCT
        document.omitted += trim_product(main, products)
    elif hints.documentation:
        document.type, groups = PageKind.DOCUMENTATION, []
    elif (
        share(products) < 0.2
        and not hints.home
        and sizes[main].prose
        and is_article(main, parts := locate_article(main, document.title), cards, sizes, hints)
    ):
        document.type = PageKind.ARTICLE
        if not document.published and NUMERIC_DATE.search(line := date_line(parts, cards, sizes)):
            document.published = iso_date(line) if len(line) < 60 else ""
        if sizes[main].prose - sum(sizes[part].prose for part in parts) > _NOTABLE_PROSE:
            document.omitted.append("text beside the article")
        return trim_article(wrap(with_frames(parts, sizes)), document.title, document.url)
    elif share(cards) > 0.3:
        document.type = PageKind.LISTING
    elif hints.article:
        document.type = PageKind.ARTICLE

    main = structure.innermost_content(main, cards)
    flatten_cards(groups)
    if not hints.documentation:
        # A live page has already hidden its layout duplicates, so any that remain are real.
        if not rendered:
            structure.remove_duplicates(main)
        boilerplate.remove_menus(main)
        remove_leftovers(main, rendered=rendered)
    return main


def _thread(body: Element, sizes: TextSizes, hints: Hints) -> list[Post]:
    """The page's posts, if it is a thread. The surest way to find them comes first."""
    if hints.product or (hints.article and not hints.forum):
        return []
    date_of = cache(lambda part: date_in(part, sizes))
    for by_layout in (False, True) if hints.forum or not hints.documentation else (False,):
        posts = find_posts(body, sizes, date_of, by_layout=by_layout)
        if posts and is_thread(posts, body, sizes, hints):
            return posts
    return find_odd_posts(body, sizes) if hints.forum and not hints.article else []
