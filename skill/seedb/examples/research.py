"""Search several sites at once, read the best hits, and list them as numbered sources to cite.

    seedb run -f research.py "sqlite wal mode" [--out DIR] [--sites a.com,b.org] [--limit 5] [--read 2]

Each step is a file in DIR: search/*.jsonl, pages/*.md, and last sources.md. A site that fails is named
there and stops no other. A second run repeats only what failed. Any site with `search(query, *, limit)` fits.
"""

import argparse
import hashlib
import json
import re
from pathlib import Path

import seedb

SITES = "duckduckgo.com,wikipedia.org,news.ycombinator.com,stackoverflow.com,github.com,arxiv.org"

parser = argparse.ArgumentParser(prog="seedb run -f research.py")
parser.add_argument("query")
parser.add_argument("--out", type=Path, default=Path("research"))
parser.add_argument("--sites", default=SITES)
parser.add_argument("--limit", type=int, default=5, help="hits for each site")
parser.add_argument("--read", type=int, default=2, help="pages to read for each site")
asked = parser.parse_args(seedb.args)
failures = []


def keep(path, text):
    """Write it whole or not at all, so that a step that was cut short is done again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.part")
    draft.write_text(text, "utf-8")
    draft.replace(path)


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def one_line(text):
    return " ".join(str(text).split())[:200]


async def search(site):
    # The query is in the name, so that another question never gets this one's hits.
    name = re.sub(r"[^\w.-]", "_", site)
    path = asked.out / "search" / f"{name}-{digest(asked.query, asked.limit)}.jsonl"
    if not path.exists():
        try:
            hits = await seedb.lib(site).search(asked.query, limit=asked.limit)
        except Exception as fault:
            failures.append(f"{site}: {one_line(fault)}")
            return []
        keep(path, "".join(json.dumps(hit) + "\n" for hit in hits))
    hits = map(json.loads, path.read_text("utf-8").splitlines())
    # A hit is a site's word, so it must not name a local file.
    return [{**hit, "site": site} for hit in hits if re.match("https?://", hit.get("url", ""))]


async def read(hit):
    path = asked.out / "pages" / f"{digest(hit['url'])}.md"
    if not path.exists():
        try:
            page = await seedb.read(hit["url"])
        except seedb.Error as error:
            failures.append(f"{hit['url']}: {one_line(error)}")
            return
        keep(path, f"# {page.title}\n{page.url}\n\n{page.content}\n")
    hit["file"] = path


sites = [site.strip() for site in asked.sites.split(",") if site.strip()]
sources, best = {}, {}
async for hits in seedb.each(search, sites):
    for rank, hit in enumerate(hits):
        source = sources.setdefault(hit["url"], hit)
        if rank < asked.read:
            best[hit["url"]] = source
async for _ in seedb.each(read, best.values(), concurrency=4):
    pass

lines = [f"# Sources: {asked.query}", ""]
for number, hit in enumerate(sources.values(), 1):
    title = one_line(hit.get("title") or hit.get("name") or "")
    lines.append(f"[{number}] {title} ({hit['site']}) {hit['url']} | {hit.get('file', 'not read')}")
lines += ["", "Failed:", *sorted(failures)] if failures else []
report = "\n".join(lines) + "\n"
keep(asked.out / "sources.md", report)
print(report, end="")
if not sources:
    raise seedb.Error("EMPTY", "no site gave a hit", "see what failed above, or try other words")
