"""Inputs that the coverage-guided fuzzer found, and its seeds, which keep its harnesses working."""

import pytest

from tests.fuzz.harnesses import HARNESSES

FINDINGS = [
    ("rpc", b'{"jsonrpc":"2.0","id":1,"method":"cli","params":{"version":"0.\xff"}}\n'),
    (
        "cookie_files",
        rb'[{"name":"a","value":"b","domain":"a.test","partitionKey":{"topLevelSite":"\ud800"}}]',
    ),
]
SEEDS = [(name, seed.encode()) for name, harness in HARNESSES.items() for seed in harness.seeds]


@pytest.mark.parametrize(("name", "data"), FINDINGS + SEEDS, ids=lambda value: str(value)[:20])
def test_an_input_is_parsed_or_refused(name, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    HARNESSES[name].run(data)
