"""Crawls Debian's copy of Python's manual, and counts the code blocks kept: `python -m tests.bench.crawl`."""

import mimetypes
import re
import time
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import lxml.html

from tests.apps.installs import debian
from tests.bench._timing import report
from tests.site import processes
from tests.site.cli import scratch_seedb
from tests.site.server import Reply, Site


def squeezed(text):
    """Without white space, or the marks of a quotation, which depend on what a block is within."""
    return re.sub(r"[\s>\\]", "", text)


def main():
    manual = debian("python3.11-doc") / "usr/share/doc/python3.11/html"
    with scratch_seedb() as cli, Site() as site:
        for file in filter(Path.is_file, manual.rglob("*")):
            kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
            site.routes[f"/{file.relative_to(manual)}"] = Reply(
                file.read_bytes(), headers={"Content-Type": kind}
            )
        began = time.perf_counter()
        words = ("crawl", site.url("/index.html"), "--limit", "0", "--delay", "0", "--concurrency", "8")
        pages = cli.records(*words, "--timeout", "300", limit=1800)
        seconds, daemon = time.perf_counter() - began, processes.daemon_of(cli)
        used = sum(sum(one.cpu_times()[:4]) for one in [daemon, *daemon.children(recursive=True)])
    pages = [page for page in pages if page["url"].endswith(".html")]
    kept = Counter()
    for page in pages:
        content = squeezed(page["content"])
        for block in lxml.html.parse(manual / urlsplit(page["url"]).path[1:]).iter("pre"):
            kept[is_kept := squeezed(block.text_content()) in content] += 1
            if not is_kept:
                print("lost:", page["url"], repr(block.text_content()[:80]))
    report(
        f"{len(pages)} pages, {sum(page['via'] == 'page' for page in pages)} rendered",
        len(pages) / seconds,
        "a second",
    )
    report("CPU, with Chrome's", used, "s")
    report(f"code blocks kept, of {kept.total():,}", kept[True], "", "all")


if __name__ == "__main__":
    main()
