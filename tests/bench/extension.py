"""The five-command form job in a background tab of a headed browser, against launched Chrome."""

from tests.bench._form import FORM, job
from tests.bench._timing import medians, report
from tests.site.server import Site
from tests.site.users_chrome import paired_seedb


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
