"""Days as they are given on the command line."""

from datetime import date

import seedb


def parse(day: str) -> date:
    try:
        return date.fromisoformat(day.strip())
    except ValueError:
        raise seedb.Error("BAD_VALUE", f"{day!r} is not a day", "write it as 2026-01-31") from None


def counted(days: int | None) -> int | None:
    """The value of `--days`, checked. None means all time."""
    if days is not None and days < 1:
        raise seedb.Error("BAD_VALUE", f"--days is {days}", "give 1 or more, or leave it out")
    return days
