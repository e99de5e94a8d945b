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


def test_the_mobile_sites_end_of_a_list_is_no_refusal(answering):
    end = {"ok": 0, "msg": "这里还没有内容", "data": {"cards": []}}
    ended = {"url": "https://m.weibo.cn/api/container/getIndex", "json": end}
    answering(SITE, GUEST, ended).fails("EMPTY", "user_posts", 1)


def test_each_address_names_its_own_user(answering):
    info = "https://weibo.com/ajax/profile/info"
    asked = ["custom=tea", "screen_name=tea", "uid=5"]
    users = [{"url": f"{info}?{key}", "json": {"data": {"user": {"idstr": key}}}} for key in asked]
    weibo = answering(SITE, *users)
    names = ["https://weibo.com/tea", "@tea", "https://weibo.com/n/tea", "https://m.weibo.cn/u/5"]
    found = weibo("user", "-", stdin="\n".join(names))
    assert [user["id"] for user in found] == ["custom=tea", "screen_name=tea", "screen_name=tea", "uid=5"]
    weibo.fails("BAD_VALUE", "user", "https://m.weibo.cn/detail/4649031014551911")


def test_a_shared_post_that_is_gone_and_a_hot_search_by_its_address(answering):
    gone = {"url": "https://weibo.com/ajax/*", "status": 400, "json": {"ok": 0, "message": "该微博不存在"}}
    weibo = answering(SITE, gone, {"url": "https://s.weibo.com/weibo", "html": '<p class="card-no-result">'})
    weibo.fails("NOT_FOUND", "post", "https://m.weibo.cn/6279793937/4649031014551911")
    assert "matches '#茶#'" in weibo.fails("EMPTY", "search", "https://s.weibo.com/weibo?q=%23%E8%8C%B6%23")
