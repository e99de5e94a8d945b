"""Reaching a site's API by plain HTTP."""

import os
import re
from typing import Any
from urllib.parse import unquote_plus, urlsplit

import seedb


async def request_or_ask_tab(home: str, url: str, *, html: bool = False, **options: Any) -> seedb.Response:
    """Plain HTTP; if the site answers that only to browsers, the same request from the user's tab at `home`.

    Unless `html` is wanted, a page in place of data counts as such an answer. A rate limit never does.
    """
    response = await seedb.request(url, **options)
    is_page = response.content.lstrip().startswith(b"<")
    if response.status in (403, 503):
        refused = is_page or "cf-mitigated" in response.headers or "challenge" in response.text.lower()
    else:
        refused = response.status == 200 and is_page and not html
    return await (await seedb.tab(home)).request(url, **options) if refused else response


def next_link(response: seedb.Response) -> str | None:
    """The address of a list's next page, from the `Link` header, or None."""
    found = re.search(r'<([^>]+)>;\s*rel="next"', response.headers.get("link", ""))
    # A token goes with each request, so the list may not lead to another host.
    if found and urlsplit(found[1])[:2] != urlsplit(response.url)[:2]:
        raise seedb.changed("the link to the next page leads to another host")
    return found[1] if found else None


def key_header(header: str, *variables: str, prefix: str = "") -> dict[str, str]:
    """The header that carries an API key, if one of the environment variables holds one."""
    key = next(filter(None, (os.environ.get(name, "").strip() for name in variables)), None)
    return {header: prefix + key} if key else {}


def without_query(url: str) -> str:
    return re.split("[?#]", url)[0]


def searched_for(query: str, pattern: str) -> str:
    """A query as it is, or the words in the address of a search page, as a hot list pipes them."""
    found = re.match(rf"https?://(?:www\.)?{pattern}", query.strip())
    return unquote_plus(found[1]) if found else query
