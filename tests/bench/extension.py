"""The five-command form job in a background tab of a headed browser, against launched Chrome."""

import re

from tests.bench._timing import medians, report
from tests.site.server import Site
from tests.site.users_chrome import paired_seedb

FORM = """<title>Form</title><h1>Release</h1>
<label>Version <input id=version></label><label>Notes <textarea id=notes></textarea></label>
<button onclick="saved.textContent = 'Saved ' + version.value">Save</button><p id=saved></p>"""


def job(cli, url):
    cli("goto", url)
    tree = cli("snapshot")
    version, save = (re.search(rf'"{name}".*?ref=(\w+)', tree)[1] for name in ("Version", "Save"))
    cli("fill", version, "2.4.0")
    cli("click", save)
    assert cli.js("saved.textContent") == "Saved 2.4.0"


def main():
    with Site() as site, paired_seedb() as (extension, _):
        url = site.page(FORM)
        launched = extension.having(SEEDB_AGENT="other")
        launched("browser", "launch", "--headless")
        assert launched.json("open", url)["browser"] == "default"
        tab = extension.json("open", url)
        assert tab["browser"] != "default" and not tab["active"]
        times = medians({"launched": lambda: job(launched, url), "extension": lambda: job(extension, url)})
    report("form job, launched Chrome", times["launched"])
    report("form job, background tab through the extension", times["extension"])
    report("extension / launched", times["extension"] / times["launched"], "times", "at most 1.5")


if __name__ == "__main__":
    main()
