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
