"""Reads and spells days and months. Pure."""

import contextlib
import datetime
import re

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_ISO = r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?"
_NAMED = r"(?:(\d\d?)\w{0,2}\.?[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)\w{0,2}),?[ -](\d{4})"
_DATE = re.compile(rf"{_ISO}|{_NAMED}", re.IGNORECASE)
_NUMERIC = re.compile(r"(?<!\d)(\d{1,4})([-/. ]+)(\d\d?)\2(\d{1,4})(?!\d)")
_PART = "(y{4}|y{2}|j{4}|a{4}|m{1,2}|d{1,2}|t{2}|j{2})"
_PATTERN = re.compile(rf"(?<![a-z]){_PART}([-/. ]+){_PART}\2{_PART}(?![a-z])")
_NUMERIC_MONTH = r"(?<![\d/.-])(?:(\d{4}) ?[-/.年] ?(\d\d?)月?|(\d\d?)[-/.](\d{4}))(?![\d/.-])"
_MONTH = re.compile(_NUMERIC_MONTH + r"|([a-z]{3,9})\.?,? (\d{4})", re.IGNORECASE)
_MONTH_PATTERN = re.compile(r"y{4}[-/. ]mm|m{2,4}[-/. ]y{4}")


def parse(text: str) -> list[datetime.date]:
    """The date, or the two ends of a range, that a text spells beyond doubt. Empty for any other text."""
    found = list(_DATE.finditer(text))
    rest = _DATE.sub("", text).strip()
    if len(found) not in (1, 2) or rest not in (
        ("",) if len(found) == 1 else ("to", "-", "–", "~", ",", "..", "/")
    ):
        return []
    days = [_date_of(one) for one in found]
    return [day for day in days if day] if all(days) else []


def _date_of(found: re.Match[str]) -> datetime.date | None:
    with contextlib.suppress(ValueError, StopIteration):
        if found[1]:
            return datetime.date(int(found[1]), int(found[2]), int(found[3]))
        return datetime.date(int(found[8]), _number_of(found[5] or found[6]), int(found[4] or found[7]))
    return None


def _number_of(month: str) -> int:
    return next(number for number, full in enumerate(_MONTHS, 1) if full.startswith(month.lower()))


def parse_month(text: str) -> datetime.date | None:
    """The first day of the month that a text such as 2031-03 or March 2031 names."""
    found = _MONTH.fullmatch(text.strip())
    # 1234.5 is an amount.
    return _month_of(found) if found and not re.fullmatch(r"\d+\.\d+", found[0]) else None


def _month_of(found: re.Match[str]) -> datetime.date | None:
    with contextlib.suppress(ValueError, StopIteration):
        month = _number_of(found[5]) if found[5] else int(found[2] or found[3])
        return datetime.date(int(found[1] or found[4] or found[6]), month, 1)
    return None


def shows_month(first: datetime.date, text: str) -> bool:
    """Whether the text names the month that has this first day."""
    return shows(first, text) or any(_month_of(found) == first for found in _MONTH.finditer(text))


def month_spelling(hints: list[str]) -> str | None:
    """A field's format for `strftime`, from a hint such as MM/YYYY."""
    found = next((hint.lower() for hint in hints if _MONTH_PATTERN.fullmatch(hint.lower())), None)
    codes = {"yyyy": "%Y", "mmmm": "%B", "mmm": "%b", "mm": "%m"}
    return re.sub(r"y+|m+", lambda part: codes[part[0]], found) if found else None


def looks_like_date(text: str) -> bool:
    """Whether it has three numbers with a year at one end, which a version such as 2.4.0 lacks."""
    found = _NUMERIC.match(text)
    return bool(
        _DATE.match(text) or (found and " " not in found[2] and max(len(found[1]), len(found[4])) in (2, 4))
    )


def spelling(hints: list[str], sample: str) -> str | None:
    """A field's format for `strftime`, from a hint such as DD/MM/YYYY or a sample with only one reading."""
    for hint in hints:
        short = hint.lower().replace("year", "yyyy").replace("month", "mm").replace("day", "dd")
        if found := _PATTERN.search(short):
            parts = [found[1], found[3], found[4]]
            codes = ["%Y" if len(one) == 4 else {"y": "%y", "m": "%m"}.get(one[0], "%d") for one in parts]
            if len({code.lower() for code in codes}) == 3:
                return found[2].join(codes)
    # With full stops, the day always comes first.
    if re.fullmatch(r"[\d_]{2}\.[\d_]{2}\.[\d_]{4}", sample):
        return "%d.%m.%Y"
    if found := _NUMERIC.fullmatch(sample):
        first, second = int(found[1]), int(found[3])
        if len(found[1]) == 4:
            return found[2].join(["%Y", "%m", "%d"])
        if len(found[4]) == 4 and (first > 12) != (second > 12):
            return found[2].join(["%d", "%m", "%Y"] if first > 12 else ["%m", "%d", "%Y"])
    return None


def count(text: str) -> int:
    """How many dates the text has."""
    return len(_DATE.findall(text)) + len(_NUMERIC.findall(_DATE.sub("", text)))


def shows(day: datetime.date, text: str) -> bool:
    """Whether the text has this date in some spelling. Day and month may be in either order."""
    if any(_date_of(found) == day for found in _DATE.finditer(text)):
        return True
    for found in _NUMERIC.finditer(_DATE.sub("", text)):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        if year in (day.year, day.year % 100) and sorted([first, second]) == sorted([day.day, day.month]):
            return True
    return False
