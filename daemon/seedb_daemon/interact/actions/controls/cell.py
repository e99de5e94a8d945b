"""A grid's cell, which has a field only while it is being edited."""

from collections.abc import Awaitable, Callable

from seedb.common.errors import Code
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.actions.controls import verdict
from seedb_daemon.interact.actions.controls.entry import enter, press
from seedb_daemon.interact.actions.controls.field import Field
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.model.element import PermanentError, unless_gone


async def fill_cell(cell: Field, act: Act, fill: Callable[[Field], Awaitable[None]]) -> None:
    """Open the cell's editor, set it with `fill`, and confirm with Enter."""
    old = await cell.element.call("beginCellEdit")
    editor = await _open(cell, act)
    earlier = len(act.checks)
    await fill(editor)
    await act.rest()
    while len(act.checks) > earlier:
        await act.checks.pop()()
    if await act.ask(cell.element.world.call("cellEditor")):
        # Enter may take the focus away at once, and the editor a moment later.
        await unless_gone(enter(editor.element, act, lambda: press(act, "Enter"), "keep", stops="submit"))
        await act.rest()
    shown = await act.ask(cell.element.world.call("editedCellText"))
    if shown is None:
        cell.unverified(act, "is no longer in its place, as after the grid has sorted itself")
    elif await act.ask(cell.element.world.call("cellEditor")) and verdict.judge(cell.value, shown) == "lost":
        await press(act, "Escape")
        raise cell.refused("the grid kept its editor open, so the edit was cancelled")
    elif (judged := verdict.judge(cell.value, shown)) == "reformatted":
        cell.reformatted(act, shown)
    elif judged == "lost" and shown == old:
        raise cell.refused(f"it still shows {cell.quote(shown)}")
    elif judged == "lost":
        cell.unverified(act, f"now shows {cell.quote(shown)}")


async def _open(cell: Field, act: Act) -> Field:
    """A grid opens its editor on one click, on two, or on F2."""
    aim, world = HitTest(act), cell.element.world
    for clicks in (1, 2, 0):
        if clicks:
            place = cell.element.sibling(await world.call("editedCell"))
            await act.ready(place, lambda element, times=clicks: aim.click(element, times=times))  # type: ignore[misc]
        else:
            await press(act, "F2")
        await act.rest()
        if found := await world.call("cellEditor"):
            await act.look()
            return await Field.of(cell.element.sibling(await world.call("cellEditor") or found), cell.value)
    hint = "a double click and F2 opened no editor in it"
    raise PermanentError(Code.NOT_EDITABLE, f"{cell} cannot be edited", hint)
