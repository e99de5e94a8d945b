"""The outcomes of `lib test` as a JUnit report."""

import itertools
import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from seedb.common import files
from seedb.protocol.sites import Outcome

_ELEMENTS = {"broken": "failure", "needs_login": "error", "blocked": "error", "skipped": "skipped"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(path: Path, outcomes: list[Outcome]) -> None:
    root = Element("testsuites", _totals(outcomes))
    for site, group in itertools.groupby(outcomes, lambda outcome: outcome.site):
        own = list(group)
        suite = SubElement(root, "testsuite", _totals(own), name=site)
        for outcome in own:
            name = outcome.example or outcome.function
            case = SubElement(suite, "testcase", classname=site, name=name, time=str(outcome.seconds))
            if outcome.status in _ELEMENTS:
                kind = {"type": outcome.code} if outcome.code else {}
                SubElement(case, _ELEMENTS[outcome.status], kind, message=outcome.message)
    indent(root)
    text = _NOT_XML.sub("\ufffd", tostring(root, "unicode"))
    files.write_whole(path, f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode())


def _totals(outcomes: list[Outcome]) -> dict[str, str]:
    kinds = [_ELEMENTS.get(outcome.status) for outcome in outcomes]
    counts = {
        "failures": kinds.count("failure"),
        "errors": kinds.count("error"),
        "skipped": kinds.count("skipped"),
    }
    return {name: str(count) for name, count in {"tests": len(kinds), **counts}.items()}
