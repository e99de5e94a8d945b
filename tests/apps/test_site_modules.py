"""The modules `mediawiki`, `gitea` and `wordpress` against the real software, as a guest and signed in.

With SEEDB_RECORD=1, the run of the examples also renews their recordings in lib/.
"""

import contextlib
import os
import shlex

import pytest

from tests.apps import site_software
from tests.apps.servers import PASSWORD
from tests.apps.site_software import HOSTS, PIERS
from tests.site.cli import scratch_seedb
from tests.site.server import OFFLINE_FLAGS

LOGINS = {
    "mediawiki": ("/index.php?title=Special:UserLogin", "#wpName1", "#wpPassword1"),
    "gitea": ("/user/login", "#user_name", "#password"),
    "wordpress": ("/wp-login.php", "#user_login", "#user_pass"),
}


class Installation:
    """A running site, and a seedb whose browser reaches it by the name in the examples."""

    def __init__(self, name, folder, cli):
        self.name, self.folder, self.cli, self.url = name, folder, cli, f"http://{HOSTS[name]}"

    def __call__(self, *words, **how):
        return self.cli.records("call", self.name, *words, "--site", self.url, **how)

    def fails(self, code, *words):
        return self.cli.fails(code, "call", self.name, *words, "--site", self.url)

    def titles(self, *words):
        return [row["title"] for row in self(*words, "--limit", 1000)]

    @contextlib.contextmanager
    def signed_in(self):
        path, user, password = LOGINS[self.name]
        self.cli("open", self.url + path)
        self.cli("fill", user, "tester")
        self.cli("fill", password, PASSWORD, "--submit")
        try:
            yield
        finally:
            self.cli("cookies", "clear", self.url)


@pytest.fixture(scope="module")
def site(request, tmp_path_factory):
    name, folder = request.param, tmp_path_factory.mktemp(request.param)
    with getattr(site_software, name)(folder) as url:
        rule = f"MAP {HOSTS[name]} {url.removeprefix('http://')}, MAP *.test"
        flags = shlex.join(flag.replace("MAP *.test", rule) for flag in OFFLINE_FLAGS)
        with scratch_seedb(SEEDB_CHROME_ARGS=flags) as cli:
            yield Installation(name, folder, cli)


def on(*names):
    return pytest.mark.parametrize("site", names, indirect=True)


@on(*HOSTS)
def test_the_examples_run_live(site):
    # WordPress shows revisions only to an editor.
    with site.signed_in() if site.name == "wordpress" else contextlib.nullcontext():
        outcomes = site.cli.records("lib", "test", site.name, *["--record"] * ("SEEDB_RECORD" in os.environ))
    assert {outcome["status"] for outcome in outcomes} == {"passed"}


@on(*HOSTS)
def test_read_lists_functions_that_run(site):
    page = site("search", "harbour", "--limit", 1)[0]["url"]
    listed = site.cli.json("read", page)["functions"]
    assert listed[0] == f"seedb call {site.name} search {'QUERY ' * (site.name != 'gitea')}--site {site.url}"
    assert site.cli.records(*shlex.split(listed[0].replace("QUERY", "harbour"))[1:])
    site.cli("open", page)
    assert site.cli.json("read")["functions"] == listed


@on(*HOSTS)
def test_the_policy_judges_the_site_and_not_the_modules_name(site):
    policy = site.cli.home / "policy.toml"
    try:
        policy.write_text(f'[sites]\n"*" = "deny"\n"{HOSTS[site.name]}" = "read"\n')
        assert site("search", "harbour")
        policy.write_text(f'[sites]\n"{HOSTS[site.name]}" = "deny"\n')
        site.fails("DENIED", "search", "harbour")
    finally:
        policy.unlink()


@on("mediawiki")
def test_a_wikis_lists_are_whole(site):
    piers = {f"Pier {n}" for n in range(1, PIERS + 1)}
    assert sorted(site.titles("search", "berths")) == sorted(piers)
    assert site.titles("search", "harbour")[0] == "Harbour"
    assert set(site.titles("category", "Piers")) == set(site.titles("category", "Category:Piers")) == piers
    assert set(site.titles("pages", "Pier")) == piers
    assert set(site.titles("backlinks", "Harbour")) == piers | {"Port"}
    assert site.titles("changes")[0] == "Café & Bar/Menu?"
    site.fails("EMPTY", "search", "zeppelin")


