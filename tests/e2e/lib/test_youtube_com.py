SITE = "youtube.com"
API = "https://www.youtube.com/youtubei/v1"
CHANNEL = "UCTwECeGqMZee77BjdoYtI2Q"


def test_search_on_a_real_response_leaves_out_shelves(real):
    found = real(SITE, only=["search.json.gz"])("search", "test", "--limit", 99)
    assert len(found) == 20
    assert (found[0]["id"], found[0]["views"], found[0]["seconds"]) == ("Z8KYabgkMbw", 390201, 2840)
    assert found[0]["author"] == "Blind Test & Chill"


def test_video_and_read_on_a_real_response(real):
    youtube = real(SITE, only=["player.json"], moved={"player.json": f"{API}/player"})
    (video,) = youtube("video", "https://youtu.be/cV5TjZCJkuA?t=5")
    assert (video["author"], video["views"], video["captions"]) == ("Unbox Therapy", 22111847, ["en"])
    (page,) = youtube("read", video["url"])
    assert page["title"] == "This Smartphone Changes Everything..."
    assert [section["id"] for section in page["sections"]] == ["transcript", "comments"]


def test_comments_on_a_real_response(real):
    section = {"targetId": "comments-section", "contents": [{"continuationCommand": {"token": "first"}}]}
    watch = {"url": f"{API}/next?prettyPrint=false", "method": "POST", "body": {"videoId": "bjFtFMilb34"}}
    youtube = real(
        SITE, {**watch, "json": {"contents": {"itemSectionRenderer": section}}}, only=["comments.json"]
    )
    found = youtube.incomplete("comments", "bjFtFMilb34", "--sort", "new", "--limit", 99)
    assert (len(found), found[0]["author"], found[0]["score"], found[0]["comments"]) == (
        20,
        "@lemondefr",
        67,
        76,
    )


def test_channel_and_videos_on_a_real_response(real):
    youtube = real(SITE, only=["channel_videos.json"])
    (channel,) = youtube("channel", CHANNEL)
    assert (channel["title"], channel["subscribers"], channel["videos"]) == ("Creative Commons", 8840, 258)
    videos = youtube("videos", channel["url"])
    assert (len(videos), videos[0]["id"], videos[0]["views"], videos[0]["seconds"]) == (
        30,
        "BD-LB23rRBE",
        28,
        4054,
    )
    youtube.fails("EMPTY", "videos", CHANNEL, "--kind", "shorts")


def test_search_pipes_into_comments(answering):
    youtube = answering(SITE)
    found = youtube.cli(*youtube.words, *youtube.har, "search", "sqlite", "--limit", 1)
    replies = youtube("comments", "-", "--replies", stdin=found)
    assert [(reply["id"], reply["depth"]) for reply in replies] == [("Ug1", 0), ("Ug1.1", 1), ("Ug2", 0)]


def test_the_transcript_is_a_section(answering):
    (page,) = answering(SITE)(
        "read", "https://www.youtube.com/watch?v=jNQXAC9IVRw", "--section", "transcript"
    )
    assert page["content"] == "[0:01] Here we are. One file.\n\n[1:01] Goodbye."


def post(endpoint, body, reply):
    return {"url": f"{API}/{endpoint}?prettyPrint=false", "method": "POST", "body": body, "json": reply}


def test_a_handle_is_followed_through_both_kinds_of_redirect(answering):
    handle = "https://www.youtube.com/@%E0%A4%B9%E0%A4%BF%E0%A4%82"  # It has combining marks.
    older = "https://www.youtube.com/older"
    moved = {"navigateAction": {"endpoint": {"browseEndpoint": {"browseId": CHANNEL}}}}
    about = {"channelMetadataRenderer": {"externalId": CHANNEL, "title": "Moved"}}
    youtube = answering(
        SITE,
        post("navigation/resolve_url", {}, {"endpoint": {}}),
        post("navigation/resolve_url", {"url": handle}, {"endpoint": {"urlEndpoint": {"url": older}}}),
        post("navigation/resolve_url", {"url": older}, {"endpoint": {"browseEndpoint": {"browseId": "UC1"}}}),
        post("browse", {"browseId": "UC1"}, {"onResponseReceivedActions": [moved]}),
        post("browse", {"browseId": CHANNEL}, {"contents": {}, "metadata": about}),
    )
    found = youtube("channel", "-", stdin=f"{handle}/videos\n{older}")
    assert [channel["id"] for channel in found] == [CHANNEL, CHANNEL]
    youtube.fails("NOT_FOUND", "channel", "older")


def test_a_playlist_goes_on_after_a_view_model(answering):
    first, second = ({"playlistVideoRenderer": {"videoId": id, "title": {"content": id}}} for id in "ab")
    command = {"innertubeCommand": {"continuationCommand": {"token": "2"}}}
    rows = [first, {"continuationItemViewModel": {"continuationCommand": command}}]
    youtube = answering(
        SITE,
        post("browse", {"browseId": "VLPL1"}, {"contents": {"tabRenderer": {"content": rows}}}),
        post("browse", {"continuation": "2"}, {"continuationItems": [second]}),
    )
    assert [video["id"] for video in youtube("playlist", "PL1")] == ["a", "b"]


def test_replies_come_inline_behind_a_token_or_both(answering):
    def more(token):
        return {"continuationItemRenderer": {"continuationCommand": {"token": token}}}

    def thread(id, *inline):
        replies = {"replies": {"commentRepliesRenderer": {"subThreads": inline}}} if inline else {}
        return {"commentThreadRenderer": {"commentViewModel": {"commentKey": id}, **replies}}

    def batch(token, items, *ids):
        bodies = [{"commentEntityPayload": {"key": id, "properties": {"commentId": id}}} for id in ids]
        reply = {"onResponseReceivedEndpoints": [{"continuationItems": items}], "updates": bodies}
        return post("next", {"continuation": token}, reply)

    section = {"targetId": "comments-section", "contents": [more("top")]}
    nested = thread("a", thread("a1", more("under-a1")), more("rest-of-a"))
    youtube = answering(
        SITE,
        post("next", {"videoId": "jNQXAC9IVRw"}, {"contents": {"itemSectionRenderer": section}}),
        batch("top", [nested, thread("b")], "a", "a1", "b"),
        batch("under-a1", [thread("a1x")], "a1x"),
        batch("rest-of-a", [thread("a2")], "a2"),
    )
    found = youtube("comments", "jNQXAC9IVRw", "--replies")
    assert [(row["id"], row.get("parent"), row["depth"]) for row in found] == [
        ("a", None, 0),
        ("a1", "a", 1),
        ("a1x", "a1", 2),
        ("a2", "a", 1),
        ("b", None, 0),
    ]
