import json

SITE = "reuters.com"


def test_article_on_a_real_page(real):
    slug = "israeli-tank-likely-scenario-fired-machine-gun-reporters-after-deadly-shelling-2024-03-07"
    (article,) = real(SITE)("article", f"https://www.reuters.com/world/middle-east/{slug}/?utm_source=x")
    assert (
        article["title"]
        == "Israeli tank 'likely' fired machine gun at reporters after deadly shelling, report finds"
    )
    assert (
        article["author"].startswith("Maya Gebeily") and article["published"] == "2024-03-07T07:02:28+00:00"
    )
    assert article["text"].startswith("BEIRUT/THE HAGUE, March 7 (Reuters) - An Israeli tank crew")
    assert article["text"].count("\n\n") == 29 and "opens new tab" not in article["text"]
    assert "truncated" not in article


def test_text_that_the_page_withholds_stays_withheld(answering):
    url = "https://www.reuters.com/world/a-2026-01-01/"
    state = {
        "result": {"content_elements": [{"type": "paragraph", "content": text} for text in ("Free", "Paid")]}
    }
    html = f'<p data-testid="paragraph-0">Free</p><script>Fusion.globalContent={json.dumps(state)};</script>'
    assert answering(SITE, {"url": url, "html": html})("article", url) == [
        {"url": url, "truncated": True, "text": "Free"}
    ]


def test_the_headers_invitation_is_no_login_wall(answering):
    url = "https://www.reuters.com/world/a-2026-01-01/"
    html = "<header><a>Register</a></header><h1>Prices</h1><p>In new markup.</p>"
    answering(SITE, {"url": url, "html": html}).fails("CHANGED", "article", url)
