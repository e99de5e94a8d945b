"""Every built-in list, asked for more than its recording holds, ends by the site's sign or says otherwise.

A recording answers a further page with the nearest one that it has, as a stuck site does.
"""

import asyncio

import pytest
from msgspec.structs import replace

import seedb
from seedb.common.places import bundled
from seedb.sdk import context
from seedb.sdk.functions import invoke, records_of
from seedb.sdk.loader import load
from seedb.web import har
from seedb.web.paging import Pager
from seedb_daemon.sites import recordings, table
from seedb_daemon.sites.arguments import bind_example

HELPERS = {path.stem: str(path) for path in bundled("lib").glob("_*.py")}
# These click or scroll in a real page for more, and their own tests cover that.
DRIVEN = {"36kr.com search", "duckduckgo.com search"}
# No total, cursor or word is known for these, or their recordings lack it. An empty or short page ends them.
WITHOUT_SIGN = {
    "bbc.com": "search",
    "bilibili.com": "comments history",
    "bloomberg.com": "search",
    "coingecko.com": "exchanges top",
    "eastmoney.com": "billboard news notices",
    "gov.cn": "search",
    "huggingface.co": "top",
    "linux.do": "user_posts",
    "lobste.rs": "domain search stories tag user_stories",
    "openreview.net": "author search venue",
    "sina.com.cn": "live rank",
    "substack.com": "posts publications",
    "toutiao.com": "search",
    "weibo.com": "search user_posts",
    "weixin.qq.com": "search",
    "xueqiu.com": "hot_posts",
}
LISTS = {
    f"{module.site} {function.name}": (module, function)
    for module in table.built_in()
    for function in module.functions
    if function.default_limit and not function.skip
}


@pytest.mark.parametrize("name", sorted(LISTS.keys() - DRIVEN))
def test_a_list_tells_how_it_ended(name, monkeypatch):
    module, function = LISTS[name]
    recording = har.load(recordings.of_example(module, function.name, 1))
    pages, add = [], Pager.add

    def watch_page(pager, page):
        pages.append(replace(page, records=list(page.records)))
        return add(pager, pages[-1])

    monkeypatch.setattr(Pager, "add", watch_page)

    async def run():
        context.CURRENT.set(context.Context(site=module.site, har=recording))
        code = getattr(load(replace(module, helpers=HELPERS)), function.name)
        arguments = bind_example(function, recording.expected.call) | {"limit": 5000}
        try:
            assert [record async for record in records_of(await invoke(code, function, arguments))]
        except seedb.Error as error:
            return str(error)
        return ""

    said = asyncio.run(run())
    signs = [page.total is not None or page.more is not None or isinstance(page.next, str) for page in pages]
    assert all(signs) != (function.name in WITHOUT_SIGN.get(module.site, "").split()), (
        "pass on the site's total, cursor or word"
    )
    seen = [repr(page.records) for page in pages if page.records]
    if all(signs) and len(set(seen)) < len(seen):
        assert "INCOMPLETE" in said, "a repeated page ended it without a word"
