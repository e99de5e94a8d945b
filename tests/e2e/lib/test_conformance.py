"""What holds for every built-in module. `-k DOMAIN` checks one."""

import json
import re
from datetime import datetime
from pathlib import Path

import pytest

from seedb.common.places import bundled
from seedb_daemon.sites import table
from tests.apps.test_site_cassettes import CASES

LIB = bundled("lib")
SITES = sorted(path.stem for path in LIB.glob("[!_]*.py"))
TEXT_KEYS = ("url", "id", "title", "link", "author", "published", "text")
OTHER_WORDS = {"href", "permalink", "created_at", "publish_time", "pubdate", "num_comments", "comment_count"}
SAMPLE_BYTES = 40_000
ON_CASSETTES = {(site, words[0]) for site, _, words, *_ in CASES}


@pytest.fixture(scope="module")
def modules(running_seedb):
    return {module["site"]: module for module in running_seedb.records("lib", "list")}


@pytest.mark.parametrize("site", SITES)
def test_a_module_describes_itself_and_has_tests(site, modules):
    module = modules[site]
    assert not module["problem"]
    assert module["notes"] and module["functions"]
    assert module["pace"] > 0, "declare a PACE"
    name = re.sub("[.-]", "_", site) if "." in site else "software"
    tests = Path(__file__).with_name(f"test_{name}.py").read_text("utf-8")
    for function in module["functions"]:
        name = function["name"]
        assert not function["problem"]
        assert function["help"] and function["examples"], f"{name} needs a docstring and an @example"
        assert function["evidence"] != "none", f"{name} needs a sample"
        if function["evidence"] == "recorded" and (site, name) not in ON_CASSETTES:
            users = [test for test in tests.split("\ndef ") if re.match(r"\w+\([^)]*\breal\b", test)]
            assert any(f'"{name}"' in test for test in users), f"no test runs {name} on `real` responses"
        if function["writes"] or function["skip"]:
            assert f'"{name}"' in tests, f"`lib test` skips {name}, so it needs a test"


@pytest.mark.parametrize("site", SITES)
def test_its_samples_are_small_and_use_one_vocabulary(site, modules):
    functions = {function["name"]: function for function in modules[site]["functions"]}
    for path in (LIB / "recordings" / site).glob("*"):
        kept = json.loads(path.read_text("utf-8"))["log"]["_seedb"]
        # Real responses are shipped only where the project ran the software and wrote the content itself.
        is_own = "." not in site
        assert path.name.endswith(".sample.har") == kept["sample"] != is_own, path.name
        assert path.stat().st_size < SAMPLE_BYTES, path.name
        function = functions[path.name.partition(".")[0]]
        assert "error" in kept or kept["call"] in [example["call"] for example in function["examples"]]
        for record in kept.get("records", []):
            known = {key: value for key, value in record.items() if value is not None}
            where = f"{path.name}: {record}"
            assert not known.keys() & OTHER_WORDS, where
            assert all(isinstance(known.get(key, ""), str) for key in TEXT_KEYS), where
            assert all(type(known.get(key, 0)) in (int, float) for key in ("score", "comments")), where
            assert all(re.match("https?://", known[key]) for key in ("url", "link") if key in known), where
            assert "published" not in known or datetime.fromisoformat(known["published"]).tzinfo, where


@pytest.mark.parametrize("site", SITES)
def test_its_examples_replay(site, running_seedb):
    outcomes = running_seedb.records("lib", "test", site, "--replay")
    assert outcomes and {outcome["status"] for outcome in outcomes} <= {"passed", "skipped"}


def test_the_table_of_sites_is_current():
    kept = (Path(__file__).parents[3] / "docs" / "sites.md").read_text("utf-8")
    assert kept == table.page(table.built_in()) + "\n", "run ./dev docs"
