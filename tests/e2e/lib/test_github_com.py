SITE = "github.com"
API = "https://api.github.com"


def test_search_and_trending_on_real_responses(real):
    github = real(SITE)
    found = github("search", "github language:Python", "--sort", "stars", "--limit", 30)
    assert len(found) == 30
    assert (found[0]["id"], found[0]["score"], found[0]["forks"]) == ("kennethreitz/legit", 3036, 118)
    trending = github("trending")
    assert len(trending) == 25
    assert (trending[0]["id"], trending[0]["score"], trending[0]["gained"]) == (
        "smol-ai/developer",
        5096,
        1582,
    )


def test_issues_and_comments_on_real_responses(real):
    github = real(SITE)
    issues = github("issues", "git@github.com:PyGithub/PyGithub.git", "--state", "closed")
    assert [issue["id"].partition("#")[2] for issue in issues] == ["3364", "3337", "3336", "3335", "28"]
    assert (issues[0]["author"], issues[0]["comments"], issues[0]["tags"]) == ("arash77", 8, ["bug"])
    replies = github("comments", "https://github.com/PyGithub/PyGithub/issues/3372#issuecomment-1")
    assert (len(replies), replies[0]["id"], replies[0]["author"]) == (4, "3291867079", "iarspider")


def test_a_page_of_only_pull_requests_does_not_end_the_issues(answering):
    assert [issue["id"] for issue in answering(SITE)("issues", "python/cpython")] == ["python/cpython#100000"]


def test_the_reader_leaves_what_the_api_cannot_see_to_the_browser(answering):
    github = answering(SITE, {"url": f"{API}/repos/ada/private", "status": 404})
    assert github("read", "https://github.com/ada/private") == []
    assert github("read", "https://github.com/ada/private/blob/main/a.py") == []
    github.fails("BAD_VALUE", "repo", "ada/..")


def test_only_pull_requests_are_merged(answering):
    (asked,) = answering(SITE).queries("issues", "a/b", "--query", "is:merged crash", "--limit", 1)
    assert asked["q"] == "is:merged crash repo:a/b is:pr"


def test_a_search_that_fails_is_not_called_empty(answering):
    def answered(status, **body):
        return answering(SITE, {"url": f"{API}/search/issues", "status": status, "json": body})

    search = ("issues", "a/b", "--kind", "pr")
    answered(200, incomplete_results=True, items=[]).fails("TIMEOUT", *search)
    unknown = {"message": "The listed users and repositories cannot be searched"}
    answered(422, message="Validation Failed", errors=[unknown]).fails("NOT_FOUND", *search)
    hurried = answered(403, message="You have exceeded a secondary rate limit.")
    assert "wait some minutes" in hurried.fails("BLOCKED", *search)


def test_a_search_past_its_reach_is_incomplete(answering):
    row = {"html_url": "https://github.com/a/b", "full_name": "a/b", "stargazers_count": 1}
    last = {
        "url": "https://api.github.com/search/repositories",
        "json": {"total_count": 5000, "items": [row]},
    }
    assert "1 of 5,000" in answering(SITE, last).fails("INCOMPLETE", "search", "x")
