"""What a custom dropdown holds, as told by what it shows before, while and after it is worked."""

import re
from collections.abc import Awaitable, Callable

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import times, verdict
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.controls.options import listed, quoted

SEE_DIFF = "see what happened: seedb snapshot --diff"
_COUNT = re.compile(r"(?i)\(?\+ ?(\d+)(?: ?(?:\.+|…|more|others?))?\)?|(\d+) (?:\w+ )?(?:selected|more)")


class Choices:
    def __init__(self, field: Field, act: Act) -> None:
        self._field, self._act = field, act
        self.before: Json = {}
        # Every label that it has offered.
        self.offered: dict[str, None] = {}
        # The labels that its list has marked as chosen.
        self.marked: set[str] = set()
        # Its options have roles, so other text that appears is no option.
        self._has_roles = False
        self._was_open = False
        # The options that lead to others. A list of lists may show only the last that was picked.
        self._branches: set[str] = set()
        # The labels that it showed, or that raised its count of choices, as they were picked.
        self._counted: set[str] = set()
        # How many choices it last said it has no room to show.
        self._left_out = 0

    async def begin(self) -> None:
        self.before = await self._field.element.call("choiceShown", True)
        self._left_out = _left_out(self.before)
        self._was_open = await self._field.element.call("isDropdownOpen")

    def note_options(self, found: Json) -> None:
        if found["real"] and not self._has_roles:
            self.offered, self._has_roles = {}, True
        if found["real"] or not self._has_roles:
            self.offered.update(dict.fromkeys(found["labels"]))

    async def includes(self, option: Json) -> bool:
        """Whether the option is chosen already. A search with a comma in it may have chosen it."""
        label, is_ticked = option["label"], option["ticked"] and not option["highlighted"]
        is_shown = option["marked"] and verdict.shows(label, self.before["texts"])
        now = await self._read() or self.before
        # A hidden select also sends the first option that a search adds to it.
        is_new = (
            label not in self.before["sent"] and label in now["sent"] and verdict.shows(label, now["texts"])
        )
        if is_ticked or is_shown or is_new:
            self.marked.add(label)
            return True
        return False

    async def is_undone(self, label: str) -> bool:
        """Whether the click on it has taken it out of the choices."""
        if not (shown := await self._read()) or self._shows(label, shown):
            return False
        had_it = verdict.shows(label, self.before["texts"]) or _left_out(shown) < self._left_out
        self._left_out = min(self._left_out, _left_out(shown))
        return had_it

    async def note_click(self, option: Json) -> bool:
        """False if the widget has left the page."""
        if option["branch"]:
            self._branches.add(option["label"])
        if not (shown := await self._read()):
            return False
        if self._shows(option["label"], shown) or _left_out(shown) > self._left_out:
            self._counted.add(option["label"])
        self._left_out = _left_out(shown)
        return True

    async def has(self, label: str) -> bool:
        """Whether it shows the label, or says that it has more than it shows."""
        shown = await self._read()
        return bool(shown and (self._shows(label, shown) or _left_out(shown)))

    async def damage(self, labels: list[str]) -> str:
        """Words for what it shows after a failure, if that is not what it showed before."""
        now = await self._read()
        if labels or not now or _display(now) == _display(self.before):
            return ""
        return f"; it now shows {listed(_display(now))}"

    async def verify(
        self, labels: list[str], *, clicked: bool, is_ticked: Callable[[str], Awaitable[bool]]
    ) -> None:
        """Call once it is closed. `is_ticked` opens it again to look."""
        field, act = self._field, self._act
        if not (shown := await self._read()):
            return field.unverified(act, "then left the page, so its choice was not read back")
        fresh = [text for text in _display(shown) if text not in _display(self.before)]
        unseen = [label for label in labels if not self._shows(label, shown)]
        counted = self._counted if len(unseen) <= _left_out(shown) else set()
        for label in labels:
            if shown["sent"] and label not in shown["sent"] and set(shown["sent"]) & set(self.offered):
                message = (
                    f"{quoted(label)} was clicked, but the form of {field} would send {listed(shown['sent'])}"
                )
                raise Error(Code.BAD_VALUE, message, SEE_DIFF)
            if label not in unseen or label in shown["sent"] or label in counted:
                continue
            if label in self._branches and label != labels[-1] and not self.marked:
                continue
            if label in self.marked and (fresh or not clicked):
                continue
            if label in self.marked and not _display(shown) and await is_ticked(label):
                continue
            if not _display(shown) and self._was_open:
                field.unverified(act, f"shows no choice; {quoted(label)} was clicked")
                continue
            is_other = set(fresh) & {*self.offered, *labels} or (
                times.parse(label) and any(map(times.parse, fresh))
            )
            if not fresh or is_other or field.kind == "tags":
                message = f"{field} did not take {quoted(label)}: it shows {listed(_display(shown))}"
                raise Error(Code.BAD_VALUE, message, SEE_DIFF)
            field.unverified(act, f"shows {listed(fresh)} after the click on {quoted(label)}")
        self._report(labels, shown)
        return await self._check_later(labels)

    def _report(self, labels: list[str], shown: Json) -> None:
        field, act = self._field, self._act
        held = shown["sent"] or [
            text for text in self.before["texts"] if self._has_roles and text in self.offered
        ]
        if kept := [
            text for text in held if text and text not in labels and verdict.shows(text, shown["texts"])
        ]:
            act.notes.append(f"{field} also has {listed(list(dict.fromkeys(kept)))}")
        if field.value and len(labels) == 1 and labels[0].lower() != field.value.strip().lower():
            field.reformatted(act, labels[0])

    async def _check_later(self, labels: list[str]) -> None:
        """Filling another field may reset it."""
        field, act = self._field, self._act
        settled = await field.ask(act, "choiceShown", False)

        async def check() -> None:
            now = await field.ask(act, "choiceShown", False)
            lost = [one for one in labels if now and self._shows(one, settled) and not self._shows(one, now)]
            if lost:
                raise Error(Code.BAD_VALUE, f"{field} did not keep the choice {listed(lost)}", SEE_DIFF)

        act.checks.append(check)

    async def _read(self) -> Json | None:
        shown: Json | None = await self._field.ask(self._act, "choiceShown", True)
        return shown

    def _shows(self, label: str, shown: Json) -> bool:
        # "XL" holds "L", and is another choice.
        texts = [text for text in _display(shown) if text == label or text not in self.offered]
        is_respelled = any(times.same(label, text) for text in _display(shown))
        return verdict.shows(label, texts) or is_respelled or label in shown["elsewhere"]


def _display(shown: Json) -> list[str]:
    return [text for text in dict.fromkeys([*shown["texts"], shown["typed"]]) if text]


def _left_out(shown: Json) -> int:
    """How many choices a text such as "+2" or "3 selected" stands for."""
    counts = filter(None, map(_COUNT.fullmatch, shown["texts"]))
    return max((int(found[1] or found[2]) for found in counts), default=0)
