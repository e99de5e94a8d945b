"""Use the web through your own logged-in Chrome. docs/sdk.md describes every name here.

The launcher imports this package on every command, so it imports nothing until a name is used.
"""

__version__ = "0.2.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seedb.common.errors import Code as Code
    from seedb.common.errors import Error as Error
    from seedb.sdk.browser import open as open
    from seedb.sdk.browser import read as read
    from seedb.sdk.browser import tab as tab
    from seedb.sdk.browser import tabs as tabs
    from seedb.sdk.context import args as args
    from seedb.sdk.context import sleep as sleep
    from seedb.sdk.crawling import crawl as crawl
    from seedb.sdk.flow import each as each
    from seedb.sdk.functions import lib as lib
    from seedb.sdk.http import fetch as fetch
    from seedb.sdk.http import request as request
    from seedb.sdk.lists import paged as paged
    from seedb.sdk.lists import take as take
    from seedb.sdk.page import Tab as Tab
    from seedb.web.dates import iso_date as iso_date
    from seedb.web.dates import now as now
    from seedb.web.list_parser import parse_list as parse_list
    from seedb.web.paging import ListPage as ListPage
    from seedb.web.response import Response as Response
    from seedb.web.shapes import changed as changed
    from seedb.web.shapes import dig as dig
    from seedb.web.shapes import embedded_json as embedded_json
    from seedb.web.shapes import find_all as find_all
    from seedb.web.shapes import find_id as find_id
    from seedb.web.shapes import record as record
    from seedb.web.shapes import validate as validate
    from seedb.web.text import html_markdown as html_markdown
    from seedb.web.text import html_text as html_text
    from seedb.web.text import parse_count as parse_count
    from seedb.web.text import parse_feed as parse_feed
    from seedb.web.text import parse_html as parse_html
else:
    _EXPORTS = {
        "common.errors": "Code Error",
        "sdk.browser": "open read tab tabs",
        "sdk.context": "args sleep",
        "sdk.crawling": "crawl",
        "web.dates": "iso_date now",
        "sdk.flow": "each",
        "sdk.lists": "paged take",
        "web.list_parser": "parse_list",
        "web.paging": "ListPage",
        "sdk.functions": "lib",
        "sdk.http": "fetch request",
        "sdk.page": "Tab",
        "web.response": "Response",
        "web.shapes": "changed dig embedded_json find_all find_id record validate",
        "web.text": "html_markdown html_text parse_count parse_feed parse_html",
    }
    _HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'seedb' has no attribute {name!r}")
        value = globals()[name] = getattr(__import__(f"seedb.{_HOMES[name]}", fromlist=[name]), name)
        return value

    def __dir__():
        return [*__all__, "__version__"]
