"""Reading a site through its own pages, so that the browser does any signing."""

import seedb

SCROLL = "scrollTo(0, document.scrollingElement.scrollHeight)"


async def rendered(tab, wait=None):
    """The tab's document with absolute links, once `wait` has come or failed to."""
    html = await tab.html(wait=wait)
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


def for_reader(record, **more):
    """A record whose `text` is Markdown, as a page reader returns it."""
    byline = {key: record.get(key) for key in ("title", "author", "published")}
    return seedb.record(**byline, **more) | {"content": record.get("text", "")}


def no_section(section):
    return seedb.Error("BAD_VALUE", f"this page has no section {section!r}", "read the page for its sections")


async def listed(tab, pattern, parse, *, more=True, check=None):
    """The records in the page's own responses. `parse(response)` gives them, and whether more exist.

    If the page falls silent early, `await check(tab)` may name the cause, such as a captcha.
    """
    answered = False
    async for response in tab.collect(pattern, more=more):
        answered = True
        records, has_more = parse(response)
        for record in records:
            yield record
        if not has_more:
            return
    if check:
        await check(tab)
    if answered:
        message = "the site has more, but its page stopped loading them"
        raise seedb.Error("TIMEOUT", message, "use the records so far, or sign in and try again")
    raise seedb.changed(f"the page made no request to {pattern}")


async def provoked(tab, pattern, act, *, wait=10):
    """The page's next response to a request that it makes only after `await act()`."""
    async for response in tab.collect(pattern, wait=0):
        return response
    await act()
    return await tab.wait_response(pattern, wait=wait)


async def json_request(site, url, **options):
    """A request by plain HTTP, repeated from the user's tab if the site answers it only to browsers."""
    response = await seedb.request(url, **options)
    if response.status in (200, 403, 503) and response.content.lstrip().startswith(b"<"):
        return await (await seedb.tab(site)).request(url, **options)
    return response
