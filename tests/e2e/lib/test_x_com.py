SITE = "x.com"
POST = "1649191520250245121"


def test_search_on_a_real_response_gives_long_posts_whole(real):
    posts = real(SITE, only=["search.json.gz"])("search", "tesla", "--limit", 99)
    assert len(posts) == 20
    assert (posts[0]["id"], posts[0]["author"], posts[0]["views"]) == ("2074976613713031490", "piloly", 25900)
    assert posts[0]["text"].endswith("(~60% of Tesla sales in Europe)") and len(posts[0]["media"]) == 4
    assert sum("quoted" in post for post in posts) == 5
    assert not any("//t.co/" in post.get("text", "") for post in posts)


def test_a_list_that_the_page_stops_loading_says_so(real):
    x = real(SITE, only=["search.json.gz"])
    few, many = (x.cli(*x.words, *x.har, "search", "tesla", "--limit", limit).err for limit in (5, 99))
    assert few == "" and "may be incomplete" in many


def test_thread_and_read_on_a_real_response(real):
    x = real(SITE, only=["tweet_details.json.gz"])
    posts = x("thread", f"https://twitter.com/TwitterDev/status/{POST}?s=20")
    assert (len(posts), posts[0]["score"], posts[1]["parent"]) == (37, 426, POST)
    (page,) = x("read", f"https://x.com/XDevelopers/status/{POST}")
    assert page["content"].startswith("## XDevelopers (+426)\nToday, we are deprecating")
    x.fails("NOT_FOUND", "thread", "1")


def test_user_and_tweets_on_real_responses(real):
    x = real(SITE, only=["user_by_login.json", "user_tweets.json.gz"])
    (user,) = x("user", "@XDevelopers")
    assert (user["id"], user["followers"], user["posts"]) == ("2244994945", 695695, 4319)
    pinned, repost = x("tweets", user["url"], "--limit", 2)
    assert pinned["pinned"] and pinned["text"].endswith("http://developer.x.com")
    assert (repost["author"], repost["reposted_by"], repost["score"]) == ("benjitaylor", "XDevelopers", 674)


def test_advertisements_and_tombstones_are_no_posts(answering):
    posts = answering(SITE)("search", "sqlite")
    assert [post["text"] for post in posts] == ["Tables & trees https://example.com/", "One file."]


def test_a_trends_address_is_searched_for_its_words_and_is_no_profile(answering):
    nothing = {"search_by_raw_query": {"search_timeline": {"timeline": {"instructions": []}}}}
    page = {"url": "https://x.com/search", "html": ""}
    x = answering(
        SITE, page, {"url": "https://x.com/i/api/graphql/1/SearchTimeline", "json": {"data": nothing}}
    )
    trend = "https://x.com/search?q=%23Tea%20time"
    assert "nothing matches '#Tea time'" in x.fails("EMPTY", "search", trend)
    x.fails("BAD_VALUE", "tweets", trend)
    x.fails("BAD_VALUE", "user", "https://x.com/i/status/20")
