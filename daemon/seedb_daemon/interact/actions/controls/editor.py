"""Rich and code editors. Each keeps a document of its own, and may draw only a part of it."""

import contextlib

from seedb.common.errors import Error
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import verdict
from seedb_daemon.interact.actions.controls.entry import enter, insert, press
from seedb_daemon.interact.actions.controls.field import Field

_UNDOS = 12
# Some editors look at the selection only ten times a second.
_SELECTION_LAG_MS = 150


async def fill_editor(field: Field, act: Act, *, leaves: bool) -> None:
    await _Editor(field, act).fill(leaves and field.may_leave)


class _Editor:
    def __init__(self, field: Field, act: Act) -> None:
        self._field, self._act, self._value = field, act, field.value
        self._code = self._relays = False

    async def fill(self, leaves: bool) -> None:
        field, act = self._field, self._act
        act.verified(field.element)
        info = await field.element.call("editorInfo")
        self._code, self._relays = info["code"], info["relays"]
        old = await self._document() if self._code else info["text"]
        # A code editor indents and closes brackets as one types. A chat box makes a file of a long paste.
        ways = ["paste", "insert"] if self._code else ["insert", "paste", "html"]
        held: str | None = ""
        for way in ways if self._value else ["insert"] * 2:
            await self._replace(way, patiently=way != ways[0])
            if (held := await self._read()) is None:
                return field.unverified(act, "left the page as it was filled")
            if way == ways[0] and not self._code and (await field.element.call("editorInfo"))["fused"]:
                continue
            if self._judge(held) == "same" or (self._judge(held) != "lost" and not self._code):
                break
            if not held and not old and await self._draws_value():
                return field.unverified(act, "shows the text, but does not give its document to be read")
        else:
            raise field.refused(f"it held {field.quote(held or '')}; {await self._undo(old or '')}")
        if self._judge(held) != "same":
            field.reformatted(act, held)
        if leaves and await field.ask(act, "commitField", True):
            await act.rest()
        drawn = await field.ask(act, "editorInfo")

        async def check() -> None:
            now = await field.ask(act, "editorInfo")
            if now and not self._code and now != drawn and self._judge(now["text"]) == "lost":
                raise field.refused(f"it now holds {field.quote(now['text'])}")

        act.checks.append(check)
        return None

    def _judge(self, held: str) -> verdict.Verdict:
        return verdict.judge_document(self._value, held, exactly=self._code)

    async def _select_all(self) -> None:
        element = self._field.element
        # In an empty block of a block editor, this chord would select the other blocks.
        if self._relays or (await element.call("editorInfo"))["text"].strip():
            await press(self._act, "ControlOrMeta+a")
        # An editor may learn of the selection, and that the chord has ended, only a moment later.
        await self._act.rest()

    async def _replace(self, way: str, *, patiently: bool) -> None:
        element, act = self._field.element, self._act

        async def write() -> None:
            await self._select_all()
            if patiently:
                await element.world.call("waitForMutation", _SELECTION_LAG_MS)
            if not self._value:
                await press(act, "Backspace")
            elif way == "insert" or not await element.call("pasteInto", self._value, way == "html"):
                await insert(act, self._value)

        await enter(element, act, write, "keep" if self._relays else "end")
        await act.rest()

    async def _read(self) -> str | None:
        """What is drawn, or where that is not the value, what the editor says that it holds."""
        if not (info := await self._field.ask(self._act, "editorInfo")):
            return None
        if not self._relays and (self._judge(info["text"]) == "same" or not self._code):
            return str(info["text"])
        document = await self._document()
        return str(info["text"]) if document is None else document

    async def _document(self) -> str | None:
        element, act = self._field.element, self._act
        copied: list[str | None] = []

        async def copy() -> None:
            await self._select_all()
            copied.append(await element.call("copyFrom"))
            # So that the next key adds to the text, and does not replace it.
            await press(act, "ArrowRight")

        await enter(element, act, copy, "keep" if self._relays else "end")
        return copied[-1]

    async def _draws_value(self) -> bool:
        return verdict.holds(self._value[-80:], (await self._field.element.call("editorInfo"))["text"])

    async def _undo(self, old: str) -> str:
        """Writing the old text again would lose its formatting, so the edits are undone."""
        field, act = self._field, self._act
        held = None
        with contextlib.suppress(Error):
            for _ in range(_UNDOS):
                before, held = held, await (self._document() if self._code else self._read())
                if held in (old, before) or (self._relays and not old):
                    break
                await enter(field.element, act, lambda: press(act, "ControlOrMeta+z"), "keep")
                await act.rest()
        held = await self._read()
        return "it has its old text again" if held == old else f"it now holds {field.quote(held or '')}"
