SITE = "reddit.com"
HOME = "https://www.reddit.com"
MOVED = {
    "hot.json.gz": f"{HOME}/r/popular/hot.json",
    "comments.json.gz": f"{HOME}/comments/3hahrw.json",
    "morechildren.json": f"GET {HOME}/api/morechildren.json",
    "user_about.json": f"{HOME}/user/PyAPITestUser3/about.json",
}


def test_posts_and_user_on_real_responses(real):
    reddit = real(SITE, only=["hot.json.gz", "user_about.json"], moved=MOVED)
    posts = reddit("posts", "r/popular", "--limit", 100)
    assert len(posts) == 100
    assert (posts[0]["id"], posts[0]["score"], posts[0]["comments"]) == ("1skjxta", 546, 495)
    assert posts[0]["link"] == "https://streamable.com/ql7tuy"
    (user,) = reddit("user", "u/PyAPITestUser3")
    assert (user["score"], user["published"]) == (1, "2011-11-29T07:49:13+00:00")


def test_a_real_thread_is_unfolded_in_place(real):
    reddit = real(SITE, only=["comments.json.gz", "morechildren.json"], moved=MOVED)
    replies = reddit("comments", "https://redd.it/3hahrw", "--limit", 999)
    assert len(replies) == 476 + 11
    assert (replies[0]["author"], replies[0]["score"]) == ("johnnwho", 1136)
    assert [(reply["id"], reply["depth"]) for reply in replies[188:191]] == [
        ("cu5pg2h", 1),
        ("cu5pjjs", 2),
        ("cu5pr04", 3),
    ]
    assert reddit("post", "t3_3hahrw")[0]["score"] == 11702
    (page,) = reddit("read", f"{HOME}/r/funny/comments/3hahrw/ba_dum_tsss/")
    assert page["title"] == "Ba Dum Tsss"
    assert "543 comments, 476 of them here" in page["content"] and "## johnnwho (+1136)" in page["content"]


def test_search_pipes_into_comments(answering):
    reddit = answering(SITE)
    found = reddit.cli(*reddit.words, *reddit.har, "search", "sqlite", "--limit", 1)
    replies = reddit("comments", "-", stdin=found)
    assert [(reply["id"], reply["depth"]) for reply in replies] == [
        ("c1", 0),
        ("c2", 1),
        ("c3", 2),
        ("c4", 0),
        ("c5", 1),
    ]
    assert [reply["id"] for reply in reddit("comments", replies[1]["url"])] == ["c2", "c3"]


def test_a_share_link_is_followed_and_a_picture_is_no_post(answering):
    post = {
        "id": "abc",
        "permalink": "/r/a/comments/abc/",
        "title": "A",
        "subreddit": "a",
        "score": 1,
        "num_comments": 0,
    }
    reddit = answering(
        SITE,
        {"url": f"{HOME}/r/a/s/XyZ", "redirect": f"{HOME}/r/a/comments/abc/a/?share_id=1"},
        {
            "url": f"{HOME}/comments/abc.json",
            "json": [{"data": {"children": rows}} for rows in ([{"data": post}], [])],
        },
    )
    assert reddit("post", f"{HOME}/r/a/s/XyZ")[0]["id"] == "abc"
    reddit.fails("EMPTY", "comments", "abc")
    reddit.fails("BAD_VALUE", "post", "https://i.redd.it/abc.png")
