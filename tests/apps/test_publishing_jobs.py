"""Jobs in the editors of Wagtail and MediaWiki, each checked in what the site has stored."""

import contextlib
import json
import sqlite3

import httpx
import pytest

from tests.apps import site_software
from tests.apps.servers import PASSWORD


@pytest.fixture
def cli(cli):
    """These servers answer one request at a time, and slowly at first."""
    return cli.having(SEEDB_TIMEOUT="80")


def test_wagtail_post(job, cli, wagtail, tmp_path):
    url, folder = wagtail
    cli("open", f"{url}/admin/login/")
    cli("shot", "photo.png")
    cli("fill", "getByLabel('Username')", "admin")
    cli("fill", "getByLabel('Password')", PASSWORD, "--submit")
    cli("wait", "--target", "getByRole('link', { name: 'Images' }).first()")

    job("goto", f"{url}/admin/pages/add/home/post/3/", "--snap")
    job(
        "fill",
        *job.pairs({"textbox .Title": "Tides", "textbox .Day": "2031-03-09", "textbox .Intro": "Ebb\nFlood"}),
    )
    job("click", job.ref("button .Choose an image"))
    job("click", "getByRole('tab', { name: 'Upload' })", "--timeout", "60")
    job("upload", job.ref("button .File"), "photo.png")
    job("click", job.ref("button .Upload"))
    job("click", job.ref("button .Choose a page"), "--timeout", "60")
    job("click", "getByRole('dialog').getByRole('link', { name: 'Home' })", "--timeout", "60")
    job("click", job.ref("button .Insert a block", 0))
    job("click", job.ref("option .Heading"))
    job("fill", job.ref("textbox .Heading"), "Spring tide")
    job("click", job.ref("button .More actions"))
    job("click", job.ref("button .Publish"))
    job("wait", "--text", "published")

    with contextlib.closing(sqlite3.connect(folder / "db.sqlite3")) as database:
        [(*post, intro, body)] = database.execute(
            "select page.title, live, day, image.title, related_id, intro, body from home_post"
            " join wagtailcore_page page on page.id = page_ptr_id"
            " join wagtailimages_image image on image.id = photo_id"
        )
    assert post == ["Tides", 1, "2031-03-09", "photo", 3]
    assert [paragraph.rpartition(">")[2] for paragraph in intro.split("</p>")] == ["Ebb", "Flood", ""]
    assert [(block["type"], block["value"]) for block in json.loads(body)] == [("heading", "Spring tide")]
    job.done("Wagtail, publish a post", 14)


def test_visual_editor(job, tmp_path_factory):
    with site_software.mediawiki(tmp_path_factory.mktemp("mediawiki"), visual_editor=True) as url:
        raw = f"{url}/index.php?title=Harbour&action=raw"
        before = httpx.get(raw, trust_env=False, timeout=60).text

        job("open", f"{url}/index.php?title=Harbour&veaction=edit")
        job("click", "getByRole('button', { name: 'Start editing' })", "--timeout", "80")
        job("highlight", "ten", "--timeout", "80")
        job("type", "twelve")
        job("press", "End")
        job("type", " It has a pier.")
        job("click", "getByRole('button', { name: 'Save changes…' })")
        job("click", "getByRole('dialog').getByRole('button', { name: 'Save changes' })", "--timeout", "80")
        job("wait", "--text", "Your edit was")

        after = httpx.get(raw, trust_env=False, timeout=60).text
    assert after == before.replace("ten shops.", "twelve shops. It has a pier.")
    job.done("MediaWiki's VisualEditor, change a word and add a sentence", 9)
