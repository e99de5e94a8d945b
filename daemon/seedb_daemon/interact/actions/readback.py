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
    """A page may change spacing, punctuation and letter case, or add a unit. Anything more is a loss."""
    if held == given:
        return "same"
    return "reformatted" if held.strip() == given.strip() or _means_the_same(given, held) else "lost"


def holds(given: str, held: str) -> bool:
    """Whether text that was added to a field is somewhere in it."""
    return given in held or (bool(_content(given)) and _content(given) in _content(held))


def _means_the_same(given: str, held: str) -> bool:
    wanted, kept = _content(given), _content(held)
    if not given.strip():
        # An emptied field may fall back to its mask.
        return not kept.strip("0")
    is_phone = given.isdecimal() and len(given) > 6 and held.startswith("+")
    if _NUMBER.fullmatch(given) and not is_phone and (values := _as_numbers(held)):
        return Decimal(given) in values
    if len(re.findall(r"\d+", given)) >= 3 and wanted.isdigit() and _numbers(given) == _numbers(held):
        # A date whose parts were put in another order.
        return True
    return bool(wanted) and (kept == wanted or (held.startswith(("+", "http")) and kept.endswith(wanted)))


def _content(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LNS")


def _numbers(text: str) -> Counter[str]:
    return Counter(part.lstrip("0") for part in re.findall(r"\d+", text))


def _as_numbers(text: str) -> set[Decimal]:
    """What `$1,234.50` or `1.234,5 €` can mean."""
    found = _FORMATTED_NUMBER.fullmatch(text.strip())
    if not found:
        return set()
    # A separator that two digits follow is no thousands separator.
    points = [point for point, other in (".,", ",.") if not re.search(rf"[{other}]\d{{1,2}}\D*$", found[2])]
    readings = [re.sub(rf"[^\d{point}]", "", found[2]).replace(point, ".").rstrip(".") for point in points]
    return {Decimal("-" * len(found[1]) + one) for one in readings if one.count(".") <= 1}
