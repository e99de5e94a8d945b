"""The skill must stay true to the product."""

import itertools
import re
import shlex

import pytest
import yaml

from seedb.cmdline.parser import parse_request
from seedb.common.errors import Code
from seedb.common.places import bundled
from seedb.protocol.caller import Caller, Options
from seedb_daemon.sites.arguments import bind
from seedb_daemon.sites.library import Library

FOLDER = bundled("skill") / "seedb"
TEXT = (FOLDER / "SKILL.md").read_text("utf-8")
BLOCKS = re.compile(r"```sh\n(.*?)```", re.DOTALL)
SPANS = re.findall(r"`([^`]+)`", BLOCKS.sub("", TEXT))


def command_lines():
    lines = [line for block in BLOCKS.findall(TEXT) for line in block.splitlines()]
    for line in lines + [span for span in SPANS if span.startswith("seedb ")]:
        words = itertools.takewhile(lambda word: word != ">", shlex.split(line, comments=True))
        yield from (list(part) for pipe, part in itertools.groupby(words, "|".__eq__) if not pipe)


@pytest.fixture
def library(tmp_path):
    return Library(Caller.of(Options(), {"SEEDB_HOME": str(tmp_path)}, str(tmp_path)))


def test_it_is_a_short_agent_skill():
    front = yaml.safe_load(TEXT.split("---\n")[1])

    assert front["name"] == FOLDER.name
    assert 0 < len(front["description"]) <= 1024
    assert len(TEXT.splitlines()) < 200


@pytest.mark.parametrize("words", list(command_lines()), ids=" ".join)
def test_every_command_in_it_is_valid(words, library, tmp_path):
    for name in ("note.txt", "rows.tsv"):
        (tmp_path / name).write_text("text")

    request, _ = parse_request(words[1:], str(tmp_path))

    assert words[0] == "seedb"
    assert request.command != "help" or words[1] == "help"
    if request.command == "call" and not request.site.endswith(".example"):
        bind(request.site, library.named(request.site).function(request.function), request.args)
    if request.command == "run" and request.file:
        assert (FOLDER / request.file).is_file()


def test_it_covers_every_error_code():
    rows = re.findall(r"^\| (`[A-Z_].*?) \|", TEXT, re.MULTILINE)

    assert sorted(re.findall(r"\w+", " ".join(rows))) == sorted(Code)


def test_the_research_examples_six_sites_can_be_searched(library):
    sites = re.search(r'SITES = "(.*)"', (FOLDER / "examples" / "research.py").read_text("utf-8"))[1]

    for site in sites.split(","):
        given, _ = bind(site, library.named(site).function("search"), ["tea", "--limit", "3"])
        assert list(given.values()) in (["tea", 3], [3, "tea"])
    assert len(set(sites.split(","))) == 6
