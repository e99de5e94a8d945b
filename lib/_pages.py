"""Reading a site through its own pages, so that the browser does any signing."""

import seedb

SCROLL = "scrollTo(0, document.scrollingElement.scrollHeight)"


async def rendered(tab, wait=None):
    """The tab's document with absolute links, once `wait` has come or failed to."""
    html = await tab.html(wait=wait)
    return seedb.parse_html(html, tab.url)


async def checked(tab, url=None, *, wait, params=None):
    """The page at `url`, or the tab's own, as a document. A challenge or a login page raises its code."""
    if url:
        await tab.goto(url, params=params)
    html = await tab.html(wait=wait)
    headers = {"content-type": "text/html; charset=utf-8"}
    seedb.Response(url=tab.url, headers=headers, content=html.encode(), redirected=True).check()
    return seedb.parse_html(html, tab.url)


def first(root, css):
    return next(iter(root.cssselect(css)), None)


def attribute(root, css, name):
    element = first(root, css)
    return None if element is None else element.get(name)


def text(root, *selectors):
    """The text under the first of the selectors that gives any."""
    return next(filter(None, (seedb.html_text(root, css).strip() for css in selectors)), "")


def unlazy(root, *attributes):
    """Give lazily loaded images their real address."""
    for image in root.cssselect("img"):
        if address := next(filter(None, map(image.get, attributes)), None):
            image.set("src", address)
    return root


async def listed(tab, pattern, parse, *, more=True, check=None):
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


async def provoked(tab, pattern, act, *, wait=10):
    """The page's next response to a request that it makes only after `await act()`."""
    async for response in tab.collect(pattern, wait=0):
        return response
    await act()
    return await tab.wait_response(pattern, wait=wait)
