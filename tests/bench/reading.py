"""Extraction's CPU time beside trafilatura's, and how it grows with the page.

    pip install trafilatura && python tests/bench/reading.py [FOLDER]

FOLDER holds saved pages as SUITE/NAME.html.gz; the default is ../shared/reading beside the checkout.
"""

import codecs
import gzip
import json
import sys
import time
from pathlib import Path

from seedb.common.errors import Error
from seedb_daemon.extract.document import Source
from seedb_daemon.extract.formats import extract
from seedb_daemon.extract.worker import prepare_process

SENTENCE = "The ferry to the outer islands left on time, in spite of the wind, and nobody was left behind. "
SHAPES = {
    "article": lambda n: f"<h2>Part {n}</h2><p>{n} {SENTENCE * 3}<a href='/p/{n}'>source</a></p>",
    "listing": lambda n: (
        f"<div class='card'><h3><a href='/p/{n}'>Desk lamp number {n}</a></h3><p>${n}.00</p></div>"
    ),
    "thread": lambda n: (
        f"<div class='post'><div><a class='username' href='/u/{n}'>user{n}</a> <time>2024-05-01</time></div>"
        f"<div class='message'>{n} {SENTENCE * 2}</div></div>"
    ),
    "list": lambda n: f"<li>{n} {SENTENCE}</li>",
    "table": lambda n: f"<tr><th>Row {n}</th><td>{n * 7}</td><td><a href='/r/{n}'>open</a></td></tr>",
}
WRAPPERS = {"list": "ol", "table": "table"}


def seconds(work, *arguments, **options):
    start = time.process_time()
    try:
        work(*arguments, **options)
    except Error as error:
        print(f"  {error}")
    return time.process_time() - start


def against_trafilatura(folder):
    import trafilatura

    ours = theirs = pages = 0
    for truth in sorted(folder.glob("*/truth.json")):
        for name, page in json.loads(truth.read_text("utf-8")).items():
            body = gzip.decompress((truth.parent / f"{name}.html.gz").read_bytes()).removeprefix(
                codecs.BOM_UTF8
            )
            url = page["url"] or "https://page.test/"
            ours += seconds(extract, Source(url, codecs.BOM_UTF8 + body))
            theirs += seconds(
                trafilatura.extract, body.decode(errors="replace"), url=url, output_format="markdown"
            )
            pages += 1
    if pages:
        print(
            f"{pages} pages: seedb {ours:.1f} s, trafilatura {theirs:.1f} s: {ours / theirs:.2f} "
            f"times (goal: 1)"
        )
    else:
        print(f"no saved pages in {folder}")


def growth():
    for name, item in SHAPES.items():
        wrapper = WRAPPERS.get(name, "div")
        times = []
        for count in (500, 5000):
            html = (
                f"<title>Ferries</title><main><h1>Ferries</h1><{wrapper}>{''.join(map(item, range(count)))}"
            )
            times.append(
                min(seconds(extract, Source("https://page.test/a", html.encode())) for _ in range(3))
            )
        print(
            f"{name}: {times[0]:.2f} s, ten times the size {times[1]:.2f} s: "
            f"{times[1] / times[0]:.1f} times (goal: 12)"
        )


if __name__ == "__main__":
    prepare_process()
    growth()
    against_trafilatura(
        Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[3] / "shared" / "reading"
    )
