"""Works a field's calendar of days or of months: opens it, turns its pages, picks and confirms."""

import datetime
from collections import defaultdict

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions import geometry
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls.entry import enter, insert, press, type_keys
from seedb_daemon.interact.actions.controls.field import Field, allow_step
from seedb_daemon.interact.actions.controls.options import matching
from seedb_daemon.interact.actions.controls.parts import (
    click_opener,
    click_part,
    confirm_popup,
    open_by_key,
    set_options,
    wait_out_slide,
)
from seedb_daemon.interact.actions.controls.time_picker import pick_time
from seedb_daemon.interact.actions.controls.when import When
from seedb_daemon.interact.actions.devices import Point
from seedb_daemon.tabs.model.element import Element, PermanentError, unless_gone

_ROUNDS, _MOST_TURNS = 40, 120
# A calendar further than this from the date is first moved by typing it.
_NEAR_MONTHS = 12
_LATE_MS = 500


class Calendar:
    def __init__(self, field: Field, when: When, act: Act) -> None:
        self._field, self._when, self._act = field, when, act
        self.inline = self.marked = False
        # How many months each arrow has been seen to turn. Arrows come and go, so each count has its own.
        self._turns_by_count: defaultdict[int, dict[int, int]] = defaultdict(dict)

    async def open(self, day: datetime.date, *, by_button: bool) -> bool:
        element, act = self._field.element, self._act
        await element.call("beginCalendar", self._when.is_month)
        self.inline = self._field.kind == "calendar"
        if await self._read(day):
            return True
        await element.call("beginPopup")
        await click_opener(self._field, act)
        if not await self._read(day) and by_button and (button := await element.call("popupButtonOf", True)):
            await click_part(element.sibling(button), act)
        may_have_popup = self._field.kind == "combobox" or self._field.may_be_widget
        if by_button and may_have_popup and not await self._read(day):
            await open_by_key(self._field, act)
            # Some draw their months only once the popup has slid in.
            await act.outlast_other_timers(_LATE_MS)
            await wait_out_slide(self._field, act)
        return bool(await self._read(day))

    async def steer(self, day: datetime.date, text: str) -> None:
        """Most calendars follow what is typed."""
        element, act, state = self._field.element, self._act, await self._read(day)
        if state and abs(self._page(day) - state["month"]) > _NEAR_MONTHS and await element.call("hasFocus"):
            await enter(element, act, lambda: insert(act, text, last_by_key=True))
            await act.rest()
            if not await self._read(day):
                await self.open(day, by_button=True)

    async def pick(self) -> None:
        field, act, days = self._field, self._act, self._when.days
        try:
            for day in days:
                cell = await self._click(day)
            # A click on the day that was already selected clears some calendars.
            if len(days) == 1 and await date_shown(field, act) == "" and await self._is_cleared(days[0]):
                cell = await self._click(days[0])
            if self._when.time and await self._read(days[0]):
                cell = await pick_time(field, self._when.time, act) or cell
            self.marked = bool((state := await self._read(days[-1])) and state["selected"])
            if state and state["day"] and not self._when.time:
                cell = field.element.sibling(state["day"])
            await confirm_popup(cell, act)
        finally:
            await self._close(days[0])

    async def _is_cleared(self, day: datetime.date) -> bool:
        state = await self._read(day)
        if self.inline or (state and (state["selected"] or await self._confirms(state))):
            return False
        return bool(state) or await self.open(day, by_button=True)

    async def _confirms(self, state: Json) -> bool:
        return bool(state["day"] and await self._field.element.sibling(state["day"]).call("confirmButton"))

    async def _click(self, day: datetime.date) -> Element:
        await self._turn_to(day)
        await self._scroll_to(day)
        await self._act.rest()
        # Some draw their days anew as the pointer arrives, before anything is pressed.
        return await unless_gone(self._click_in_sight(day)) or await self._click_in_sight(day)

    async def _click_in_sight(self, day: datetime.date) -> Element:
        await self._act.look()
        state = await self._read(day)
        if not state or not state["day"]:
            raise self._stuck(day, state)
        if state["disabled"]:
            raise PermanentError(Code.DISABLED, f"{day} is disabled in {self._field}", "choose another day")
        cell = self._field.element.sibling(state["day"])
        await click_part(cell, self._act)
        return cell

    async def _turn_to(self, day: datetime.date) -> None:
        state = await self._read(day)
        if state and not (state["day"] or state["arrows"]):
            # Its arrows may still be sliding in, or be known only by their listeners.
            await wait_out_slide(self._field, self._act)
            await self._act.look()
            state = await self._read(day)
        if state and state["year"] and abs(self._page(day) - state["month"]) > _NEAR_MONTHS:
            await self._set_year(self._field.element.sibling(state["year"]), day.year)
            state = await self._read(day)
        for _ in range(_ROUNDS):
            if not state or state["day"]:
                return
            months = self._page(day) - state["month"]
            turns = self._turns_by_count[len(state["arrows"])]
            if (index := _best_arrow(state["arrows"], turns, months)) is None:
                return
            times = min(round(months / turns[index]), _MOST_TURNS) if index in turns else 1
            await self._press_arrow(index, state["arrows"][index], times)
            before, state = state, await self._read_once_still(day)
            if state and (index not in turns or state["month"] == before["month"]):
                turns[index] = state["month"] - before["month"]
            elif state and (state["month"] - before["month"]) * months < 0:
                # It was misread in mid-slide, and leads away.
                turns[index] = -turns[index]

    async def _scroll_to(self, day: datetime.date) -> None:
        """Some calendars have no arrows, but months that lie one under another."""
        element, act, last = self._field.element, self._act, None
        for _ in range(_ROUNDS):
            way = await element.world.call("wayToDay", self._page(day), self._cell(day))
            if not way or way == last:
                return
            allow_step(act)
            at = await geometry.to_tab(element.frame, Point(way["x"], way["y"]))
            await act.send(act.mouse.move(at) + act.mouse.wheel(0, way["distance"]))
            await self._read_once_still(day)
            last = way

    async def _read_once_still(self, day: datetime.date) -> Json | None:
        await wait_out_slide(self._field, self._act)
        return await self._read(day)

    async def _press_arrow(self, index: int, arrow: Json, times: int) -> None:
        """Only the last press is waited out, since each page may slide in."""
        element, act = self._field.element, self._act
        await act.begin(element)
        for count in range(times):
            allow_step(act)
            if not (point := await element.world.call("arrowPoint", index)):
                if not count:
                    await click_part(element.sibling(arrow["element"]), act, rests=False)
                break
            await act.send(
                act.mouse.move(await geometry.to_tab(element.frame, Point(**point))) + act.mouse.click()
            )

    async def _set_year(self, box: Element, year: int) -> None:
        act = self._act
        if not (native := await box.call("optionsOf")):
            await enter(box, act, lambda: type_keys(box, act, str(year)))
        elif indexes := matching(native["options"], str(year)):
            await set_options(box, indexes[:1], act)
        await act.rest()

    async def _close(self, day: datetime.date) -> None:
        if self.inline:
            return
        await self._act.ask(self._field.element.world.call("leaveField", None))
        await self._act.rest()
        if await self._read(day):
            await self._field.ask(self._act, "focusElement", "keep")
            await press(self._act, "Escape")
            await self._act.rest()

    async def _read(self, day: datetime.date) -> Json | None:
        asking = self._field.element.world.call("readCalendar", self._page(day), self._cell(day))
        state: Json | None = await self._act.ask(asking)
        return state

    def _stuck(self, day: datetime.date, state: Json | None) -> Error:
        where = f"stops at {state['month'] // 12}-{state['month'] % 12 + 1:02}" if state else "closed"
        message = f"the calendar of {self._field} {where}, so {day} was not picked"
        return PermanentError(Code.BAD_VALUE, message, "give a date that it allows")

    def _page(self, day: datetime.date) -> int:
        """The first month of the page that has it, as a count of months. A page of months is a year."""
        return day.year * 12 + (0 if self._when.is_month else day.month - 1)

    def _cell(self, day: datetime.date) -> int:
        return day.month if self._when.is_month else day.day


async def date_shown(field: Field, act: Act, ends: int = 1) -> str | None:
    shown: str | None = await field.ask(act, "dateShown", ends)
    return shown


def _best_arrow(arrows: list[Json], turns: dict[int, int], months: int) -> int | None:
    """An arrow that brings the month nearer. One that is yet to be tried may turn a whole year."""
    untried = [n for n in range(len(arrows)) if n not in turns]
    likely = [n for n in untried if arrows[n]["direction"] * months > 0]
    useful = [n for n, turn in turns.items() if abs(months - turn) < abs(months)]
    if likely and (abs(months) > _NEAR_MONTHS or not useful):
        return likely[0]
    if untried and not useful and any(turn * months < 0 for turn in turns.values()):
        # They are the other way round, as in a language written from the right.
        return untried[0]
    return min(useful, key=lambda n: abs(months - turns[n]), default=None)
