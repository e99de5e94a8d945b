SITE = "stackoverflow.com"
API = "https://api.stackexchange.com/2.3"
MOVED = {
    "questions.json": f"{API}/questions",
    "answers.json": f"{API}/questions/19401289/answers",
    "question_with_body.json": f"{API}/questions/57496168",
    "error.json": f"{API}/users/1363236",
}


def test_questions_and_answers_on_real_responses(real):
    stack = real(SITE, moved=MOVED)
    found = stack("questions", "--limit", 30)
    assert (len(found), found[0]["title"], found[0]["answers"]) == (
        30,
        "jQuery post not loading from PHP file",
        2,
    )
    answers = stack("answers", "https://stackoverflow.com/q/19401289")
    assert [answer["author"] for answer in answers if answer.get("accepted")] == ["Jakub Oboza"]
    (question,) = stack("question", 57496168)
    assert question["title"] == 'Use "where" and "limit" to child in @foreach'
    assert "```\n@foreach($profiles as $profile)\n" in question["text"]
    assert "no method found" in stack.fails("BAD_VALUE", "user", 1363236)


def test_an_address_names_its_site_and_an_answer_its_question(answering):
    row = {"question_id": 7, "title": "Pipes", "answer_count": 1, "score": 2, "creation_date": 1767139200}
    stack = answering(
        SITE,
        {"url": f"{API}/answers/8", "json": {"items": [{"question_id": 7}]}},
        {"url": f"{API}/questions/7", "json": {"items": [row]}},
    )
    assert (
        stack("question", "https://unix.stackexchange.com/a/8/99")[0]["url"]
        == "https://unix.stackexchange.com/questions/7"
    )
    assert stack("question", 7, "--site", "superuser")[0]["url"] == "https://superuser.com/questions/7"


def test_comments_are_those_of_the_post_that_an_id_or_an_anchor_names(answering):
    row = {"comment_id": 3, "post_id": 8, "body": "Thanks", "score": 0, "creation_date": 1767139200}
    stack = answering(SITE, {"url": f"{API}/posts/8/comments", "json": {"items": [row]}})
    for post in (8, "https://stackoverflow.com/questions/7/pipes#8", "stackoverflow.com/questions/7/p/8#8"):
        assert stack("comments", post)[0]["parent"] == "8"
    assert stack("comments", 8, "--site", "stackapps")[0]["url"] == "https://stackapps.com/posts/comments/3"


def test_the_reader_says_when_it_leaves_comments_out(answering):
    row = {"question_id": 7, "title": "Pipes", "answer_count": 0, "score": 2, "creation_date": 1767139200}
    stack = answering(
        SITE,
        {"url": f"{API}/questions/7", "json": {"items": [row]}},
        {"url": f"{API}/posts/7/comments", "json": {"items": [], "has_more": True}},
    )
    assert "Only the 100 best comments" in stack("read", "https://stackoverflow.com/q/7")[0]["content"]


def test_a_users_address_needs_no_scheme(answering):
    assert answering(SITE)("user", "stackoverflow.com/users/22656/jon")[0]["id"] == "22656"
