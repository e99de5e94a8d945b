"""Reads and spells times of day. Pure."""

import datetime
import re

_TIME = re.compile(r"(\d\d?)(?::([0-5]\d)(?::([0-5]\d))?)?(?:\s*([ap])\.?m\.?)?", re.IGNORECASE)
_WITHIN = re.compile(r"(?<![\d:])(\d\d?):([0-5]\d)(?::([0-5]\d))?(?:\s*([ap])\.?m\b\.?)?", re.IGNORECASE)
_PATTERN = re.compile(r"(?<![a-z])(hh?):mm(:ss)?( ?(?:aa?|tt|am/pm|\(a\|p\)m)(?![a-z]))?", re.IGNORECASE)


def parse(text: str) -> datetime.time | None:
    found = _TIME.fullmatch(text.strip())
    return _time_of(found) if found else None


def _time_of(found: re.Match[str]) -> datetime.time | None:
    if not (found[2] or found[4]) or int(found[1]) > (12 if found[4] else 23):
        return None
    hour = int(found[1]) % 12 + 12 * (found[4].lower() == "p") if found[4] else int(found[1])
    return datetime.time(hour, int(found[2] or 0), int(found[3] or 0))


def same(one: str, other: str) -> bool:
    """Whether both texts are the same time of day, as 14:30 and 2:30 pm are."""
    return parse(one) is not None and parse(one) == parse(other)


def split(text: str) -> tuple[str, datetime.time | None]:
    """What comes before the time that ends the text, and that time."""
    found = _WITHIN.search(text := text.strip())
    if not (found and found.end() == len(text) and (time := _time_of(found))):
        return text, None
    return re.sub(r"(T|,? (at )?)$", "", text[: found.start()]), time


def within(text: str) -> list[datetime.time]:
    return [time for found in _WITHIN.finditer(text) if (time := _time_of(found))]


def replaced(sample: str, time: datetime.time) -> str | None:
    """The sample with this time in place of its own, spelled in the same way. None if it has no time."""
    if not (found := _WITHIN.search(sample)):
        return None
    hour = (time.hour % 12 or 12) if found[4] else time.hour
    # "10:30 AM" does not tell whether hours are padded, and fields that pad them also read "6:45 PM".
    width = 2 if found[1].startswith("0") or not (found[4] or len(found[1]) == 1) else 1
    clock = f"{hour:0{width}}:{time.minute:02}" + f":{time.second:02}" * bool(found[3])
    rest = sample[found.end(3 if found[3] else 2) :]
    if found[4]:
        half = "ap"[time.hour >= 12]
        rest = rest.replace(found[4], half.upper() if found[4].isupper() else half, 1)
    return sample[: found.start()] + clock + rest


def spelled(hints: list[str], time: datetime.time) -> str | None:
    """The time as a hint such as `hh:mm aa` asks for it."""
    short = [hint.replace("hour:minute", "h:mm").replace(":second", ":ss") for hint in hints]
    if not (found := next(filter(None, map(_PATTERN.search, short)), None)):
        return None
    half = found[3] and " " * found[3].startswith(" ") + "AM"
    return replaced(f"{1:0{len(found[1])}}:00" + ":00" * bool(found[2]) + (half or ""), time)


def labels(time: datetime.time, columns: list[list[str]]) -> list[str]:
    """The label to pick in each list of hours, minutes, seconds or AM and PM. Empty if one is missing."""
    numeric = sum(column[0][0].isdigit() for column in columns)
    if numeric not in ((3,) if time.second else (2, 3)):
        return []
    hours = {time.hour} if numeric == len(columns) else {time.hour % 12, time.hour % 12 or 12}
    parts = iter([hours, {time.minute}, {time.second}])
    picked = []
    for column in columns:
        wanted = {*map(str, next(parts))} if column[0][0].isdigit() else {"ap"[time.hour >= 12]}
        meanings = {_meaning(label): label for label in column}
        picked += [meanings[one] for one in wanted if one in meanings][:1]
    return picked if len(picked) == len(columns) else []


def _meaning(label: str) -> str:
    number = re.match(r"\d+", label)
    return str(int(number[0])) if number else label[0].lower()
