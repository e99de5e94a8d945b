"""`select`: native lists, and custom dropdowns that it opens, searches, picks from and checks."""

import difflib
import functools
from collections.abc import Callable

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Select
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.locate import retry
from seedb_daemon.interact.actions import keys
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.model.element import Element, PermanentError, TransientError

_LISTED_CHARACTERS = 4000
_SUGGESTED = 12
_SCREENS_OF_OPTIONS = 200


@action(Select)
async def select(request: Select, act: Act) -> str:
    async def field_of(element: Element) -> Element:
        facts = await element.call("fieldInfo")
        if facts["kind"] in ("check", "file", "picked", "editor", "slider"):
            raise PermanentError(Code.NOT_EDITABLE, f"{element} has no options", "set it with `seedb fill`")
        if facts["suggests"]:
            hint = f"fill it with one of them: seedb fill {element.ref} TEXT"
            raise PermanentError(
                Code.NOT_EDITABLE, f"{element} is a text box whose options only suggest", hint
            )
        return element if facts["kind"] == "none" else element.sibling(facts["element"])

    element = await act.ready(request.target, field_of)
    labels = await choose(element, request.options, act)
    return f"selected {', '.join(map(_quoted, labels))} in {element}"


async def choose(element: Element, wanted: list[str], act: Act) -> list[str]:
    """Choose these options, and give their labels."""
    native = await element.call("optionsOf")
    # The widget that hides a select may fetch options that the select does not have yet.
    if native and not (native["replaced"] and not all(_matching(native["options"], one) for one in wanted)):
        return await _choose_natively(element, wanted, act)
    return [await _Dropdown(element, act).pick(label, alone=len(wanted) == 1) for label in wanted]


async def list_options(element: Element, act: Act) -> str | None:
    """What a click on a native select gives, since its popup is no part of the page."""
    native = (
        await element.call("optionsOf")
        if element.sketch.startswith(("combobox", "listbox", "option"))
        else None
    )
    if not native or native["replaced"]:
        return None
    if native["id"] != element.id:
        raise PermanentError(
            Code.BAD_VALUE, f"{element} is in a native list", "choose it with `seedb select LIST LABEL`"
        )
    await HitTest(act).reach(element, keyboard=True)
    marks = [
        one["label"] + " [selected]" * one["selected"] + " [disabled]" * one["disabled"]
        for one in native["options"]
    ]
    listed = " | ".join(marks)
    act.notes.append(
        "options: " + (listed if len(listed) <= _LISTED_CHARACTERS else f"{listed:.{_LISTED_CHARACTERS}}…")
    )
    return f"did not click {element}; choose with: seedb select {element.ref} OPTION"


def _matching(options: list[Json], wanted: str) -> list[int]:
    label = " ".join(wanted.split())
    tests: list[Callable[[Json], bool]] = [
        lambda one: one["label"] == label,
        lambda one: one["value"] == wanted,
        lambda one: one["label"].lower() == label.lower(),
    ]
    return next(filter(None, ([n for n, one in enumerate(options) if test(one)] for test in tests)), [])


async def _choose_natively(select: Element, wanted: list[str], act: Act) -> list[str]:
    aim = HitTest(act)

    async def prepare(element: Element) -> tuple[Element, dict[int, str]]:
        await aim.reach(element, keyboard=True)
        native = await element.call("optionsOf")
        if len(wanted) > 1 and not native["multiple"]:
            raise Error(Code.BAD_VALUE, f"{element} takes one option", "name just one")
        chosen = [_one_option(element, native["options"], label) for label in wanted]
        return element, {index: native["options"][index]["label"] for index in chosen}

    element, chosen = await act.ready(select, prepare)
    await act.begin(element)
    await act.send([element.world.send("setOptions", element.id, list(chosen))])

    async def confirm() -> None:
        if (now := await act.again(element)) and (native := await now.call("optionsOf")):
            held = [one["label"] for one in native["options"] if one["selected"]]
            if sorted(held) != sorted(chosen.values()):
                message = f"{element} did not keep the choice: it shows {', '.join(map(_quoted, held))}"
                raise Error(Code.BAD_VALUE, message, "the page refused it; see why: seedb snapshot --diff")

    act.checks.append(confirm)
    act.verified(element)
    return list(chosen.values())


def _one_option(element: Element, options: list[Json], label: str) -> int:
    found = _matching(options, label)
    if not found:
        raise _no_option(element, label, [one["label"] for one in options])
    usable = [index for index in found if not options[index]["disabled"]]
    if not usable:
        raise Error(Code.DISABLED, f"the option {_quoted(label)} of {element} is disabled", "choose another")
    if len(values := dict.fromkeys(options[index]["value"] for index in usable)) > 1:
        message = f"{element} has {len(values)} options {_quoted(label)}"
        raise Error(Code.AMBIGUOUS, message, f"name one by its value: {', '.join(values)}")
    return usable[0]


