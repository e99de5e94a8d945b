"""Reading a site through its own pages, so that the browser does any signing."""

from collections.abc import AsyncGenerator, Awaitable, Callable

from _typedefs import Element, Params, RecordPage

import seedb

SCROLL = "scrollTo(0, document.scrollingElement.scrollHeight)"


async def rendered(tab: seedb.Tab, wait: str | None = None) -> Element:
    """The tab's document with absolute links, once `wait` has come or failed to."""
    html = await tab.html(wait=wait)
    return seedb.parse_html(html, tab.url)


async def checked(
    tab: seedb.Tab, url: str | None = None, *, wait: str | None, params: Params | None = None
) -> Element:
    """The page at `url`, or the tab's own, as a document. A challenge or a login page raises its code."""
    if url:
        await tab.goto(url, params=params)
    html = await tab.html(wait=wait)
    headers = {"content-type": "text/html; charset=utf-8"}
    seedb.Response(url=tab.url, headers=headers, content=html.encode(), redirected=True).check()
    return seedb.parse_html(html, tab.url)


def first(root: Element, css: str) -> Element:
    return next(iter(root.cssselect(css)), None)


def attribute(root: Element, css: str, name: str) -> str | None:
    element = first(root, css)
    return None if element is None else element.get(name)


def text(root: Element, *selectors: str) -> str:
    """The text under the first of the selectors that gives any."""
    return next(filter(None, (seedb.html_text(root, css).strip() for css in selectors)), "")


def unlazy(root: Element, *attributes: str) -> Element:
    """Give lazily loaded images their real address."""
    for image in root.cssselect("img"):
        if address := next(filter(None, map(image.get, attributes)), None):
            image.set("src", address)
    return root


async def listed(
    tab: seedb.Tab,
    pattern: str,
    parse: Callable[[seedb.Response], RecordPage],
    *,
    more: Callable[[], object] | bool = True,
    check: Callable[[seedb.Tab], Awaitable[None]] | None = None,
) -> AsyncGenerator[RecordPage, None]:
    """The pages of a list, for `seedb.paged`, from the page's own responses. `parse(response)` gives each.

    If the page falls silent early, `await check(tab)` may name the cause, such as a captcha.
    """
    answered = False
    async for response in tab.collect(pattern, more=more):
        answered = True
        yield parse(response)
    if check:
        await check(tab)
    if not answered:
        raise seedb.changed(f"the page made no request to {pattern}")


async def provoked(
    tab: seedb.Tab, pattern: str, act: Callable[[], Awaitable[object]], *, wait: int = 10
) -> seedb.Response:
    """The page's next response to a request that it makes only after `await act()`."""
    async for response in tab.collect(pattern, wait=0):
        return response
    await act()
    return await tab.wait_response(pattern, wait=wait)
