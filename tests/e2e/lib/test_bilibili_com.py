import json
import runpy

from seedb.common.places import bundled

SITE = "bilibili.com"
API = "https://api.bilibili.com"
VIDEO = "BV1GJ411x7h7"
VIEW = "view_BV1GJ411x7h7.json"
NAV = "nav_anonymous.json"


def data(path, data):
    return {"url": API + path, "json": {"code": 0, "data": data}}


KEYS = {"img_url": f"https://i0.hdslb.com/{'a' * 32}.png", "sub_url": f"https://i0.hdslb.com/{'b' * 32}.png"}
GUEST = data("/x/web-interface/nav", {"isLogin": False, "wbi_img": KEYS})
MEMBER = data("/x/web-interface/nav", {"isLogin": True, "mid": 7})


def test_video_read_and_user_on_real_responses(real):
    bili = real(SITE)
    (video,) = bili("video", f"https://www.bilibili.com/video/{VIDEO}/?spm_id_from=1")
    assert video == {
        "url": f"https://www.bilibili.com/video/{VIDEO}",
        "id": VIDEO,
        "title": "【官方 MV】Never Gonna Give You Up - Rick Astley",
        "author": "索尼音乐中国",
        "author_id": "486906719",
        "published": "2020-01-01T07:43:23+08:00",
        "views": 106018501,
        "score": 2925809,
        "comments": 233749,
        "seconds": 213,
        "coins": 1272221,
        "favorites": 1538823,
        "shares": 493425,
        "danmaku": 149603,
    }
    (page,) = bili("read", video["url"])
    assert page["content"] == "213 seconds, 106018501 views, 2925809 likes, 233749 comments"
    (user,) = bili("user", "https://space.bilibili.com/486906719/video")
    assert (user["title"], user["followers"], user["videos"]) == ("索尼音乐中国", 947952, 258891)
    assert "no part 2" in bili.fails("NOT_FOUND", "video", video["url"] + "?p=2")


def test_lists_on_real_responses(real):
    bili = real(SITE, only=[NAV, "rank.json", "popular.json", "dynamics.json"])
    first, second = bili("rank")
    assert (first["id"], first["views"], first["author"], second["rank"]) == (
        "BV1B8ZJYTEPg",
        9261802,
        "圆桌动漫",
        2,
    )
    assert bili("hot", "--limit", 1)[0]["reason"] == "9万点赞"
    posts = bili("dynamics", 161775300, "--limit", 13)
    assert (posts[0]["id"], posts[0]["score"], posts[0]["author"]) == (
        "916751749918752793",
        26249,
        "明日方舟",
    )
    assert [posts[7]["type"], posts[8]["type"]] == ["forward", "av"]
    assert "t.bilibili.com/" in posts[7]["link"] and "/video/BV" in posts[8]["link"]
    # The recording says that more exist, and none come.
    bili.fails("INCOMPLETE", "dynamics", 161775300, "--limit", 14)


def test_comments_on_real_responses(real):
    first, _ = real(SITE, only=[VIEW, "comments_paged.json"])("comments", VIDEO)
    assert (first["id"], first["author"], first["text"], first["score"]) == (
        "293957710400",
        "伍厘",
        "考古",
        1,
    )
    signed = real(
        SITE, only=[VIEW, "comments_cursor.json"], moved={"comments_cursor.json": f"{API}/x/v2/reply"}
    )
    rows = signed("comments", VIDEO)
    assert (len(rows), rows[0]["id"], rows[0]["published"]) == (
        20,
        "160850754112",
        "2023-04-15T15:01:13+08:00",
    )


def test_search_on_the_rows_of_a_real_combined_search(answering, shared):
    found = json.loads((shared / "sites" / SITE / "recorded/search_all.json").read_bytes())["data"]
    (videos,) = [group["data"] for group in found["result"] if group["result_type"] == "video"]
    results = data("/x/web-interface/wbi/search/type", found | {"result": videos})
    hit = answering(SITE, GUEST, results)("search", "nba")[0]
    assert hit["title"] == "央视主播说联播再批NBA ，肖华就是笑话！NBA不过就是个球而已"
    assert (hit["id"], hit["views"], hit["comments"], hit["seconds"]) == ("BV1FE411f7SE", 530563, 1103, 84)


