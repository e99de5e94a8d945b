"""What a value for a date field means: a day with or without a time, a month, or a range of days. Pure."""

import datetime
from dataclasses import dataclass

from seedb_daemon.interact.actions.controls import dates, times


@dataclass
class When:
    # One day, or the two ends of a range. A month is given by its first day.
    days: list[datetime.date]
    time: datetime.time | None = None
    is_month: bool = False

    @classmethod
    def of(cls, text: str) -> "When | None":
        """None unless the text spells one beyond doubt."""
        if month := dates.parse_month(text):
            return cls([month], is_month=True)
        start, time = times.split(text)
        days = dates.parse(start)
        return cls(days, time) if len(days) == 1 or (days and not time) else None

    def days_are_in(self, text: str) -> bool:
        shows = dates.shows_month if self.is_month else dates.shows
        return all(shows(day, text) for day in self.days)

    def time_is_in(self, text: str) -> bool:
        """A field that shows no time stands for midnight."""
        return self.time is None or self.time in (times.within(text) or [datetime.time()])

    def is_in(self, text: str) -> bool:
        return self.days_are_in(text) and self.time_is_in(text)

    def spelled(self, hints: list[str], sample: str) -> list[str]:
        """Each end as a field with these hints and this old value wants it. Empty if they do not tell."""
        start, _ = times.split(sample)
        spelling = dates.month_spelling(hints) if self.is_month else dates.spelling(hints, start)
        days = [day.strftime(spelling) for day in self.days] if spelling else []
        if not (days and self.time):
            return days
        rest = times.replaced(sample.removeprefix(start), self.time)
        clock = times.spelled(hints, self.time)
        return [days[0] + (rest or f" {clock}")] if rest or clock else []
