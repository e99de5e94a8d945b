import datetime
import random

import pytest

from seedb_daemon.interact.actions.controls import dates, times
from seedb_daemon.interact.actions.controls.when import When

DAY, EVENING = datetime.date(2031, 3, 9), datetime.time(18, 45)


@pytest.mark.parametrize(
    ("hints", "sample", "spelling"),
    [
        (["Born (DD/MM/YYYY)"], "", "%d/%m/%Y"),
        (["mm-dd-yy"], "", "%m-%d-%y"),
        (["TT.MM.JJJJ"], "", "%d.%m.%Y"),
        ([], "25/01/2030", "%d/%m/%Y"),
        ([], "01/25/2030", "%m/%d/%Y"),
        ([], "01/02/2030", None),
    ],
)
def test_spelling(hints, sample, spelling):
    assert dates.spelling(hints, sample) == spelling


def test_a_date_is_read_in_each_spelling_and_never_taken_for_the_next_day():
    chance = random.Random(7)
    for _ in range(300):
        day = datetime.date(1950, 1, 1) + datetime.timedelta(chance.randrange(36500))
        for spelling in ("%Y-%m-%d", "%d %B %Y", "%b %d, %Y"):
            assert dates.parse(day.strftime(spelling)) == [day]
            assert not dates.shows(day + datetime.timedelta(1), day.strftime(spelling))


HOURS, SIXTY, HALVES = [f"{n:02}" for n in range(24)], [f"{n:02}" for n in range(60)], ["AM", "PM"]


@pytest.mark.parametrize(
    ("time", "columns", "labels"),
    [
        ("6:05 pm", [HOURS, SIXTY], ["18", "05"]),
        ("18:05", [HOURS, SIXTY, SIXTY], ["18", "05", "00"]),
        ("0:05", [HOURS[1:13], SIXTY, HALVES], ["12", "05", "AM"]),
        ("12:05", [HALVES, HOURS[:12], SIXTY], ["PM", "00", "05"]),
        ("18:05", [HOURS[1:13], SIXTY], []),
        ("18:05", [HOURS, SIXTY[::15]], []),
        ("18:05:30", [HOURS, SIXTY], []),
    ],
)
def test_time_labels(time, columns, labels):
    assert times.labels(times.parse(time), columns) == labels


@pytest.mark.parametrize(
    ("text", "when"),
    [
        ("2031-03-09T18:45:00", When([DAY], EVENING)),
        ("9 March 2031 at 6:45 pm", When([DAY], EVENING)),
        ("March 2031", When([DAY.replace(day=1)], is_month=True)),
        ("03/2031", When([DAY.replace(day=1)], is_month=True)),
        ("2031-13", None),
        ("1234.5", None),
        ("Order 2031", None),
        ("2031-03-09 25:00", None),
        ("2031-03-09T18:45:00Z", None),
    ],
)
def test_what_a_value_means(text, when):
    assert When.of(text) == when


@pytest.mark.parametrize(
    ("text", "hints", "sample", "spelled"),
    [
        ("2031-03-09 18:45", ["MM/DD/YYYY hh:mm aa"], "", ["03/09/2031 06:45 PM"]),
        ("2031-03-09 18:45", [], "25.01.2030, 09:00:00", ["09.03.2031, 18:45:00"]),
        ("2031-03-09 18:45", ["DD/MM/YYYY"], "", []),
        ("2031-03", ["MMMM YYYY"], "", ["March 2031"]),
        ("2031-03-09 to 2031-04-02", ["month/day/year"], "", ["03/09/2031", "04/02/2031"]),
    ],
)
def test_a_value_is_spelled_as_the_field_wants(text, hints, sample, spelled):
    assert When.of(text).spelled(hints, sample) == spelled


def test_a_time_put_into_a_sample_reads_back_and_leaves_the_date():
    chance = random.Random(7)
    for _ in range(300):
        time = datetime.time(chance.randrange(24), chance.randrange(60))
        for sample in (
            "3/9/2031, 9:05 AM",
            "2031-03-09 00:00:00",
            "09.03.2031 12:00 p.m.",
            "9 Mar 2031 11:30pm",
        ):
            assert When([DAY], time).is_in(text := times.replaced(sample, time))
            assert not When([DAY], time.replace(hour=(time.hour + 12) % 24)).is_in(text)
