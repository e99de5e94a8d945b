"""Date fields. A calendar has no spelling to get wrong, so one is used where the field has it."""

from seedb.common.errors import Error
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import dates, times
from seedb_daemon.interact.actions.controls.calendars import Calendar, date_shown
from seedb_daemon.interact.actions.controls.field import Field, read_only
from seedb_daemon.interact.actions.controls.text import TextBox
from seedb_daemon.interact.actions.controls.when import When


async def fill_date(field: Field, when: When, act: Act) -> bool:
    """False if the field has no calendar, and is no box for typing such a date."""
    before = await date_shown(field, act, len(when.days))
    spelled = when.spelled(await field.element.call("dateHints"), before or "") if field.typeable else []
    act.verified(field.element)
    calendar = Calendar(field, when, act)
    if await calendar.open(when.days[0], by_button=not spelled):
        if len(spelled) == 1:
            await calendar.steer(when.days[0], spelled[0])
        try:
            await calendar.pick()
        except Error as error:
            now = await date_shown(field, act, len(when.days))
            if not calendar.inline and now not in (before, None):
                error.message += f"; it now shows {field.quote(str(now))}"
            raise
        await _correct_time(field, when, act)
        await _verify(field, when, before, calendar, act)
    elif field.kind == "text" and field.readonly and not when.is_month:
        raise read_only(field.element)
    elif spelled or (field.typeable and await _takes_any_spelling(field, when, act)):
        await _type(field, when, spelled, act)
    else:
        return False
    return True


async def _takes_any_spelling(field: Field, when: When, act: Act) -> bool:
    """A list may have dates for its options."""
    if field.kind == "tags" or when.is_month:
        return False
    found = field.kind == "combobox" and await field.ask(act, "findOption", field.value)
    return not (found and found["real"] and found["matches"])


async def _type(field: Field, when: When, spelled: list[str], act: Act) -> None:
    if len(when.days) == 2 and (other := await field.element.call("otherEnd")):
        boxes = [field, await Field.of(field.element.sibling(other))]
        texts = spelled or [day.isoformat() for day in when.days]
    else:
        boxes, texts = [field], spelled if len(spelled) == 1 else [field.value]
    for box, text in zip(boxes, texts, strict=True):
        await TextBox(box, act, text).fill_and_leave()
    if texts != [field.value]:
        field.reformatted(act, " – ".join(texts))
    if spelled or field.searches:
        return
    if await field.ask(act, "isCalledInvalid"):
        field.unverified(act, "calls the date invalid, and may want it spelled in another way")
    elif field.kind == "combobox" and await field.ask(act, "readField") == field.value:
        field.unverified(act, "holds the text as typed, and does not say how it spells a date")


async def _correct_time(field: Field, when: When, act: Act) -> None:
    """The field now shows the day with a time of its own, and so how it spells one."""
    shown = await field.ask(act, "readField") if when.time and field.typeable else None
    if not (when.time and shown and when.days_are_in(shown)) or when.time_is_in(shown):
        return
    if text := times.replaced(shown, when.time):
        await TextBox(field, act, text).fill_and_leave()


async def _verify(field: Field, when: When, before: str | None, calendar: Calendar, act: Act) -> None:
    shown = await date_shown(field, act, len(when.days))
    if shown is None:
        field.unverified(act, "left the page once the day was clicked")
    elif calendar.inline:
        if not calendar.marked:
            field.unverified(act, "does not say which day is selected; the day was clicked")
        elif when.time:
            field.unverified(act, "has the day, and does not say which time it has")
    elif when.is_in(shown):
        if shown != field.value:
            field.reformatted(act, shown)
    elif when.days_are_in(shown):
        hint = f"if it takes a time, set that in its popup: seedb click {field.element.ref}"
        raise field.refused(f"it has the day but not the time, and shows {field.quote(shown)}", hint)
    elif shown == before or dates.looks_like_date(shown) or not shown:
        raise field.refused(
            f"it shows {field.quote(shown)} after the click on the day", "give a date that it allows"
        )
    else:
        field.unverified(act, f"shows {field.quote(shown)} after the click on the day")

    async def check() -> None:
        now = await date_shown(field, act, len(when.days))
        if now is not None and now != shown and not calendar.inline and not when.is_in(now):
            raise field.refused(f"it now shows {field.quote(now)}", "see why: seedb snapshot --diff")

    act.checks.append(check)
