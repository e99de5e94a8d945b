SITE = "producthunt.com"


def test_posts_on_a_real_feed(real):
    posts = real(SITE)("posts")
    assert (len(posts), posts[0]["id"], posts[0]["title"]) == (5, "1310689", "Drops")
    assert posts[0]["text"] == "Discover new music through moments your friends love"


def test_a_product_is_merged_from_several_results(answering):
    (product,) = answering(SITE)("product", "https://www.producthunt.com/products/notion?ref=x")
    assert (product["rating"], product["followers"], product["author"]) == (4.5, 30, "Ada Example")


def test_the_general_feed_does_not_pass_for_a_categorys(answering):
    def feed(query, *ids):
        entries = "".join(f"<entry><id>Post/{id}</id><title>Launch</title></entry>" for id in ids)
        text = f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'
        return {"url": f"https://www.producthunt.com/feed{query}", "text": text}

    hunt = answering(SITE, feed("", 1, 2), feed("?category=games", 2), feed("?category=gmaes", 2, 1))
    assert [post["id"] for post in hunt("posts", "games")] == ["2"]
    hunt.fails("NOT_FOUND", "posts", "gmaes")


def test_a_first_page_does_not_pass_for_the_whole_list(answering):
    hunt = answering(SITE)
    one, many = (hunt.cli(*hunt.words, *hunt.har, "search", "notes", "--limit", n).err for n in (1, 99))
    assert one == "" and "only its first page" in many