class _Dropdown:
    def __init__(self, trigger: Element, act: Act) -> None:
        self.trigger = trigger
        self.act = act
        self.labels: dict[str, None] = {}
        self.searched: Element | None = None

    async def pick(self, wanted: str, *, alone: bool) -> str:
        act = self.act
        if not await self.trigger.call("beginDropdown"):
            self.trigger = await act.ready(self.trigger, HitTest(act).click)
            await act.rest()
        try:
            option = await self._find(wanted)
        except Error:
            await self._put_away()
            raise
        label = str(option["label"])
        # A second click would take it out of a list that allows several.
        if not (option["selected"] and await self.trigger.call("showsChoice", label)):
            await act.ready(self.trigger.sibling(option["element"]), HitTest(act).click)
            await act.rest()
        if now := await act.again(self.trigger):
            self.trigger, self.searched = now, None
            await self._put_away()
            if not await now.call("showsChoice", label):
                message = f"{_quoted(label)} was clicked, but {now} does not show it"
                raise Error(Code.BAD_VALUE, message, "see what happened: seedb snapshot --diff")
            if alone:
                act.checks.append(functools.partial(self._confirm, label, await now.call("widgetTexts")))
        act.expects_change = False
        return label

    async def _confirm(self, label: str, shown: list[str]) -> None:
        """Filling another field may reset it."""
        now = await self.act.again(self.trigger)
        if now and await now.call("widgetTexts") != shown and not await now.call("showsChoice", label):
            message = f"{now} did not keep the choice {_quoted(label)}"
            raise Error(Code.BAD_VALUE, message, "see what happened: seedb snapshot --diff")

    async def _find(self, wanted: str) -> Json:
        found = await self._look(wanted)
        if not found["matches"] and found["search"]:
            self.searched = self.trigger.sibling(found["search"])
            await self.searched.call("focusElement", "all")
            # Some search boxes listen for keys alone, so the last character is typed.
            inserted = (
                [self.act.tab.session.send("Input.insertText", text=wanted[:-1])] if wanted[:-1] else []
            )
            await self.act.send(
                inserted + self.act.keyboard.press(*map(keys.for_character, wanted[-1:].strip()))
            )
            await self.act.rest()
        elif not found["matches"]:
            for screen in range(_SCREENS_OF_OPTIONS):
                if not await self.trigger.call("scrollOptions", screen == 0):
                    break
                await self.trigger.world.call("waitForStableDom", 200)
                if (await self._look(wanted))["matches"]:
                    break

        async def attempt() -> Json:
            matches = (await self._look(wanted))["matches"]
            if not matches:
                error = _no_option(self.trigger, wanted, list(self.labels))
                raise TransientError(error.code, error.message, error.hint)
            if len(matches) > 1:
                message = f"{self.trigger} has {len(matches)} options {_quoted(wanted)}"
                raise Error(
                    Code.AMBIGUOUS, message, f"open it, and click one: seedb click {self.trigger.ref}"
                )
            if matches[0]["disabled"]:
                raise PermanentError(
                    Code.DISABLED, f"the option {_quoted(wanted)} is disabled", "choose another"
                )
            return dict(matches[0])

        self.act.call.allow(2)
        return await retry(self.act.call, self.act.tab, attempt, min(3, self.act.call.remaining - 1))

    async def _look(self, wanted: str) -> Json:
        await self.act.look()
        found: Json = await self.trigger.call("findOption", wanted)
        self.labels.update(dict.fromkeys(found["labels"]))
        return found

    async def _put_away(self) -> None:
        """Escape is pressed only while the list is open, since it would otherwise close a dialog."""
        keyboard = self.act.keyboard
        if self.searched and await self.searched.call("focusElement", "all"):
            await self.act.send(keyboard.press(*keys.chord("Delete")))
        if await self.act.ask(self.trigger.call("isDropdownOpen")):
            await self.act.send(keyboard.press(*keys.chord("Escape")))
            await self.act.rest()
            if await self.act.ask(self.trigger.call("isDropdownOpen")):
                await self.act.ready(self.trigger, HitTest(self.act).click)
                await self.act.rest()


def _no_option(element: Element, wanted: str, labels: list[str]) -> Error:
    shown = labels
    if len(labels) > _SUGGESTED:
        near = [label for label in labels if wanted.lower() in label.lower()]
        near += difflib.get_close_matches(wanted[:100], labels[:2000], _SUGGESTED)
        shown = list(dict.fromkeys(near + labels))[:_SUGGESTED]
    listed = " | ".join(label[:80] for label in shown) + (
        f" | … ({len(labels)} in all)" if shown != labels else ""
    )
    hint = (
        f"choose from: {listed}"
        if labels
        else f"it showed no options; see what it does: seedb click {element.ref}"
    )
    return Error(Code.NO_OPTION, f"{element} has no option {_quoted(wanted)}", hint)


def _quoted(label: str) -> str:
    return f'"{label[:80]}"'
