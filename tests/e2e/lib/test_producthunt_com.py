SITE = "producthunt.com"


def test_posts_on_a_real_feed(real):
    posts = real(SITE)("posts")
    assert (len(posts), posts[0]["id"], posts[0]["title"]) == (5, "1310689", "Drops")
    assert posts[0]["text"] == "Discover new music through moments your friends love"


def test_a_product_is_merged_from_several_results(answering):
    (product,) = answering(SITE)("product", "https://www.producthunt.com/products/notion?ref=x")
    assert (product["rating"], product["followers"], product["author"]) == (4.5, 30, "Ada Example")
