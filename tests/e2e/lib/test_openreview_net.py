SITE = "openreview.net"


def test_reviews_are_nested_and_scored(answering):
    notes = answering(SITE)("reviews", "https://openreview.net/forum?id=YicbFdNTTy&noteId=r1")
    assert [(note["type"], note["depth"]) for note in notes] == [
        ("Official_Review", 0),
        ("Official_Comment", 1),
        ("Decision", 0),
    ]
    assert (notes[0]["score"], notes[0]["confidence"], notes[0]["author"]) == (6, 4, "Reviewer_a1")


def test_a_challenge_is_tried_again_and_an_old_paper_comes_from_the_older_api(answering):
    newer = "https://api2.openreview.net/notes"
    note = {"id": "old1", "forum": "old1", "content": {"title": "Old", "authors": ["Ada"]}}
    review = answering(
        SITE,
        {"url": newer, "status": 403, "json": {"name": "ChallengeRequiredError"}},
        {"url": newer, "json": {"notes": []}},
        {"url": "https://api.openreview.net/notes", "json": {"notes": [note]}},
    )
    (paper,) = review("paper", "old1")
    assert (paper["title"], paper["author"]) == ("Old", "Ada")


def test_an_old_double_blind_venue_has_its_papers_under_another_name(answering):
    older = "https://api.openreview.net/notes?invitation=ICLR.cc/2021/Conference/-/"
    note = {"id": "old1", "forum": "old1", "content": {"title": "Old"}}
    review = answering(
        SITE,
        {"url": "https://api2.openreview.net/notes", "json": {"notes": []}},
        {"url": f"{older}Submission", "json": {"notes": []}},
        {"url": f"{older}Blind_Submission", "json": {"notes": [note]}},
    )
    assert [paper["title"] for paper in review("venue", "ICLR.cc/2021/Conference")] == ["Old"]
