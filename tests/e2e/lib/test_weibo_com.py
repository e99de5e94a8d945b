import json

SITE = "weibo.com"
GUEST = {"url": "https://weibo.com/ajax/*", "json": {"ok": -100}}


def test_a_guest_gets_real_posts_from_the_mobile_site(real):
    posts = real(SITE, GUEST)("user_posts", "https://weibo.com/u/6279793937", "--limit", 11)
    first = posts[0]
    assert (first["url"], first["id"]) == ("https://weibo.com/6279793937/Kjc77D1jz", "4645748019299849")
    assert (first["published"], first["score"], first["comments"]) == (
        "2021-06-08T09:35:04+08:00",
        37053,
        2126,
    )
    assert first["pinned"] and first["truncated"] and "<a" not in first["text"]
    assert [index for index, post in enumerate(posts) if "repost_of" in post] == [3]


def test_a_long_post_gets_its_real_text(real, shared):
    cards = json.loads((shared / "sites" / SITE / "recorded/mobile_user_posts.json").read_bytes())["data"][
        "cards"
    ]
    shown = {"url": "https://m.weibo.cn/statuses/show", "json": {"ok": 1, "data": cards[2]["mblog"]}}
    (post,) = real(SITE, GUEST, shown)("post", "https://m.weibo.cn/detail/4649031014551911")
    assert post["text"].startswith("#明日方舟# 06月17日16:00闪断更新公告\n\n感谢您")
    assert post["text"].endswith("具体开服时间*") and "truncated" not in post
