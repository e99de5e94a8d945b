SITE = "linux.do"


def test_every_form_of_address_names_the_topic_and_not_a_post(answering):
    addresses = [
        f"https://linux.do/t/{path}" for path in ("topic/1000/7", "1000/7", "1000", "2026-plans/1000")
    ]
    posts = answering(SITE)("topic", "-", stdin="\n".join(addresses))
    assert [(post["floor"], post["score"]) for post in posts] == [(1, 1), (2, 2), (3, 3)] * 4
