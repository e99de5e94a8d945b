"""The scripts that ask a page for more, which a HAR never calls. The pages are made up."""

import ast
import json

import pytest

from seedb.common.places import bundled

TALL = '<p style="height: 5000px"></p>'
BOX = 'id="box" style="height: 100px; overflow: auto"'


@pytest.mark.parametrize(
    ("site", "script", "html", "asked"),
    [
        (
            "_bilibili_space",
            "NEXT_PAGE",
            '<button>上一页</button><button onclick="this.id = `hit`"> 下一页 </button>',
            "hit.id",
        ),
        (
            "xiaohongshu.com",
            "MORE_COMMENTS",
            f'<div class="note-scroller" {BOX}>{TALL}</div>',
            "box.scrollTop",
        ),
        (
            "douyin.com",
            "MORE_COMMENTS",
            f'<div {BOX}><div data-e2e="comment-list">{TALL}</div></div>',
            "box.scrollTop",
        ),
        (
            "douyin.com",
            "MORE_RESULTS",
            f'<ul data-e2e="scroll-list" {BOX}><li>{TALL}<li>last</ul>',
            "box.scrollTop",
        ),
    ],
)
def test_a_script_asks_for_more(running_seedb, site, script, html, asked):
    module = ast.parse((bundled("lib") / f"{site}.py").read_text("utf-8"))
    assignments = (node for node in module.body if isinstance(node, ast.Assign))
    (code,) = [node.value.value for node in assignments if ast.unparse(node.targets[0]) == script]
    running_seedb("open", "about:blank")
    running_seedb.js(f"document.body.innerHTML = {json.dumps(html)}")
    assert running_seedb.js(code) is not False
    assert running_seedb.js(asked)
