SITE = "v2ex.com"


def test_everything_on_real_responses(real):
    v2ex = real(SITE)
    hot = v2ex("hot")
    assert (len(hot), hot[0]["id"], hot[0]["comments"], hot[0]["node"]) == (9, "1236394", 92, "programmer")
    (topic,) = v2ex("topic", "https://www.v2ex.com/t/1000#reply14")
    assert (topic["title"], topic["author"]) == ("Google App Engine x MobileMe", "Livid")
    assert topic["published"] == "2010-07-27T08:58:49+08:00"
    (reply,) = v2ex("replies", 1)
    assert (reply["floor"], reply["author"], reply["score"]) == (1, "Jay", 5)
    assert reply["text"].endswith("憋死我了。\n\nnice work~")
    (hit,) = v2ex("search", "集群", "--limit", 1)
    assert (hit["id"], hit["author"], hit["published"]) == (
        "303776",
        "jasonailu",
        "2016-09-04T01:37:41+00:00",
    )
    assert "## Replies\n\n**#1 Jay** 很高兴" in v2ex("read", topic["url"])[0]["content"]


def test_a_challenge_is_asked_again_from_a_tab(answering):
    url = "https://www.v2ex.com/api/topics/hot.json"
    challenge = {"url": url, "status": 403, "html": "<title>Just a moment...</title>"}
    v2ex = answering(SITE, challenge, {"url": url, "json": [{"id": 1, "title": "你好"}]})
    assert v2ex("hot")[0]["title"] == "你好"


def test_a_missing_topic_is_not_one_without_replies(answering):
    api = "https://www.v2ex.com/api"
    none = [{"url": f"{api}/{path}", "json": []} for path in ("replies/show.json", "topics/show.json?id=1")]
    v2ex = answering(SITE, *none, {"url": f"{api}/topics/show.json?id=2", "json": [{"id": 2}]})
    v2ex.fails("NOT_FOUND", "replies", 1)
    v2ex.fails("EMPTY", "replies", 2)


def test_a_spent_allowance_names_its_end_and_a_home_page_is_a_link(answering):
    headers = {"x-rate-limit-remaining": 0, "x-rate-limit-reset": 1767229200}
    spent = {"url": "https://www.v2ex.com/api/topics/hot.json", "status": 403, "headers": headers, "json": {}}
    member = {"username": "a", "website": "example.com"}
    v2ex = answering(SITE, spent, {"url": "https://www.v2ex.com/api/members/show.json", "json": member})
    assert "2026-01-01T01:00:00+00:00" in v2ex.fails("BLOCKED", "hot")
    assert v2ex("user", "a")[0]["link"] == "http://example.com"
