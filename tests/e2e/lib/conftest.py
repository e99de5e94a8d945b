"""Runs built-in site functions offline, through the real `call --har`."""

import base64
import gzip
import itertools
import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from seedb.common.places import bundled
from seedb.web import har

_files = itertools.count(1)


class Offline:
    def __init__(self, cli, site, path):
        self.cli = cli
        self.words = ["call", site]
        self.har = ["--har", path]

    def __call__(self, *words, **how):
        """The records of `FUNCTION ARG…`."""
        return self.cli.records(*self.words, *self.har, *words, **how)

    def fails(self, code, *words, **how):
        """Assert the error code of `FUNCTION ARG…`, and give its stderr."""
        return self.cli.fails(code, *self.words, *self.har, *words, **how)

    def incomplete(self, *words):
        """Assert that `FUNCTION ARG…` ends in INCOMPLETE, and give the records before that."""
        said = self.cli("-o", "jsonl", *self.words, *self.har, *words, exits=1)
        assert said.code == "INCOMPLETE", said.err
        return [json.loads(line) for line in said.splitlines()]

    def queries(self, *words, **how):
        """The parameters of each request that `FUNCTION ARG…` makes."""
        path = self.cli.home / f"{next(_files)}.sent.har"
        self("--save-har", path, *words, **how)
        return [dict(parse_qsl(urlsplit(sent.url).query)) for sent in har.load(path).exchanges]


@pytest.fixture
def answering(running_seedb, tmp_path):
    """`answering(site, *responses)`, each a dict in the short form of docs/sdk.md; with none, its samples."""

    def make(site, *responses, entries=()):
        path = tmp_path / f"{next(_files)}.har"
        if not responses and not entries:
            return Offline(running_seedb, site, bundled("lib") / "recordings" / site)
        path.write_text(json.dumps(responses))
        har.save(path, har.load(path))
        log = json.loads(path.read_text("utf-8"))
        log["log"]["entries"][:0] = entries
        path.write_text(json.dumps(log))
        return Offline(running_seedb, site, path)

    return make


@pytest.fixture
def real(answering, shared):
    """`real(site, *responses, only=[file…], moved={file: "URL" or "POST URL"})`.

    It answers from the real responses in ../shared, and from any short-form `responses` besides. `moved`
    serves a file at the address that the module asks, where that differs from the one recorded.
    """

    def make(site, *responses, only=None, moved=None):
        folder, moved = shared / "sites" / site / "recorded", moved or {}
        index = {row["file"]: row for row in json.loads((folder / "index.json").read_text("utf-8"))}
        assert moved.keys() <= index.keys()
        entries = []
        for name in only or index:
            row, body = index[name], (folder / name).read_bytes()
            method, _, url = moved.get(name, row["url"]).rpartition(" ")
            content = base64.b64encode(gzip.decompress(body) if name.endswith(".gz") else body).decode()
            content = {"mimeType": row["content_type"], "encoding": "base64", "text": content}
            request = {"method": method or row["method"], "url": url}
            entries.append({"request": request, "response": {"status": row["status"], "content": content}})
        return answering(site, *responses, entries=entries)

    return make
