import json

SITE = "zhihu.com"
ANSWER = "https://www.zhihu.com/question/1924054028658116132/answer/1936787046304842491"


def test_search_hot_answer_and_read_on_real_responses(real):
    zhihu = real(SITE)
    (hit,) = zhihu("search", "kotlin")
    assert (hit["url"], hit["title"], hit["score"], hit["comments"]) == (ANSWER, "如何评价kotlin？", 101, 71)
    assert hit["text"].startswith("以前我也是Kotlin信徒")
    hot = zhihu("hot")
    assert (len(hot), hot[0]["id"], hot[0]["heat"], hot[0]["answers"]) == (
        30,
        "1902702974792364470",
        18540000,
        78,
    )
    (answer,) = zhihu("answer", "-", stdin=json.dumps(hit))
    assert (answer["url"], answer["published"]) == (ANSWER, "2025-08-07T13:53:35+08:00")
    (page,) = zhihu("read", ANSWER)
    assert page["content"].startswith("以前我也是Kotlin信徒") and "<p" not in page["content"]
    assert page["sections"] == [{"id": "comments", "title": "Comments (71)"}]


def test_comments_on_a_real_row(answering, shared):
    row = json.loads((shared / "sites" / SITE / "recorded/comment_item.json").read_bytes())
    url = "https://www.zhihu.com/api/v4/comment_v5/articles/5/root_comment"
    zhihu = answering(SITE, {"url": url, "json": {"data": [row], "paging": {"is_end": True}}})
    (comment,) = zhihu("comments", "https://zhuanlan.zhihu.com/p/5")
    assert (comment["id"], comment["score"]) == ("11253652875", 37)
    assert comment["text"].endswith("那我们就是朋友.")


def test_the_reader_on_questions_and_articles(answering):
    zhihu, question = answering(SITE), "https://www.zhihu.com/question/19550225"
    assert zhihu("read", question)[0]["sections"] == [{"id": "answers", "title": "Answers (2)"}]
    assert (
        zhihu("read", question, "--section", "answers")[0]["content"].count("## 小明 (+12)\n\n先学**基础**")
        == 2
    )
    assert zhihu("read", "https://zhuanlan.zhihu.com/p/28852607")[0]["content"] == "## 第一步\n\n安装。"
    assert zhihu("read", "https://www.zhihu.com/hot") == []


def test_a_question_and_its_answer_each_have_their_own_comments(answering):
    api = "https://www.zhihu.com/api/v4/comment_v5"
    pages = [
        {
            "url": f"{api}/{path}/root_comment",
            "json": {"data": [{"id": 1, "content": path}], "paging": {"is_end": True}},
        }
        for path in ("questions/5", "answers/6")
    ]
    addresses = "https://www.zhihu.com/question/5?sort=created\nhttps://www.zhihu.com/question/5/answer/6"
    found = answering(SITE, *pages)("comments", "-", stdin=addresses)
    assert [comment["text"] for comment in found] == ["questions/5", "answers/6"]
