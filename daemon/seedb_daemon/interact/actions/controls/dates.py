"""Reads and spells dates, and reads times of day. Pure."""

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
_TIME = re.compile(r"(\d\d?)(?::([0-5]\d)(?::([0-5]\d))?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)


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
        name = (found[5] or found[6]).lower()
        month = next(number for number, full in enumerate(_MONTHS, 1) if full.startswith(name))
        return datetime.date(int(found[8]), month, int(found[4] or found[7]))
    return None


def looks_like_date(text: str) -> bool:
    """Whether it has three numbers with a year at one end, which a version such as 2.4.0 lacks."""
    found = _NUMERIC.match(text)
    return bool(
        _DATE.match(text) or (found and " " not in found[2] and max(len(found[1]), len(found[4])) in (2, 4))
    )


def spelling(hints: list[str], sample: str) -> str | None:
    """A field's format for `strftime`, from a hint such as DD/MM/YYYY or a sample with only one reading."""
    for hint in hints:
        if found := _PATTERN.search(hint.lower()):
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


def is_time(text: str) -> bool:
    return _seconds(text) is not None


def same_time(one: str, other: str) -> bool:
    """Whether both texts are the same time of day, as 14:30 and 2:30 pm are."""
    return is_time(one) and _seconds(one) == _seconds(other)


def time_labels(time: str, columns: list[list[str]]) -> list[str]:
    """The label to pick in each list of hours, minutes, seconds or AM and PM. Empty if one is missing."""
    numeric = sum(column[0].isdigit() for column in columns)
    if (seconds := _seconds(time)) is None or numeric not in ((3,) if seconds % 60 else (2, 3)):
        return []
    hour, half = seconds // 3600, "p" if seconds >= 12 * 3600 else "a"
    hours = {hour} if numeric == len(columns) else {hour % 12, hour % 12 or 12}
    parts = iter([hours, {seconds // 60 % 60}, {seconds % 60}])
    labels = []
    for column in columns:
        wanted = {*map(str, next(parts))} if column[0].isdigit() else {half}
        meanings = {str(int(one)) if one.isdigit() else one[0].lower(): one for one in column}
        labels += [meanings[one] for one in wanted if one in meanings][:1]
    return labels if len(labels) == len(columns) else []


def _seconds(text: str) -> int | None:
    found = _TIME.fullmatch(text.strip())
    if not found or not (found[2] or found[4]) or int(found[1]) > (12 if found[4] else 23):
        return None
    hour = int(found[1]) % 12 + 12 * (found[4].lower() == "p") if found[4] else int(found[1])
    return hour * 3600 + int(found[2] or 0) * 60 + int(found[3] or 0)
