SITE = "linux.do"


def test_every_form_of_address_names_the_topic_and_not_a_post(answering):
    addresses = [
        f"https://linux.do/t/{path}" for path in ("topic/1000/7", "1000/7", "1000", "2026-plans/1000")
    ]
    posts = answering(SITE)("topic", "-", stdin="\n".join(addresses))
    assert [(post["floor"], post["score"]) for post in posts] == [(1, 1), (2, 2), (3, 3)] * 4


def test_search_stops_at_the_last_page_that_discourse_allows(answering):
    url = "https://linux.do/search.json"
    pages = [
        {
            "url": f"{url}?page={n}",
            "json": {"posts": [{"topic_id": n}], "topics": [{"id": n, "title": "a", "posts_count": 1}]},
        }
        for n in range(1, 11)
    ]
    forum = answering(SITE, *pages, {"url": f"{url}?page=11", "status": 400})
    assert len(forum.incomplete("search", "a", "--limit", 999)) == 10


def test_a_missing_topic_is_a_login_wall_only_to_a_guest(answering):
    missing = {"url": "https://linux.do/*", "status": 404, "json": {}}
    member = {"url": "https://linux.do/session/current.json", "json": {"current_user": {"username": "a"}}}
    answering(SITE, missing).fails("NEED_LOGIN", "topic", 1)
    answering(SITE, missing, member).fails("NOT_FOUND", "topic", 1)


def test_a_topics_author_is_its_first_poster(answering):
    topic = {"id": 1, "title": "a", "posts_count": 2, "posters": [{"user_id": 8}, {"user_id": 7}]}
    users = [{"id": 7, "username": "last"}, {"id": 8, "username": "first"}]
    feed = {
        "url": "https://linux.do/latest.json",
        "json": {"users": users, "topic_list": {"topics": [topic]}},
    }
    assert answering(SITE, feed)("feed")[0]["author"] == "first"
