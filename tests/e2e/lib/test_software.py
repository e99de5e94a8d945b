"""The modules that take `--site`, on made-up answers. tests/apps runs them against the real software."""

import pytest

HEADS = {
    "mediawiki": '<link rel="EditURI" href="//elsewhere.example/in/api.php?action=rsd">',
    "gitea": '<link rel="stylesheet" href="/in/assets/css/index.css?v=9">'
    '<link rel="stylesheet" href="/in/assets/css/theme-forgejo-auto.css">',
    "wordpress": '<link rel="https://api.w.org/" href="/in/wp-json/">',
}
TEXT = "<title>Town</title><p>The harbour has ten shops, and boats come in every day."


@pytest.mark.parametrize("name", HEADS)
def test_read_lists_the_softwares_functions_with_the_site_filled_in(cli, site, name):
    url = site.page(HEADS[name] + TEXT)
    listed = cli.json("read", url)["functions"]
    assert listed[0].startswith(f"seedb call {name} search")
    assert all(line.endswith(f" --site {site.url('/in')}") for line in listed)
    assert cli("read", url).count(site.url("/in")) == 1


def test_read_lists_none_for_a_look_alike_or_a_folder_that_a_shell_would_act_on(cli, site):
    for head in (
        '<link rel="stylesheet" href="/assets/css/index.css">',
        '<link rel="EditURI" href="/$(id)/api.php">',
    ):
        assert not cli.json("read", site.page(head + TEXT)).get("functions")


@pytest.mark.parametrize("name", HEADS)
def test_a_site_that_runs_something_else_is_named(answering, name):
    other = answering(name, {"url": "https://shop.example/*", "html": TEXT})
    assert "does not answer as a" in other.fails("BAD_VALUE", "search", "x", "--site", "shop.example")
    other.fails("BAD_VALUE", "search", "x", "--site", "file:///notes")
    other.fails("USAGE", "history" if name == "mediawiki" else "comments", "a/b#1")


def test_the_policy_judges_the_site_and_not_the_modules_name(own_cli, site):
    general = {"server": site.url(""), "articlepath": "/wiki/$1"}
    site.routes["/api.php"] = {"query": {"general": general, "allpages": [{"pageid": 1, "title": "Harbour"}]}}
    words = "call", "mediawiki", "pages", "--site"
    (own_cli.home / "policy.toml").write_text('[sites]\n"*" = "deny"\n"127.0.0.1" = "read"\n')
    assert own_cli.records(*words, site.url())[0]["url"] == site.url("/wiki/Harbour")
    site.asked.clear()
    own_cli.fails("DENIED", *words, site.url("/", "localhost"))
    assert not [asked for asked in site.asked if asked.path == "/api.php"]


def test_a_wiki_with_short_addresses_and_a_search_engine_of_its_own(answering):
    api = "https://wiki.example/w/api.php"
    general = {"server": "//wiki.example", "articlepath": "/wiki/$1"}
    hits = {"query": {"search": [{"pageid": 1, "title": "A b", "snippet": "<b>a</b>"}]}}
    wiki = answering(
        "mediawiki",
        {
            "url": "https://wiki.example/*",
            "status": 404,
            "html": f'<link rel="EditURI" href="{api}?action=rsd">',
        },
        {"url": f"{api}?meta=siteinfo", "json": {"query": {"general": general}}},
        {"url": f"{api}?srwhat=title", "json": {"error": {"code": "search-title-disabled"}}},
        {"url": f"{api}?srwhat=text", "json": hits},
        {"url": f"{api}?page=A_b/c", "json": {"parse": {"title": "A b/c", "revid": 7, "text": "<p>Tea"}}},
    )
    assert wiki("search", "a", "--site", "wiki.example")[0]["url"] == "https://wiki.example/wiki/A_b"
    assert wiki("page", "https://wiki.example/wiki/A_b/c")[0]["text"] == "Tea"


def test_a_private_issue_whose_page_shows_too_few_comments_is_incomplete(answering):
    base = "https://code.example/git"
    issue = f"{base}/ada/plans/issues/1"
    page = (
        "<script>config = {appSubUrl: '\\/git'}</script><a data-url='/git/user/logout'></a>"
        "<div class=timeline><div class='timeline-item comment' id=issuecomment-5>"
        "<div class=raw-content>Mended.</div></div></div>"
    )
    forge = answering(
        "gitea",
        {"url": issue, "html": page},
        {"url": f"{base}/api/v1/*", "status": 404, "json": {}},
        {"url": f"{issue}/info", "json": {"html_url": issue, "comments": 2}},
    )
    assert [one["text"] for one in forge.incomplete("comments", issue)] == ["Mended."]


def test_a_blog_in_a_folder_whose_api_is_closed_to_guests(answering):
    home, link = (
        "https://news.example/blog/",
        '<https://news.example/blog/wp-json/>; rel="https://api.w.org/"',
    )
    closed = {"status": 401, "json": {"code": "rest_not_logged_in"}, "headers": {"link": link}}
    post = {"id": 7, "link": f"{home}tea/", "content": {"rendered": "<p>Tea"}}
    blog = answering(
        "wordpress",
        {"url": f"{home}tea/?rest_route=/", **closed},
        {
            "url": f"{home}tea/",
            "html": f'<link rel=alternate type=application/json href="{home}wp-json/wp/v2/posts/7">',
        },
        {"url": f"{home}wp-admin/admin-ajax.php", "text": "0a1b2c3d4e"},
        {"url": home, "json": post},
    )
    assert blog("post", post["link"])[0]["text"] == "Tea"
