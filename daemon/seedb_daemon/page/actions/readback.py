"""Judges what a field holds against what it was given. Pure."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal
from typing import Literal

Verdict = Literal["same", "reformatted", "lost"]

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_FORMATTED_NUMBER = re.compile(r"([-−]?)\D{0,4}?(\d[\d,. '\u00a0\u202f]*)\D{0,4}")


def judge(given: str, held: str) -> Verdict:
    """A page may add, change or drop spacing, punctuation and letter case. Anything more is a loss."""
    if held == given:
        return "same"
    if not given.strip():
        # An emptied field may fall back to its mask.
        return "lost" if _content(held).strip("0") else "reformatted"
    if _NUMBER.fullmatch(given) and (values := _as_numbers(held)):
        kept = Decimal(given) in values or (
            given.isdigit() and _content(held).endswith(given) and not _has_fraction(held)
        )
        return "reformatted" if kept else "lost"
    if _content(given) and _content(given) in _content(held):
        return "reformatted"
    parts = re.findall(r"\d+", given)
    # A date whose parts were put in another order.
    reordered = len(parts) >= 3 and _content(given).isdigit() and _numbers(given) == _numbers(held)
    return "reformatted" if reordered or held.strip() == given.strip() else "lost"


def _content(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LNS")


def _numbers(text: str) -> Counter[str]:
    return Counter(part.lstrip("0") for part in re.findall(r"\d+", text))


def _has_fraction(text: str) -> bool:
    return bool(re.search(r"\d[.,]\d{1,2}\D*$", text))


def _as_numbers(text: str) -> set[Decimal]:
    """What `$1,234.50` or `1.234,5 €` can mean."""
    found = _FORMATTED_NUMBER.fullmatch(text.strip())
    if not found:
        return set()
    readings = [re.sub(rf"[^\d{point}]", "", found[2]).replace(point, ".").rstrip(".") for point in ".,"]
    return {Decimal("-" * len(found[1]) + one) for one in readings if one.count(".") <= 1}
