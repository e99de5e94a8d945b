SITE = "xiaohongshu.com"
NOTE = "650000000000000000000001"


def test_search_pipes_into_comments_with_the_token(answering):
    red = answering(SITE)
    found = red.cli(*red.words, *red.har, "search", "咖啡")
    assert [comment["text"] for comment in red("comments", "-", stdin=found)] == ["学到了"]
    assert "xsec_token" in red.fails("BAD_VALUE", "note", NOTE)


def test_a_note_without_state_is_read_as_shown(answering):
    html = """<p class="like-wrapper"><b class="count">7</b></p><h1 id="detail-title">手冲</h1>
        <div class="interact-container"><p class="like-wrapper"><b class="count">1.2万</b></p></div>"""
    url = f"https://www.xiaohongshu.com/explore/{NOTE}?xsec_token=AB1"
    red = answering(SITE, {"url": f"{url}&seedb-rendered=1", "html": html})
    (note,) = red("note", url)
    assert "images, tags and date are missing" in red.cli(*red.words, *red.har, "note", url).err
    assert (note["title"], note["score"]) == ("手冲", 12000)


def test_a_state_that_holds_a_map_is_read(answering):
    notes = f'[[{{"id": "{NOTE}", "xsecToken": "AB1", "noteCard": {{"displayTitle": "手冲"}}}}]]'
    state = f'{{"seen": new Map([]), "user": {{"notes": {notes}, "noteQueries": [{{"hasMore": false}}]}}}}'
    url = f"https://www.xiaohongshu.com/user/profile/{NOTE}?seedb-rendered=1"
    red = answering(SITE, {"url": url, "html": f"<script>window.__INITIAL_STATE__={state}</script>"})
    assert [note["title"] for note in red("user_notes", NOTE)] == ["手冲"]
