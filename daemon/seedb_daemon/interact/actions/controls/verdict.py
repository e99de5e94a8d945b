"""Judges by meaning what a control holds against what it was given. Pure."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal
from typing import Literal

from seedb_daemon.interact.actions.controls import dates, times
from seedb_daemon.interact.actions.controls.when import When

Verdict = Literal["same", "reformatted", "lost"]

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_FORMATTED_NUMBER = re.compile(r"([-−]?)\D{0,4}?(\d[\d,.\s'’]*)\D{0,4}")


def judge(given: str, held: str) -> Verdict:
    """A page may change spacing, punctuation and letter case, or add a unit. Anything more is a loss."""
    if held == given:
        return "same"
    if "\n" in given.strip() and _indents(given) != _indents(held):
        return "lost"
    return "reformatted" if held.strip() == given.strip() or _means_the_same(given, held) else "lost"


def judge_document(given: str, held: str, *, exactly: bool) -> Verdict:
    """A rich editor may drop blank lines or turn markup into formatting. A code editor may change nothing."""
    if held == given or (not exactly and held.rstrip("\n") == given.rstrip("\n")):
        return "same"
    if exactly:
        return "reformatted" if held.rstrip("\n") == given.rstrip("\n") else "lost"
    return judge(given, held)


def with_decimals_of(sample: str, number: str) -> str:
    """The number with a sample's decimal mark and places, for a mask that fills from the right."""
    found = re.search(r"\d([.,])(\d\d)\D*$", sample)
    if not (found and re.fullmatch(r"-?\d+(\.\d\d?)?", number)):
        return number
    return f"{Decimal(number):.2f}".replace(".", found[1])


def shows(label: str, texts: list[str]) -> bool:
    """Whether a widget's texts name this choice: alone, in a list, with a decoration, or cut short."""
    whole = re.compile(rf"(?:^|[,;:|/] ?|^\W+){re.escape(label)}(?:$|\s*[^\w\s.-]| - | x$)", re.IGNORECASE)
    cut = [text.rstrip(".…") for text in texts if text.endswith(("…", "..."))]
    return any(map(whole.search, texts)) or any(text and label.startswith(text) for text in cut)


def sole_completion(wanted: str, labels: list[str]) -> str | None:
    """The one label that only adds a detail to the wanted one, as "Lima, Peru" does to "Lima".

    Another spelling of the same time counts too.
    """
    detailed = re.compile(rf"\W*{re.escape(wanted)}(,| ?[(+]| [-–—·|] )", re.IGNORECASE)
    found = [label for label in labels if detailed.match(label) or times.same(wanted, label)]
    return found[0] if len(found) == 1 else None


def moved_beside(given: str, held: str, beside: list[str]) -> str | None:
    """The start of the value, if that is now shown beside the field: as a country code, or as chips."""
    wanted, kept = content(given), content(held)
    if given.startswith("+") and (code := _dial_code(given, held)):
        return f"+{code}" if any(re.search(rf"\+ ?{code}(?!\d)", text) for text in beside) else None
    if not wanted or not wanted.endswith(kept):
        return None
    missing, moved = wanted.removesuffix(kept), []
    for text in beside:
        if (piece := content(text.strip("×✕✖ "))) and missing.startswith(piece):
            missing = missing.removeprefix(piece)
            moved.append(text)
    return None if missing else ", ".join(moved)


def lacks_dial_code(given: str, held: str) -> bool:
    """Whether the field holds the national form of an international phone number."""
    return given.startswith("+") and bool(_dial_code(given, held))


def _dial_code(given: str, held: str) -> str | None:
    whole, national = re.sub(r"\D", "", given), re.sub(r"\D", "", held).lstrip("0")
    code = whole.removesuffix(national)
    return code if len(national) > 5 and 1 <= len(code) <= 3 else None


def _indents(text: str) -> list[str]:
    """The leading space of each line that is not blank."""
    return [line[: len(line) - len(line.lstrip())] for line in text.split("\n") if line.strip()]


def holds(given: str, held: str) -> bool:
    """Whether text that was added to a field is somewhere in it."""
    return given in held or (bool(content(given)) and content(given) in content(held))


def _means_the_same(given: str, held: str) -> bool:
    wanted, kept = content(given), content(held)
    if not given.strip():
        # An emptied field may fall back to its mask.
        return not kept.strip("0")
    is_phone = given.isdecimal() and len(given) > 6 and held.startswith("+")
    if _NUMBER.fullmatch(given) and not is_phone and (values := _as_numbers(held)):
        return Decimal(given) in values
    if times.same(given, held):
        return True
    if (when := When.of(given)) and (when.is_in(held) or not when.is_month):
        return when.is_in(held) and (when.is_month or dates.count(held) == len(when.days))
    (given_day, given_time), (held_day, held_time) = times.split(given), times.split(held)
    if given_time and given_time == held_time and given_day:
        return _means_the_same(given_day, held_day)
    if len(re.findall(r"\d+", given)) >= 3 and wanted.isdigit() and _numbers(given) == _numbers(held):
        # A date whose parts were put in another order.
        return True
    return bool(wanted) and (kept == wanted or (held.startswith(("+", "http")) and kept.endswith(wanted)))


def content(text: str) -> str:
    """Its letters, digits and symbols, in one case."""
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
