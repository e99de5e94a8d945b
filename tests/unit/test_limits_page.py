import re
from pathlib import Path

from seedb.common import limits


def spellings(name, value):
    if name.endswith("_SECONDS"):
        return [f"{value} s", f"{value // 60} minutes"]
    if value % limits.MIB == 0:
        return [f"{value >> 20} MiB", f"{value / 2**30:g} GiB"]
    return [f"{value:,}"]


def test_the_value_of_every_limit_is_on_the_page():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8")

    missing = [
        name
        for name, value in vars(limits).items()
        if name.isupper() and not re.search(rf" ({'|'.join(spellings(name, value))})(?!,?\d)", page)
    ]

    assert missing == []
