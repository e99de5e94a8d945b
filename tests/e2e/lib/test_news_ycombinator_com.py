SITE = "news.ycombinator.com"


def test_stories_and_item_on_real_responses(real):
    others = {"url": "https://hacker-news.firebaseio.com/v0/item/*.json", "json": None}
    hn = real(SITE, others)
    (story,) = hn("item", "https://news.ycombinator.com/item?id=39382092")
    assert story == {
        "url": "https://news.ycombinator.com/item?id=39382092",
        "id": "39382092",
        "type": "story",
        "title": "Quantitative test of guns germs and steel cultural transmission hypothesis",
        "link": "https://phys.org/news/2024-02-eurasia-dominant-east-west-axis.html",
        "author": "gradus_ad",
        "published": "2024-02-15T12:54:17+00:00",
        "score": 34,
        "comments": 15,
    }
    assert hn("stories", "--limit", 1) == [story]


def test_search_on_a_real_response(real):
    hits = real(SITE)("search", "", "--kind", "comment", "--sort", "new", "--limit", 2)
    assert len(hits) == 2
    assert (hits[0]["author"], hits[0]["published"]) == ("komali2", "2018-11-15T21:10:34+00:00")
    assert hits[0]["story"] == "https://news.ycombinator.com/item?id=18445714"
    assert "left/right check when my signal comes on.\n\nI don't have" in hits[0]["text"]


def test_comments_and_read_on_a_real_thread(real):
    hn = real(SITE)
    replies = hn("comments", 18562744)
    assert [(reply["id"], reply["author"], reply["depth"]) for reply in replies] == [
        ("18563919", "ynotcomb", 0),
        ("18564832", "nealpatil", 0),
        ("18568804", "santiagobasulto", 1),
        ("18562788", "becca_smth81", 0),
        ("18579192", "russdpale", 0),
    ]
    (page,) = hn("read", "https://news.ycombinator.com/item?id=18562744")
    assert page["title"] == "Show HN: RMOTR Notebooks – Free Online Data Science Environment"
    assert "Hello HN. We're happy" in page["content"] and "## ynotcomb\n" in page["content"]
    assert hn("read", "https://news.ycombinator.com/newest") == []


def test_search_pipes_into_comments(answering):
    hn = answering(SITE)
    found = hn.cli(*hn.words, *hn.har, "search", "sqlite")
    replies = hn("comments", "-", "--keep", "title", stdin=found.splitlines()[0])
    assert [(reply["id"], reply["depth"]) for reply in replies] == [("8870", 0), ("8871", 1), ("8873", 1)]
    assert replies[0]["title"] == "A database in one file"


def test_a_changed_shape_and_a_foreign_address_are_refused(answering):
    hn = answering(SITE, {"url": "https://hn.algolia.com/api/v1/search", "json": {"results": []}})
    assert "`hits`" in hn.fails("CHANGED", "search", "x")
    hn.fails("BAD_VALUE", "comments", "https://example.com/item?id=1")


def test_a_reply_to_a_removed_comment_is_not_read_as_one_to_its_neighbour(answering):
    def node(id, author=None, *children):
        return {"id": id, "author": author, "text": author and f"By {author}", "children": children}

    thread = {"id": 1, "title": "Story", "children": [node(2, "ann"), node(3, None, node(4, "bob")), node(5)]}
    hn = answering(SITE, {"url": "https://hn.algolia.com/api/v1/items/1", "json": thread})
    (page,) = hn("read", "https://news.ycombinator.com/item?id=1")
    assert page["content"] == "## ann\nBy ann\n\n## [deleted]\n\n> **bob**\n> By bob"


def test_days_count_back_from_now(answering):
    hn = answering(SITE)
    assert (
        hn.queries("search", "a&b", "--days", 1, "--limit", 1)[0]["numericFilters"]
        == "created_at_i>1767139200"
    )
    hn.fails("BAD_VALUE", "search", "x", "--days", 0)