def test_real_refusals_and_empty_answers(real):
    for file, code, *words in [
        ("nav_anonymous.json", "NEED_LOGIN", "me"),
        ("error_not_logged_in.json", "NEED_LOGIN", "summary", VIDEO),
        ("summary_none.json", "EMPTY", "summary", VIDEO),
        ("player_no_subtitles.json", "EMPTY", "subtitles", VIDEO),
        ("error_352.json", "BLOCKED", "rank"),
        ("error_412.html", "BLOCKED", "dynamics", 1),
        ("favorites_silent_refusal.json", "BLOCKED", "favorites", 946974),
        ("favorite_videos_past_end.json", "EMPTY", "favorite_videos", 1952291424),
    ]:
        real(SITE, only=[VIEW, NAV, file]).fails(code, *words)
    unsigned = real(
        SITE, only=[VIEW, "error_403_unsigned.json"], moved={"error_403_unsigned.json": f"{API}/x/v2/reply"}
    )
    assert "访问权限不足" in unsigned.fails("BLOCKED", "comments", VIDEO)


def test_download_picks_from_real_streams(real, tmp_path):
    media = {"url": "https://example.invalid/bilibili/playurl/*", "text": "media"}
    bili = real(SITE, media, only=[VIEW, NAV, "playurl.json"])
    picture, sound = bili("download", VIDEO, "--quality", "720p", "--save", tmp_path / "new")
    assert (picture["codec"], picture["height"], sound["codec"]) == ("avc1.64001E", 384, "mp4a.40.2")
    assert (tmp_path / "new" / f"{VIDEO}-p1-32.mp4").read_text() == "media"


def test_download_joins_pieces_and_keeps_no_broken_file(answering, tmp_path):
    view = data("/x/web-interface/view", {"bvid": VIDEO, "pages": [{"page": 1, "cid": 1}]})
    streams = data(
        "/x/player/wbi/playurl", {"dash": {"audio": [{"id": 7, "baseUrl": "https://media.example/a"}]}}
    )
    whole = {"url": "https://media.example/a", "status": 206, "text": "a" * (4 << 20)}
    words = "download", VIDEO, "--audio-only", "--save", tmp_path / "out"
    answering(SITE, GUEST, view, streams, whole, whole | {"status": 403, "text": ""}).fails("BLOCKED", *words)
    assert not list((tmp_path / "out").iterdir())
    (saved,) = answering(SITE, GUEST, view, streams, whole, whole | {"text": "end"})(*words)
    assert saved["bytes"] == (4 << 20) + 3


def test_a_short_link_keeps_its_part(answering):
    link = {"url": "https://b23.tv/abc", "redirect": f"https://www.bilibili.com/video/{VIDEO}?p=2"}
    view = data(
        "/x/web-interface/view", {"bvid": VIDEO, "pages": [{"page": n, "cid": 10 + n} for n in (1, 2)]}
    )
    locked = data("/x/player/wbi/v2?cid=12", {"need_login_subtitle": True, "subtitle": {"subtitles": []}})
    none = data("/x/player/wbi/v2?cid=11", {"subtitle": {"subtitles": []}})
    answering(SITE, GUEST, link, view, none, locked).fails("NEED_LOGIN", "subtitles", "https://b23.tv/abc")


def test_the_readers_sections(answering):
    bili = answering(SITE)
    url = f"https://www.bilibili.com/video/{VIDEO}"
    assert bili("read", url, "--section", "subtitles") == [{"content": "大家好\n开始吧"}]
    assert "## 小红 (+32)\n讲得清楚" in bili("read", url, "--section", "comments")[0]["content"]
    assert bili("read", "https://www.bilibili.com/anime/") == []
    video = {
        "bvid": VIDEO,
        "title": "相关",
        "owner": {"mid": 1, "name": "小明"},
        "pages": [{"page": 1, "cid": 1}],
    }
    related = answering(
        SITE, data("/x/web-interface/view", video), data("/x/web-interface/archive/related", [video])
    )
    assert related("read", url, "--section", "related") == [{"content": f"- [相关]({url}) 小明"}]