@on("mediawiki")
def test_a_wiki_page_and_its_history(site):
    (page,) = site("page", "Port")
    assert page["title"] == "Harbour" and "## History" in page["text"] and "| 1900 | 12 |" in page["text"]
    edits = site.cli.records("call", "mediawiki", "history", page["url"])
    assert [edit["text"] for edit in edits] == ["Add history", "Add shops", "Start"]
    assert site("page", edits[2]["url"], "--source")[0]["text"] == "'''Harbour''' is a town."
    (odd,) = site("pages", "Caf")
    assert site("page", "-", stdin=odd["url"])[0]["text"] == "Tea is served."
    site.fails("NOT_FOUND", "page", "Nowhere")
    site.fails("NOT_FOUND", "history", "Nowhere")


@on("mediawiki")
def test_a_private_wiki_needs_the_browsers_login(site):
    (site.folder / "private").touch()
    try:
        site.fails("NEED_LOGIN", "page", "Harbour")
        with site.signed_in():
            assert "ten shops" in site("page", "Harbour")[0]["text"]
    finally:
        (site.folder / "private").unlink()


@on("gitea")
def test_a_public_repository(site):
    assert site.titles("search") == ["tester/harbour"]
    assert site.titles("issues", "tester/harbour", "--state", "all") == [
        f"Pier {n} leaks" for n in range(55, 0, -1)
    ]
    assert site.titles("issues", "--state", "closed") == ["Pier 2 leaks"]
    assert site.titles("issues", "tester/harbour", "--kind", "pr") == ["Add a crane"]
    assert site.titles("commits", "tester/harbour") == [
        "Add pier 3",
        "Add pier 2",
        "Add pier 1",
        "Initial commit",
    ]
    assert [one["text"] for one in site("comments", f"{site.url}/tester/harbour/issues/1")][::2] == [
        "I saw it too.",
        "Mended.",
    ]
    assert site("file", f"{site.url}/tester/harbour/src/branch/main/piers/2.txt")[0]["text"] == "2 berths\n"
    assert "seedb login" in site.fails("NOT_FOUND", "issues", "tester/harbour-plans")


@on("gitea")
def test_a_private_repository_gives_what_the_api_gives_of_its_public_twin(site):
    def both(function, suffix, *words):
        for name in ("harbour", "harbour-plans"):
            found = site(function, f"tester/{name}{suffix}", *words)
            assert all(row["url"].startswith(f"{site.url}/tester/{name}/") for row in found)
            yield [{key: key in ("url", "id", "published") or row[key] for key in row} for row in found]

    with site.signed_in():
        assert sorted(site.titles("search", "harbour")) == ["tester/harbour", "tester/harbour-plans"]
        assert len(site.titles("issues", "--state", "all")) == 110
        for call in [
            ("issues", "", "--limit", 1000),
            ("issues", "", "--kind", "pr"),
            ("issues", "", "--state", "closed"),
            ("issue", "#1"),
            ("issue", "#56"),
            ("comments", "#1"),
            ("commits", ""),
            ("commits", "", "--branch", "crane"),
            ("file", "", "piers/3.txt"),
        ]:
            public, private = both(*call)
            assert public == private, call
        site.fails("EMPTY", "comments", "tester/harbour-plans#3")
        site.fails("NOT_FOUND", "issue", "tester/harbour-plans#999")


@on("wordpress")
def test_a_blogs_lists_are_whole(site):
    assert site.titles("posts", "--category", "piers") == [f"Pier {n}" for n in range(PIERS, 0, -1)]
    assert len(site.titles("search", "berths")) == PIERS
    assert site.titles("posts", "--tag", "sea") == ["Harbour & town"]
    assert "About the harbour" in site.titles("posts", "--kind", "pages")
    assert {row["id"]: row["posts"] for row in site("categories")}["piers"] == PIERS
    site.fails("NOT_FOUND", "posts", "--category", "nothing")


@on("wordpress")
def test_a_post_and_its_comments(site):
    (post,) = site("post", "harbour")
    assert (post["author"], post["text"]) == ("tester", "A town with **ten** shops.\n\n## History\n\nOld.")
    assert site("post", post["url"]) == site("post", 500) == [post]
    thread = [(one["text"], one["depth"]) for one in site("comments", post["url"])]
    assert thread == [("Which shops?", 0), ("Bakers.", 1), ("Nice town.", 0)]
    assert site("comments", 500)[0]["published"] == "2024-01-01T08:00:00+00:00"
    assert site("post", "about")[0]["type"] == "page"
    assert site("post", 901)[0]["protected"]
    site.fails("NOT_FOUND", "post", "nowhere")


@on("wordpress")
def test_drafts_and_revisions_need_the_browsers_login(site):
    private = [("post", 900), ("history", 500), ("posts", "--status", "draft")]
    for call in private:
        site.fails("NEED_LOGIN", *call)
    with site.signed_in():
        (draft,), revisions, drafts = (site(*call) for call in private)
    assert (draft["text"], [one["title"] for one in drafts]) == ("A new crane.", ["Harbour plans"])
    assert revisions[-1]["text"] == "A town with ten shops."
