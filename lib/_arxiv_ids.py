"""arXiv's ids, by which other sites know a paper too."""

import re

import seedb

PATTERN = r"(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?"


def find(paper: str) -> str:
    """The id, with its version if it has one, from itself, `arXiv:ID` or an address."""
    places = (r"arxiv\.org/(?:abs|pdf|html)/{}", r"huggingface\.co/papers/{}", r"(?i:arxiv)[:.]{}")
    return seedb.find_id(paper, PATTERN, *places, what="an arXiv paper")


def unversioned(id: str) -> str:
    return re.sub(r"v\d+$", "", id)
