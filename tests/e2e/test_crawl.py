import gzip
import time

import pytest

from tests.site.server import Reply, redirect

TEXT = "<p>" + "The harbour's warehouse sends its orders out every weekday at noon. " * 5


def page(title, *links, more=""):
    return (
        f"<title>{title}</title><h1>{title}</h1>{TEXT}"
        + "".join(f"<a href='{to}'>On</a> " for to in links)
        + more
    )


def titles(said):
    return sorted(one["title"] for one in said)


def crawl(cli, *words, **how):
    return cli.records("crawl", *words, "--delay", "0", **how)


@pytest.mark.core
def test_each_page_under_the_folder_is_read_once_with_the_login(cli, site):
    def private(asked):
        return page("Private") if asked.cookies.get("crawler") == "ada" else Reply("Who?", 401)

    links = ["a?y=2&x=1#top", "a?x=1&y=2&utm_source=mail", "moved", "private", "index.html", "gone", "away"]
    links += [
        "/other",
        "logo.png",
        "secret/x",
        "exit?action=logout",
        "drop?csrf=1",
        site.url("/docs/b", "localhost"),
    ]
    more = "<a href=bye>Sign out</a><a href=paid rel=nofollow>Ad</a>"
    sitemap = f"<url><loc>{site.url('/docs/lone')}</loc></url>"
    sitemap = f"<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>{sitemap}</urlset>"
    site.routes.update({
        "/in": Reply("In", headers={"Set-Cookie": "crawler=ada; Path=/; HttpOnly"}),
        "/robots.txt": f"User-agent: *\nDisallow: /*/secret/\nSitemap: {site.url('/maps.xml')}",
        "/maps.xml": f"<sitemapindex><sitemap><loc>{site.url('/map.gz')}</loc></sitemap></sitemapindex>",
        "/map.gz": gzip.compress(sitemap.encode()),
        "/docs": redirect("/docs/"), "/docs/": page("Start", *links, more=more),
        "/docs/a": page("A", "deep/b", "./"),
        "/docs/deep/b": page("B"), "/docs/moved": redirect("/docs/deep/b"), "/docs/private": private,
        "/docs/lone": page("Lone"), "/docs/away": redirect("/blog"), "/blog": page("Blog"),
    })  # fmt: skip
    cli("open", site.url("/in"))

    said = cli(
        "crawl", site.url("/docs"), "--delay", "0", "--out", "out", "--columns", "title,path", "-o", "text"
    )

    found = dict(line.split("\t") for line in said.splitlines())
    assert sorted(line.split("\t")[0] for line in said.splitlines()) == ["A", "B", "Lone", "Private", "Start"]
    assert found["B"].endswith("docs/deep/b.md") and "every weekday" in (cli.cwd / found["B"]).read_text()
    never = {
        "/other",
        "/docs/logo.png",
        "/docs/secret/x",
        "/docs/exit",
        "/docs/drop",
        "/docs/bye",
        "/docs/paid",
        "/docs/b",
    }
    assert never & {one.path for one in site.asked} == set()
    assert all(
        text in said.err for text in ("NOT_FOUND", "1 addresses that robots.txt", "3 links that may log out")
    )


def test_depth_match_and_limit(cli, site):
    site.routes.update(
        {f"/p/{n}": page(f"P{n}", f"/p/{n + 1}", "/news/1") for n in range(5)} | {"/news/1": page("News")}
    )
    start = site.url("/p/0")

    assert titles(crawl(cli, start, "--match", "/p/", "--depth", "2")) == ["P0", "P1", "P2"]
    assert titles(crawl(cli, start, "--match", "/news/")) == ["News", "P0"]
    site.asked.clear()
    assert titles(crawl(cli, start, "--match", "/p/", "--limit", "2")) == ["P0", "P1"]
    assert [one.path for one in site.asked if one.path.startswith("/p/")] == ["/p/0", "/p/1"]
    site.routes["/robots.txt"] = "User-agent: seedb\nDisallow: /"
    assert "--no-robots" in cli.fails("BLOCKED", "crawl", start)
    assert titles(crawl(cli, start, "--no-robots", "--depth", "0")) == ["P0"]


def test_only_pages_whose_scripts_add_to_them_are_rendered(cli, site):
    quiet = "<a href=#top>Top</a><script>var page = {}</script>".format
    priced = "<p>Price: <b id=price></b><script>price.textContent = 'euros' + {}</script>".format
    site.routes.update({f"/s/text{n}": page(f"Text {n}", more=quiet(n)) for n in range(6)})
    site.routes.update({f"/s/item{n}": page(f"Item {n}", more=priced(n)) for n in range(5)})
    site.routes["/s/app"] = (
        f"<title>App</title><body><script>document.write({page('App', 'drawn')!r})</script>"
    )
    site.routes["/s/"] = page("Start", *list(site.routes))
    site.routes["/s/drawn"] = page("Drawn")

    pages = {one["title"]: one for one in crawl(cli, site.url("/s/"))}

    assert all(f"euros{n}" in pages[f"Item {n}"]["content"] for n in range(5))
    assert sorted(pages[f"Text {n}"]["via"] for n in range(6)) == ["html"] * 3 + ["page"] * 3
    assert (pages["Start"]["via"], pages["App"]["via"], pages["Drawn"]["via"]) == ("html", "page", "html")


@pytest.mark.parametrize("render", ["auto", "always"])
def test_retry_after_is_waited_for_and_a_failed_page_makes_the_crawl_incomplete(cli, site, render):
    times = []

    def busy(asked):
        times.append(time.monotonic())
        return page("Busy") if len(times) > 2 else Reply("Slow down", 429, {"Retry-After": "1"})

    site.routes.update({"/": page("Start", "busy", "broken"), "/busy": busy, "/broken": Reply("Oops", 500)})

    said = cli("crawl", site.url("/"), "--delay", "0", "--render", render, "--columns", "title", exits=1)

    assert sorted(said.splitlines()) == ['{"title":"Busy"}', '{"title":"Start"}'] and times[2] - times[1] >= 1
    assert "[INCOMPLETE] 2 pages were read, and 1 failed" in said.err
