"""Routes to a site's data that several modules take."""

import os
import re
from urllib.parse import urlsplit

import seedb


async def checked_page(tab, url=None, *, wait, params=None):
    """The page at `url`, or the tab's own, as a document. A challenge or a login page raises its code."""
    if url:
        await tab.goto(url, params=params)
    html = await tab.html(wait=wait)
    headers = {"content-type": "text/html; charset=utf-8"}
    seedb.Response(url=tab.url, headers=headers, content=html.encode(), redirected=True).check()
    return seedb.parse_html(html, tab.url)


async def fetch_or_ask_tab(home, url, *, shape, **options):
    """Plain HTTP; if the site challenges that, the same request from the user's browser, at `home`."""
    response = await seedb.request(url, **options)
    try:
        return response.check().parsed(shape)
    except seedb.Error as error:
        if error.code != "BLOCKED" or response.status == 429:
            raise
    return await (await seedb.tab(home)).fetch(url, shape=shape, **options)


async def linked_pages(request, url, params):
    """Every response of a list that names its next page in a `Link` header."""
    while True:
        response = await request(url, params)
        yield response
        following = re.search(r'<([^>]+)>;\s*rel="next"', response.headers.get("link", ""))
        # A token goes with each request, so the list may not lead to another host.
        if not following or following[1] == url or urlsplit(following[1])[:2] != urlsplit(url)[:2]:
            return
        url, params = following[1], None


def key_header(header, *variables, prefix=""):
    """The header that carries an API key, if one of the environment variables holds one."""
    key = next(filter(None, (os.environ.get(name, "").strip() for name in variables)), None)
    return {header: prefix + key} if key else {}


def without_query(url):
    return re.split("[?#]", url)[0]
