"""Dates as sites write them, turned into ISO 8601."""

import re
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime

# Set while a recording is made or replayed, so that "3 days ago" always gives the same date.
FROZEN_NOW: ContextVar[datetime | None] = ContextVar("now", default=None)

_DAY = 86400
_SPANS = {"s": 1, "sec": 1, "second": 1, "秒": 1, "m": 60, "min": 60, "minute": 60, "分": 60, "分钟": 60}
_SPANS |= {"h": 3600, "hr": 3600, "hour": 3600, "小时": 3600, "d": _DAY, "day": _DAY, "天": _DAY}
_SPANS |= {"w": 7 * _DAY, "week": 7 * _DAY, "周": 7 * _DAY, "mo": 30 * _DAY, "month": 30 * _DAY}
_SPANS |= {"月": 30 * _DAY, "y": 365 * _DAY, "yr": 365 * _DAY, "year": 365 * _DAY, "年": 365 * _DAY}
_DAYS_BACK = {"today": 0, "今天": 0, "yesterday": 1, "昨天": 1, "前天": 2}
_AGO = re.compile(rf"(\d+|\ban?\b)\s*个?({'|'.join(_SPANS)})s?\s*(?:ago|前)")
_TIME = r"(?:[\st]*(\d{1,2}):(\d{1,2})(?::(\d{1,2}))?)?"
_NAMED_DAY = re.compile(f"({'|'.join(_DAYS_BACK)}){_TIME}")
_NUMERIC = re.compile(r"(?:(\d{4})[-/.年]\s*)?(\d{1,2})[-/.月]\s*(\d{1,2})日?" + _TIME)
_FORMATS = (
    "%a %b %d %H:%M:%S %z %Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%d %b %Y",
    "%d %B %Y",
    "%Y-%m-%d %H:%M:%S %z",
)


def now() -> datetime:
    """The present in UTC; under `--har` and `--replay`, the moment of the recording."""
    return FROZEN_NOW.get() or datetime.now(UTC)


def iso_date(value: str | float | datetime | None, *, tz: float = 0) -> str | None:
    """A moment as ISO 8601 with an offset, or None if `value` holds none.

    Reads Unix seconds and milliseconds, ISO 8601, RFC 2822, `2024年3月5日 08:00`, `Mar 5, 2024`,
    `3 days ago` and `昨天 12:30`. `tz` is the site's offset in hours, for values that state none.
    """
    zone = timezone(timedelta(hours=tz))
    try:
        moment = value if isinstance(value, datetime) else _parse(str(value or "").strip(), zone)
    except (ValueError, OverflowError, OSError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or zone).isoformat(timespec="seconds") if moment else None


def _parse(text: str, zone: timezone) -> datetime | None:
    if re.fullmatch(r"(19|20)\d{12}", text):
        return datetime.strptime(text, "%Y%m%d%H%M%S")
    if re.fullmatch(r"\d{9,}(\.\d*)?", text):
        seconds = float(text)
        while seconds > 1e11:
            seconds /= 1000
        return datetime.fromtimestamp(seconds, zone)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for form in _FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    with suppress(ValueError):
        return parsedate_to_datetime(text)
    return _from_present(text.lower(), now().astimezone(zone))


def _from_present(text: str, present: datetime) -> datetime | None:
    if text in ("now", "just now", "刚刚"):
        return present
    if found := _AGO.search(text):
        return present - timedelta(seconds=(int(found[1]) if found[1].isdigit() else 1) * _SPANS[found[2]])
    if found := _NAMED_DAY.fullmatch(text):
        hour, minute, second = (int(part or 0) for part in found.groups()[1:])
        return present.replace(hour=hour, minute=minute, second=second) - timedelta(_DAYS_BACK[found[1]])
    if found := _NUMERIC.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups())
        year = year or present.year - ((month, day) > (present.month, present.day))
        return datetime(year, month, day, hour, minute, second)
    return None