def test_the_checksum_matches_the_published_vector():
    sign = runpy.run_path(str(bundled("lib") / "_bilibili_wbi.py"))["signed_query"]
    keys = "7cd084941338484aae1ad9425b84077c4932caff0ff746eab6f01bf08b70ac45"
    assert sign(keys, {"foo": 114, "bar": 514, "zab": 1919810}, 1702204169) == (
        "bar=514&foo=114&wts=1702204169&zab=1919810&w_rid=8f6f2b5b3d485fe1886cec6a0be8c5d4"
    )


def test_a_signed_query_is_sent_as_it_was_signed(answering):
    said = answering(SITE, GUEST).fails("NETWORK", "search", "C++ (中)&page=9")
    assert "/wbi/search/type?keyword=C%2B%2B%20%E4%B8%AD%26page%3D9&order=totalrank&page=1&" in said


def test_a_guest_is_told_that_comments_were_withheld(answering):
    video = {"bvid": VIDEO, "aid": 1, "stat": {"reply": 77}, "pages": [{"page": 1, "cid": 1}]}
    row = {"rpid_str": "1", "member": {"uname": "小红"}, "content": {"message": "好"}}
    view = data("/x/web-interface/view", video)
    withheld = data("/x/v2/reply?pn=2", {"page": {"size": 0, "count": 0}, "replies": None})
    some, only = (
        data("/x/v2/reply?pn=1", {"page": {"size": 20, "count": n}, "replies": [row]}) for n in (77, 1)
    )
    answering(SITE, GUEST, view, some, withheld).fails("NEED_LOGIN", "comments", VIDEO)
    assert len(answering(SITE, GUEST, view, only, withheld)("comments", VIDEO)) == 1
    later = f"https://www.bilibili.com/list/watchlater?oid=1&bvid={VIDEO}"
    assert len(answering(SITE, MEMBER, view, some, withheld)("comments", later)) == 1
    closed = {"url": f"{API}/x/v2/reply", "json": {"code": 12061, "message": "UP主已关闭评论区"}}
    answering(SITE, view, closed).fails("EMPTY", "comments", VIDEO)


def test_another_users_follows_end_after_five_pages(answering):
    pages = [
        data(f"/x/relation/followings?pn={n}", {"total": 900, "list": [{"mid": n}]}) for n in range(1, 6)
    ]
    sixth = {"url": f"{API}/x/relation/followings?pn=6", "json": {"code": 22007}}
    assert len(answering(SITE, MEMBER, *pages, sixth).incomplete("following", 8, "--limit", 900)) == 5


def test_download_asks_the_videos_page_when_the_api_refuses(answering, tmp_path):
    view = data("/x/web-interface/view", {"bvid": VIDEO, "pages": [{"page": 1, "cid": 1}]})
    refusal = {"url": f"{API}/x/player/wbi/playurl?qn=80&fnval=4048&fourk=1", "json": {"code": -352}}
    streams = {"dash": {"audio": [{"id": 7, "baseUrl": "https://media.example/a"}]}}
    address = f"https://www.bilibili.com/video/{VIDEO}/?p=1"
    script = f"<script>window.__playinfo__={json.dumps({'code': 0, 'data': streams})}</script>"
    embedded = {"url": f"{address}&seedb-rendered=1", "html": script}
    requested = data("/x/player/wbi/playurl?cid=1&dm_img_list=[]&x=1&y=1", streams) | {"page": address}
    known = GUEST, view, refusal, {"url": "https://media.example/a", "text": "sound"}
    words = "download", VIDEO, "--audio-only", "--save", tmp_path
    for source in (embedded, requested):
        assert answering(SITE, *known, source)(*words)[0]["bytes"] == 5
    answering(SITE, *known).fails("BLOCKED", *words)
