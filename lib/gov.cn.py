"""Policy documents of China's State Council and its ministries, by plain HTTP. No login.

`search` asks the policy library's open interface. The search of the whole portal is left out, since its
requests carry an encrypted key.
"""

import re
from itertools import chain, pairwise, zip_longest
from typing import Literal
from urllib.parse import urljoin

import _pages
import _web
from _fields import china_time, rows
from _typedefs import Json, Record, RecordPage, Records

import seedb

PACE = 0.5

SITE = "https://www.gov.cn"
SEARCH = "https://sousuo.www.gov.cn"
LISTS = {
    "latest": "zuixin/ZUIXINZHENGCE",
    "council": "zhengceku/gwywj/TONGYONGGAILAN",
    "ministries": "zhengceku/bmwj/TONGYONGGAILAN",
    "explainers": "jiedu/ZCJD_QZ",
}
LIBRARIES = {"all": "zhengcelibrary", "council": "zhengcelibrary_gw", "ministries": "zhengcelibrary_bm"}
LABELS = {
    "发文机关": "author",
    "发文字号": "number",
    "来源": "source",
    "主题分类": "category",
    "公文种类": "type",
    "成文日期": "signed",
}


async def recent(
    kind: Literal["latest", "council", "ministries", "explainers"] = "latest", *, limit: int = 20
) -> Records:
    """The newest documents of one kind.

    @example recent("latest", limit=2)
    """
    response = await _web.request_or_ask_tab(SITE, f"{SITE}/zhengce/{LISTS[kind]}.json")
    found = [
        seedb.record(
            url=_secure(seedb.dig(row, "URL")),
            title=seedb.dig(row, "TITLE").strip(),
            published=china_time(row.get("DOCRELPUBTIME")),
            text=row.get("SUB_TITLE"),
        )
        for row in rows(response.check().json())
    ]
    return seedb.take(sorted(found, key=lambda row: row.get("published", ""), reverse=True), limit)


async def search(
    query: str,
    *,
    kind: Literal["all", "council", "ministries"] = "all",
    sort: Literal["relevance", "new"] = "relevance",
    title_only: bool = False,
    limit: int = 20,
) -> Records:
    """Search the policy library. With `--kind all`, its collections take turns, each in its own order.

    @example search("人工智能", limit=2)
    """
    params = {
        "t": LIBRARIES[kind],
        "q": query,
        "sort": "pubtime" if sort == "new" else "score",
        "sortType": 1,
    }
    params |= {"searchfield": "title" if title_only else "title:content:summary", "n": 20}

    def hit(row: Json) -> Record:
        return seedb.record(
            url=_secure(seedb.dig(row, "url")),
            title=seedb.html_text(seedb.dig(row, "title")),
            author=seedb.html_text(row.get("puborg")),
            number=seedb.html_text(row.get("pcode")),
            published=china_time(row.get("pubtimeStr")),
            text=seedb.html_text(row.get("summary")),
        )

    async def page(number: int) -> RecordPage:
        response = await _web.request_or_ask_tab(
            SEARCH, f"{SEARCH}/search-gov/data", params={**params, "p": number}
        )
        data = response.check().json(dict)
        if "没有找到" in str(data.get("msg")):
            return seedb.ListPage([], more=False)
        lists = list(seedb.find_all(seedb.dig(data, "searchVO"), "listVO"))
        if not lists:
            raise seedb.changed("the response has no `listVO`")
        found = [hit(row) for row in chain(*zip_longest(*filter(None, lists))) if row]
        return seedb.ListPage(found, number + 1 if found else None)

    return seedb.paged(
        page, limit, start=1, key=lambda found: found["url"], empty=f"nothing matches {query!r}"
    )


async def article(url: str) -> Record:
    """A document as Markdown, with its issuer, number and attachments, by address.

    @example article("https://www.gov.cn/zhengce/content/202508/content_7037861.htm")
    @evidence recorded
    """
    if not re.match(r"https?://(www\.)?gov\.cn/", url.strip()):
        raise seedb.Error("BAD_VALUE", f"{url[:200]!r} is not on www.gov.cn", "give the `url` of a document")
    url = _secure(url)
    root = seedb.parse_html((await _web.request_or_ask_tab(SITE, url, html=True)).check().text, url)
    body = _pages.first(root, "#UCAP-CONTENT")
    if body is None:
        raise seedb.changed("the page has no #UCAP-CONTENT, so it may not be a document")
    cells = [seedb.html_text(cell).strip() for cell in root.cssselect(".policyLibraryOverview_header td")]
    table = {re.sub(r"[\s:：]", "", label): value for label, value in pairwise(cells)}
    stamp = _pages.attribute(root, "meta[name=firstpublishedtime]", "content") or ""
    files = [
        link
        for link in body.xpath(".//a/@href")
        if re.search(r"(?i)\.(pdf|docx?|xlsx?|wps|ofd|zip|rar)$", link)
    ]
    return seedb.record(
        url=url,
        title=table.get("标题") or _pages.text(root, "title").partition("_")[0],
        **{key: table.get(label) for label, key in LABELS.items()},
        published=china_time(f"{stamp[:10]} {stamp[11:]}"),
        section=_pages.attribute(root, "meta[name=lanmu]", "content"),
        attachments=list(dict.fromkeys(map(str, files))),
        text=seedb.html_markdown(body),
    )


def _secure(url: str) -> str:
    return re.sub(r"^http://(www\.)?gov\.cn", SITE, urljoin(SITE, url.strip()))
