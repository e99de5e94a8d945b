SITE = "medium.com"


def test_user_on_a_real_feed(real):
    stories = real(SITE)("user", "https://vaidehijoshi.medium.com/")
    assert (len(stories), stories[0]["id"], stories[0]["author"]) == (10, "da2d2e21a6b2", "Vaidehi Joshi")
    assert stories[0]["url"] == "https://medium.com/@vaidehijoshi/on-thirty-da2d2e21a6b2"
    assert stories[0]["text"].startswith("I am fully aware") and stories[0]["text"].endswith("…")


def test_search_reads_the_page_when_it_asks_for_nothing(answering):
    card = '<article><a href="/@ada">Ada</a><a href="/@ada/files-0123456789ab?s=x"><h2>Files</h2></a>'
    (story,) = answering(SITE, {"url": "https://medium.com/search", "html": card})("search", "files")
    assert story == {
        "url": "https://medium.com/@ada/files-0123456789ab",
        "id": "0123456789ab",
        "title": "Files",
        "author": "Ada",
    }
