"""WeChat's official-account articles, in a tab. No login.

WeChat has no public search, so `search` asks Sogou, which shows guests about 100 results. Sogou's links
expire within hours; `article` follows one, and gives the lasting address where the page names it.
"""

import re
from urllib.parse import urlsplit

import _pages
import _prose
from _fields import china_time
from _refusals import blocked, not_found
from _typedefs import Element, Record, RecordPage, Records

import seedb

PACE = 1

SITE = "https://mp.weixin.qq.com"
SOGOU = "https://weixin.sogou.com"


async def search(query: str, *, limit: int = 10) -> Records:
    """Search articles through Sogou; `author` is the account.

    @example search("高考", limit=2)
    @evidence recorded
    """
    tab = await seedb.tab(SOGOU)

    def hit(row: Element) -> Record:
        stamp = re.search(r"timeConvert\('(\d+)", row.text_content())
        return seedb.record(
            url=_pages.attribute(row, "h3 a", "href"),
            title=_pages.text(row, "h3 a"),
            author=_pages.text(row, ".s-p .all-time-y2", ".s-p .account"),
            published=china_time(stamp[1] if stamp else _pages.attribute(row, ".s-p", "t")),
            text=_pages.text(row, "p.txt-info"),
        )

    async def page(number: int) -> RecordPage:
        await tab.goto(f"{SOGOU}/weixin", params={"type": 2, "ie": "utf8", "query": query, "page": number})
        root = await _pages.rendered(tab)
        _check_sogou(tab, root)
        found = [hit(row) for row in root.cssselect(".news-list li") if row.cssselect("h3 a")]
        if not found and number == 1 and not root.cssselect(".no-sosuo"):
            raise seedb.changed("the page has no .news-list")
        if root.cssselect("#sogou_next"):
            return seedb.ListPage(found, number + 1, more=True)
        return seedb.ListPage(found, number + 1 if len(found) >= 10 else None)

    return seedb.paged(page, limit, start=1, empty=f"nothing matches {query!r}")


async def article(url: str) -> Record:
    """An article as Markdown, by its address or a link from `search`; `author` is the account.

    @example article("https://mp.weixin.qq.com/s/jDRYjovXeBpyaED2dH1z2Q")
    @evidence recorded
    """
    url = url.strip()
    if not re.match(r"https?://(mp\.weixin\.qq\.com/s[/?]|weixin\.sogou\.com/link\?)", url):
        raise seedb.Error(
            "BAD_VALUE", f"{url[:200]!r} is not a WeChat article", f"give an address under {SITE}/s"
        )
    tab = await seedb.tab(SITE)
    await tab.goto(url.replace("http://", "https://", 1) if url.startswith("http:") else url)
    return await _article(tab)


async def read(tab: seedb.Tab, *, section: str | None = None) -> Record | None:
    """An article with its images and code, which the page loads lazily.

    @example read("https://mp.weixin.qq.com/s/jDRYjovXeBpyaED2dH1z2Q")
    @evidence recorded
    """
    if not re.match(r"https?://mp\.weixin\.qq\.com/s[/?]", tab.url):
        return None
    found = await _article(tab)
    return _prose.page(found, found.get("text"))


def _check_sogou(tab: seedb.Tab, root: Element) -> None:
    if "antispider" in urlsplit(tab.url).path or root.cssselect("#seccodeForm"):
        raise blocked(tab.url)


async def _article(tab: seedb.Tab) -> Record:
    root = await _pages.rendered(tab, "#js_content, .weui-msg, #seccodeForm")
    _check_sogou(tab, root)
    body = _pages.first(root, "#js_content")
    if body is None:
        notice = " ".join(_pages.text(root, ".weui-msg", "body").split())[:200]
        if "环境异常" in notice:
            raise blocked(tab.url)
        if re.search("删除|过期|违规|无法查看|不存在|参数错误", notice):
            raise not_found(f"WeChat says: {notice}")
        raise seedb.changed("the page has no #js_content")
    for numbers in body.cssselect(".code-snippet__line-index"):
        numbers.drop_tree()
    for line in body.cssselect("pre > code:not(:last-child)"):
        line.tail = "\n"
    scripts = "\n".join(root.xpath("//script/text()"))
    stamp = re.search(r'\bct = "(\d+)"', scripts)
    lasting = re.search(r'\bmsg_link = "(http[^"]+)"', scripts.replace(r"\x26", "&"))
    return seedb.record(
        url=lasting[1].replace("&amp;", "&").partition("#")[0] if lasting else tab.url,
        title=_pages.text(root, "#activity-name")
        or _pages.attribute(root, 'meta[property="og:title"]', "content"),
        author=_pages.text(root, "#js_name", ".profile_nickname"),
        writer=_pages.text(root, "#js_author_name"),
        published=china_time(stamp[1] if stamp else _pages.text(root, "#publish_time")),
        location=_pages.text(root, "#js_ip_wording"),
        text=seedb.html_markdown(_pages.unlazy(body, "data-src")),
    )
