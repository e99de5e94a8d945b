"""Site functions on the real responses that PyGithub (LGPL) and PRAW (BSD) recorded for their own tests.

The responses come with those projects' source packages, and are not kept here.
"""

import ast
import json
import re
import sys
import tarfile

import pytest

from tests.apps.installs import installed, run


def source(package):
    def install(folder):
        name = package.partition("==")[0]
        run(sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", name, "-d", folder, package)
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder, filter="data")

    return next(installed("source", [package], install).glob("*/tests"))


def from_pygithub(name):
    """Each exchange is ten lines: scheme, method, host, port, path, headers, body, status, headers, body."""
    text = (source("pygithub==2.11.0") / "ReplayData" / f"{name}.txt").read_text("utf-8")
    for exchange in re.split(r"(?m)^https\n", text)[1:]:
        method, host, _, path, _, _, status, headers, body = exchange.split("\n")[:9]
        link = {name: value for name, value in ast.literal_eval(headers) if name.lower() == "link"}
        if method == "GET":
            yield {
                "url": f"https://{host}{path}",
                "status": int(status),
                "headers": link,
                "json": json.loads(body),
            }


def from_praw(name):
    """PRAW asks oauth.reddit.com for the same listings that the site serves as `.json`."""
    cassette = source("praw==8.0.3") / "integration/cassettes" / f"{name}.json"
    for exchange in json.loads(cassette.read_text("utf-8"))["interactions"]:
        if found := re.match(r"https://oauth\.reddit\.com([^?]*?)/?(\?.*)", exchange["request"]["uri"]):
            body = json.loads(exchange["response"]["body"]["string"])
            yield {"url": f"https://www.reddit.com{found[1]}.json{found[2]}", "json": body}


CASES = [
    ("github.com", "Repository.setUp", ["repo", "PyGithub/PyGithub"], 1, {"score": 7122, "watchers": 111}),
    ("github.com", "Issue.setUp", ["issue", "PyGithub/PyGithub#28"], 1, {"state": "closed", "comments": 3}),
    (
        "github.com",
        "GitRelease.testGetLatestRelease",
        ["releases", "rickrickston123/RepoTest", "--latest"],
        1,
        {"id": "v1.0", "text": "Body"},
    ),
    ("github.com", "NamedUser.testAttributesOfOtherUser", ["user", "nvie"], 1, {"followers": 296}),
    (
        "github.com",
        "PaginatedList.testSearchWithCompleteResults",
        ["code", '"profile = black" in:file language:toml', "--limit", 5],
        5,
        {"repo": "busdos/cloud-protocols"},
    ),
    (
        "reddit.com",
        "TestSubreddit.test_search",
        ["search", "praw oauth search", "--subreddit", "all", "--limit", 3],
        3,
        {"id": "3gpbiu", "comments": 21},
    ),
    (
        "reddit.com",
        "TestRedditorListings.test_submissions__new",
        ["user_posts", "spez", "--limit", 100],
        100,
        {"id": "434h6c", "score": 2079},
    ),
    (
        "reddit.com",
        "TestRedditor.test_moderated",
        ["subreddit", "announcements"],
        1,
        {"subscribers": 47456009},
    ),
]


@pytest.mark.parametrize(("site", "cassette", "words", "count", "first"), CASES)
def test_a_function_reads_real_responses(running_seedb, tmp_path, site, cassette, words, count, first):
    read = from_pygithub if site == "github.com" else from_praw
    path = tmp_path / "responses.json"
    path.write_text(json.dumps(list(read(cassette))))
    found = running_seedb.records("call", site, "--har", path, *words)
    assert (len(found), {key: found[0][key] for key in first}) == (count, first)
