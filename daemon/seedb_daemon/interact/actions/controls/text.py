"""Text boxes, with or without a mask. The text is inserted whole, and key by key only if that fails."""

import contextlib
import re
from collections.abc import Awaitable, Callable

from seedb.common.errors import Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import verdict
from seedb_daemon.interact.actions.controls.entry import (
    Written,
    enter,
    insert,
    insert_after_probe,
    press,
    type_keys,
)
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.parts import click_part
from seedb_daemon.tabs.model.element import unless_gone

# Chrome's time to insert a text grows with the square of its lines, so a longer one is set by script.
_INSERTED_LINES = 500
# The longest value that a mask is expected to take.
_MASKED_CHARACTERS = 40
_LATE_LIST_MS = 300
_DIAL_CODE = re.compile(r"\+\d{1,4} ?")


class TextBox:
    def __init__(self, field: Field, act: Act, value: str) -> None:
        self._field, self._act, self._value = field, act, value
        self._by_keys = False
        self._first = Written("", [], None, False)

    async def fill(
        self, *, leaves: bool, on_suggestions: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        """Enter the value now. It is committed and checked once the page is at rest."""
        await self.write()
        leaves = leaves and (self._field.may_leave or await self._awaits_change())

        async def check() -> None:
            if on_suggestions and self._field.may_be_widget:
                # Its list may come at the end of a longer chain of timers.
                await self._act.outlast_other_timers(_LATE_LIST_MS)
            told = await self._commit(leaves)
            if told["suggesting"] and on_suggestions:
                await on_suggestions()
            else:
                await self._settle(told, leaves, for_good=False)

        self._act.checks.append(check)

    async def fill_and_leave(self) -> None:
        """Leave the field at once, as a date needs. It is entered again only if that opens no calendar."""
        field, act = self._field, self._act
        await self.write()
        await act.rest()
        await self.confirm()
        has_calendar = await act.ask(field.element.world.call("readCalendar", 0, 1))
        await self._settle(await self._commit(True, for_good=True), True, for_good=True)
        if not has_calendar and field.kind in ("text", "tags"):
            await field.ask(act, "focusElement", "keep")

    async def confirm(self) -> bool:
        """Press OK, if typing has brought up a picker that has such a button."""
        if button := await self._act.ask(unless_gone(self._field.element.call("confirmTyped"))):
            await click_part(self._field.element.sibling(button), self._act)
        return bool(button)

    async def write(self) -> Written:
        self._act.verified(self._field.element)
        self._first = entry = await self._enter(self._value)
        if (
            _DIAL_CODE.fullmatch(entry.old)
            and self._value[:1] not in ("", "+")
            and "+" in (entry.value or "")
        ):
            # Without the field's own country code, the number's first digits would be taken for one.
            self._value = entry.old + self._value
            entry = await self._enter(self._value)
        if entry.intercepted and entry.value is not None:
            self._by_keys = True
            self._first.value = (await self._enter(self._value)).value
        return self._first

    async def _enter(self, value: str) -> Written:
        element, act = self._field.element, self._act
        probes = not self._by_keys and self._field.one_line and 0 < len(value) <= _MASKED_CHARACTERS

        async def write() -> None:
            if self._field.kind == "picker" or value.count("\n") > _INSERTED_LINES:
                await act.send([element.world.send("setValue", element.id, value, True)])
            elif self._by_keys and "\n" in value:
                if not await element.call("pasteInto", value, False):
                    await insert(act, value)
            elif self._by_keys:
                await self._clear()
                await type_keys(element, act, value)
            elif probes:
                await insert_after_probe(act, value)
            elif value or await element.call("readField"):
                await insert(act, value)

        return await enter(element, act, write, stops="key" if probes else "")

    async def _clear(self) -> None:
        """A mask may place the caret a moment after the focus, and may delete only one character a key."""
        element, act = self._field.element, self._act
        await act.rest()
        held = await element.call("readField")
        for _ in range(len(held) + 1):
            await press(act, "ControlOrMeta+a")
            await press(act, "Backspace")
            await element.world.call("nextFrame")
            before, held = held, await element.call("readField")
            if held in ("", before):
                break
        if re.search(r"\d", held) and not (held.startswith("+") and not self._value.startswith("+")):
            await press(act, "ControlOrMeta+a")

    async def _awaits_change(self) -> bool:
        """Whether the page hears of the value only once the field is left, and leaving closes nothing."""
        world = self._field.element.world
        if not world.awaiting_change or self._first.value is None:
            return False
        handle = await self._field.element.handle()
        found = await world.session.send("DOM.describeNode", objectId=handle.object_id)
        return found["node"]["backendNodeId"] in world.awaiting_change

    async def _commit(self, leaves: bool, *, for_good: bool = False) -> Json:
        """What the field holds before and after it is left. If it has gone, what it last held stands."""
        field, act = self._field, self._act
        told = await field.ask(act, "commitField", leaves and not for_good)
        if not told:
            return {"typed": self._first.value, "value": self._first.value, "suggesting": False}
        if for_good:
            await act.ask(field.element.call("leaveField"))
        if for_good or told["changed"]:
            await act.rest()
            if (now := await field.ask(act, "readField")) is not None:
                told["value"] = now
        return dict(told)

    async def _settle(self, told: Json, leaves: bool, *, for_good: bool) -> None:
        """Report a value that was kept. Else try the slower way once, and then put the old value back."""
        field, act = self._field, self._act
        if await self._is_accepted(told):
            return
        typeable = len(self._value) <= _MASKED_CHARACTERS or "\n" in self._value
        # A mask that missed the insertion changes it at once, or goes back to its old value when it is left.
        missed = self._first.value != self._value or verdict.judge(self._first.old, told["value"]) != "lost"
        spelled = verdict.with_decimals_of(self._first.old or told["value"], self._value)
        is_new_way = not self._by_keys or spelled != self._value
        if is_new_way and typeable and missed and self._field.kind != "picker":
            self._by_keys = True
            await self._enter(spelled)
            await act.rest()
            if await self._is_accepted(told := await self._commit(leaves, for_good=for_good)):
                return
        raise field.refused(f"it held {field.quote(told['value'])}; {await self.restore()}")

    async def _is_accepted(self, told: Json) -> bool:
        field, act, value, held = self._field, self._act, self._value, told["value"]
        if held is None:
            field.unverified(act, "left the page as it was filled")
            return True
        if (judged := verdict.judge(value, held)) != "lost":
            # A number may be shown in another form only while the field is left.
            if judged == "reformatted":
                field.reformatted(act, held)
            return True
        around = await field.ask(act, "surroundings") or {"texts": [], "hidden": []}
        if moved := verdict.moved_beside(value, held, around["texts"]):
            act.notes.append(f"{field} now reads {field.quote(held)}, with {field.quote(moved)} beside it")
        elif not field.secret and value in around["hidden"] and value not in self._first.old_hidden and held:
            field.reformatted(act, held)
        elif verdict.lacks_dial_code(value, held):
            field.unverified(
                act, f"holds {field.quote(held)}, and the page does not spell out its country code"
            )
        elif not held and value in (told["typed"], self._first.value):
            return await self._explain_emptied(on_leaving=bool(told["typed"]))
        else:
            return False
        return True

    async def _explain_emptied(self, *, on_leaving: bool) -> bool:
        """The page took the whole text and then emptied the field. Entering it again might send it twice."""
        field, act = self._field, self._act
        await act.look()
        shown = await act.ask(field.element.world.call("showsText", self._value.strip().lower()))
        if shown or act.happened.shapes or await self._awaits_change():
            field.unverified(act, "was then emptied: the page has taken the value, or dropped it")
        elif on_leaving and self._field.kind == "text":
            await self._enter(self._value)
            field.unverified(act, "holds the text only until it is left: press Enter, or choose a suggestion")
        else:
            hint = "it may need Enter or a suggestion: fill it alone, and see what it shows"
            raise field.refused("the page emptied it", hint)
        return True

    async def restore(self) -> str:
        """Put the old text back, and say what the field and its form then hold."""
        field, act, old = self._field, self._act, self._first.old
        with contextlib.suppress(Error):
            for by_keys in (self._by_keys, not self._by_keys):
                if await field.ask(act, "readField") in (old, None):
                    break
                self._by_keys = by_keys
                await self._enter(old if verdict.content(old) else "")
                await act.ask(field.element.call("leaveField"))
                await act.rest()
        now, around = await field.ask(act, "readField"), await field.ask(act, "surroundings")
        if now is None or not around:
            return "it has since left the page"
        state = "it has its old value again" if now == old else f"it now holds {field.quote(now)}"
        if around["hidden"] != self._first.old_hidden:
            state += f", but its form would send {field.quote(', '.join(around['hidden']))}"
        return state
