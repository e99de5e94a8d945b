"""Custom dropdowns, for one choice or several: open, search, pick, confirm and close."""

import contextlib
import re

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.locate import retry
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import times, verdict
from seedb_daemon.interact.actions.controls.choices import SEE_DIFF, Choices
from seedb_daemon.interact.actions.controls.entry import enter, insert, press
from seedb_daemon.interact.actions.controls.field import Field, allow_step
from seedb_daemon.interact.actions.controls.options import listed, no_option, quoted, split_labels
from seedb_daemon.interact.actions.controls.parts import click_opener, click_part, confirm_popup, open_by_key
from seedb_daemon.interact.actions.controls.time_picker import pick_time
from seedb_daemon.tabs.model.element import Element, PermanentError, TransientError, unless_gone

_SCREENS_OF_OPTIONS = 200
_PATIENCE_SECONDS = 3.0
_TYPED_IN = ("combobox", "tags", "text")
_MOST_BRANCHES = 30


class Dropdown:
    """One use of a dropdown. With `tentative` it may be a plain text box, so nothing doubtful is clicked."""

    def __init__(self, field: Field, act: Act, *, tentative: bool = False) -> None:
        self._field, self._act, self._tentative = field, act, tentative
        self.chosen: list[str] = []
        self._held = Choices(field, act)
        self._searched: Element | None = None
        self._picked: Element | None = None

    @property
    def offered(self) -> list[str]:
        return list(self._held.offered)

    async def fill(self) -> None:
        """Choose the value, or each of its comma-separated parts if no option has the whole of it."""
        value = self._field.value
        parts = split_labels(value)
        if "\n" in value or self._field.kind == "tags":
            await self.choose(parts)
        else:
            # The way through a list of lists is written "Peru / Lima".
            await self.choose([value], parts if len(parts) > 1 else re.split(r" [/>›] ", value))

    async def choose(self, wanted: list[str], otherwise: list[str] | None = None) -> list[str]:
        """Choose these options, and give their labels. Choices that it already has are kept."""
        field, act = self._field, self._act
        act.verified(field.element)
        await field.element.call("beginPopup")
        await self._held.begin()
        labels = self.chosen
        try:
            if otherwise and len(otherwise) > len(wanted):
                await self._pick_whole_or_parts(wanted[0], otherwise)
            else:
                await self._pick_each(wanted)
        except Error as error:
            await self._put_away(failed=True)
            error.message += f"; it did get {listed(labels)}" * bool(labels) + await self._held.damage(labels)
            raise
        if self._picked:
            await confirm_popup(self._picked, act)
        await self._put_away()
        await self._held.verify(labels, clicked=bool(self._picked), is_ticked=self._is_still_ticked)
        return labels

    async def lists_before_typing(self) -> bool:
        """Whether a click shows options at once, as a select does."""
        await self._field.element.call("beginPopup")
        await self._open()
        return bool((await self._look(""))["real"])

    async def _pick_each(self, wanted: list[str]) -> None:
        for label in wanted:
            self.chosen.append(await self._pick(label))

    async def _pick_whole_or_parts(self, whole: str, parts: list[str]) -> None:
        if await self._has(whole):
            # A list that makes new options offers whatever is typed.
            creates = bool(self._searched) and await self._has(whole + "q")
        elif self._field.tags:
            creates = True
        elif await self._has(parts[0]):
            return await self._pick_each(parts)
        else:
            creates = bool(_offer(parts[0], await self._look("")))
        if creates:
            await self._pick_each(parts[:1])
            was_shown = await self._held.has(self.chosen[0])
            await self._pick_each(parts[1:2])
            if not was_shown or await self._held.has(self.chosen[0]):
                return await self._pick_each(parts[2:])
            # The second took the place of the first, so it holds only one.
            self._act.notes.append(f"{self._field} was first given {listed(self.chosen)} in turn")
            self.chosen.clear()
        return await self._pick_each([whole])

    async def _has(self, label: str) -> bool:
        await self._open()
        return bool((await self._search(label))["matches"])

    async def _pick(self, wanted: str) -> str:
        await self._open()
        if self._picked and await self._act.ask(unless_gone(self._picked.call("isClosedBranch"))):
            # It opened as the pointer arrived, and the click closed it.
            await click_part(self._picked, self._act)
        found = await self._search(wanted)
        if not found["matches"] and wanted in self._held.before["texts"]:
            # Many lists leave out what is chosen already.
            return wanted
        if not found["matches"] and (last := await self._set_time(wanted)):
            self._picked = last
            return wanted
        try:
            option = await self._await_option(wanted, briefly=self._field.tags or bool(_offer(wanted, found)))
        except Error as error:
            if error.code == Code.NO_OPTION and await self._create(wanted):
                return wanted
            raise
        label, held = str(option["label"]), self._held
        # A second click would take it out of a list that allows several.
        if await held.includes(option):
            return label
        if not await unless_gone(self._click(option)):
            # Scrolling to it has drawn the list anew.
            await self._search(wanted)
            await self._click(await self._await_option(wanted))
        if await held.is_undone(label):
            await self._open()
            await self._search(wanted)
            await self._click(await self._await_option(wanted))
        if await held.note_click(option) and _is_ticked(await self._look(label)):
            held.marked.add(label)
        return label

    async def _set_time(self, wanted: str) -> Element | None:
        """A time picker's options are hours and minutes. It may have taken the whole as that was typed."""
        field, box = self._field, self._searched
        if not (time := times.parse(wanted)):
            return None
        held = box and box.id != field.element.id and await field.ask(self._act, "readField")
        if held and times.same(wanted, str(held)):
            return box
        return await pick_time(field, time, self._act)

    async def _click(self, option: Json) -> Element:
        await click_part(part := self._field.element.sibling(option["element"]), self._act)
        self._picked = part
        return part

    async def _open(self) -> None:
        field, act = self._field, self._act
        if await field.ask(act, "isDropdownOpen"):
            return
        await click_opener(field, act)
        found = await self._look("")
        if not found["labels"] and field.kind == "combobox" and times.parse(field.value):
            # Its list shows how it spells a time.
            await open_by_key(field, act)
        if found["labels"] or found["search"]:
            return
        if button := await field.element.call("popupButtonOf", False):
            await click_part(field.element.sibling(button), act)

    async def _search(self, wanted: str) -> Json:
        """Bring the option into sight: by the search box if there is one, else by scrolling."""
        field, act = self._field, self._act
        found = await self._look(wanted)
        if found["search"] and not found["matches"]:
            self._searched = field.element.sibling(found["search"])
            await enter(self._searched, act, lambda: insert(act, wanted, last_by_key=True))
            await act.rest()
            found = await self._look(wanted)
        for screen in range(_SCREENS_OF_OPTIONS):
            if found["matches"] or not await field.element.call("scrollOptions", screen == 0):
                break
            allow_step(act)
            await field.element.world.call("waitForStableDom", 200)
            found = await self._look(wanted)
        for _ in range(_MOST_BRANCHES):
            if found["matches"] or not (toggle := await field.element.call("closedBranch")):
                break
            await click_part(field.element.sibling(toggle), act)
            found = await self._look(wanted)
        return found

    async def _create(self, wanted: str) -> bool:
        """Add a new tag: by an option that offers to, or by Enter where that cannot pick another option."""
        field, act, box = self._field, self._act, self._searched
        found = await self._look(wanted)
        label = _offer(wanted, found) or ""
        asks_for_enter = label.lower().startswith("press enter")
        if label and not asks_for_enter:
            await self._click(await self._await_option(label))
            return True
        if not (box and (field.tags or asks_for_enter)):
            return False
        key = field.tag_key or ("," if found["real"] and not asks_for_enter else "Enter")
        await enter(box, act, lambda: press(act, key), "keep", stops="submit")
        await act.rest()
        shown = await field.ask(act, "choiceShown", True)
        # A box that the key has emptied is no plain one, wherever the tag went.
        return not shown or not shown["typed"] or verdict.shows(wanted, shown["texts"])

    async def _await_option(self, wanted: str, *, briefly: bool = False) -> Json:
        trigger, call = self._field.element, self._act.call

        async def attempt() -> Json:
            await self._act.look()
            found = await self._look(wanted)
            matches = found["matches"]
            if self._tentative:
                matches = [one for one in matches if found["sure"] and not one["link"]]
            if (
                not matches
                and (longer := verdict.sole_completion(wanted, found["labels"]))
                and not self._tentative
            ):
                matches = (await self._look(longer))["matches"]
            if not matches:
                error = no_option(trigger, wanted, self.offered)
                raise TransientError(error.code, error.message, error.hint)
            if len(matches) > 1:
                message = f"{trigger} has {len(matches)} options {quoted(wanted)}"
                raise Error(Code.AMBIGUOUS, message, f"open it, and click one: seedb click {trigger.ref}")
            if matches[0]["disabled"]:
                raise PermanentError(
                    Code.DISABLED, f"the option {quoted(wanted)} is disabled", "choose another"
                )
            return dict(matches[0])

        call.allow(2)
        seconds = 0.3 if self._tentative or briefly else min(_PATIENCE_SECONDS, call.remaining - 1)
        return await retry(call, self._act.tab, attempt, seconds)

    async def _look(self, wanted: str) -> Json:
        found = await self._field.ask(self._act, "findOption", wanted)
        if not found:
            raise PermanentError(Code.STALE_REF, f"{self._field} left the page as it was worked", SEE_DIFF)
        self._held.note_options(found)
        return dict(found)

    async def _put_away(self, *, failed: bool = False) -> None:
        """Escape is pressed only while the list is open, since it would otherwise close a dialog."""
        field, act, box = self._field, self._act, self._searched
        # Search text that was not chosen could be taken for a choice when the box is left.
        if box and (failed or not self._picked) and await act.ask(unless_gone(box.call("readField"))):
            await enter(
                box, act, lambda: insert(act, self._held.before["typed"] * (box.id == field.element.id))
            )
            await act.rest()
        if self._held.before["inline"]:
            return
        if await field.ask(act, "isDropdownOpen"):
            await press(act, "Escape")
            await act.rest()
        if field.kind in _TYPED_IN or await field.ask(act, "isDropdownOpen"):
            await act.ask(unless_gone(field.element.call("leaveField")))
            await act.rest()
        if field.kind not in _TYPED_IN and await field.ask(act, "isDropdownOpen"):
            # A list that stays open shows in the report, and the choice stands.
            with contextlib.suppress(Error):
                await click_opener(field, act)

    async def _is_still_ticked(self, label: str) -> bool:
        """Some show their choices only in the list, and some undo them as that closes."""
        await self._open()
        ticked = _is_ticked(await self._search(label))
        await self._put_away(failed=True)
        return ticked


def _is_ticked(found: Json) -> bool:
    return any(one["ticked"] for one in found["matches"])


def _offer(wanted: str, found: Json) -> str | None:
    """The label of an option such as `Create "rope"`."""
    offer = re.compile(
        rf"(?i)(press enter to )?(create|add|new)\b[^:\"“']*?[: \"“']+{re.escape(wanted)}[\"”'.…]*"
    )
    return next(filter(offer.fullmatch, found["labels"]), None)
