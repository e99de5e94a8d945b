SITE = "archive.org"


def test_search_and_item_on_real_responses(real):
    archive = real(SITE)
    found = archive("search", "collection:nasa", "--limit", 99)
    assert (len(found), found[0]["author"], found[0]["type"]) == (50, "NASA/JPL-Caltech", "movies")
    (item,) = archive("item", "https://archive.org/details/nasa?tab=about")
    assert (item["title"], item["collections"]) == ("NASA Images", ["movies"])
    assert [file["bytes"] for file in item["files"]] == [38366, 66065]


def test_snapshots_on_a_real_index_come_without_its_repeats(real):
    found = real(SITE).incomplete("snapshots", "cnn.com", "--since", "2001-04-10")
    assert (len(found), found[0]["published"]) == (7, "2001-04-10T21:39:30+00:00")
    assert found[0]["url"] == "https://web.archive.org/web/20010410213930/http://www.cnn.com:80/"


def test_a_capture_pipes_into_text(answering):
    archive = answering(SITE)
    (capture,) = archive("wayback", "example.com")
    assert archive("text", "-", stdin=capture["url"])[0]["title"] == "Example"
    archive.fails("BAD_VALUE", "wayback", "example.com", "--at", "last week")


def test_a_captured_refusal_is_not_the_archives_own(answering):
    headers = {"memento-datetime": "Thu, 01 Jan 2015 00:00:00 GMT"}
    archive = answering(SITE, {"url": "https://web.archive.org/web/*", "status": 403, "headers": headers})
    assert "when it was captured" in archive.fails("NOT_FOUND", "text", "example.com")
