"""The form job: load a page, take a snapshot, fill, click, and ask the page."""

import re

FORM = """<title>Form</title><h1>Release</h1>
<label>Version <input id=version></label><label>Notes <textarea id=notes></textarea></label>
<button id=save onclick="saved.textContent = 'Saved ' + version.value">Save</button><p id=saved></p>"""


def job(cli, url, goto="goto"):
    cli(goto, url)
    tree = cli("snapshot")
    version, save = (
        re.search(rf"{line}.*?ref=(\w+)", tree)[1] for line in ('textbox "Version', 'button "Save')
    )
    cli("fill", version, "2.4.0")
    cli("click", save)
    assert "Saved 2.4.0" in cli("eval", "saved.textContent")
