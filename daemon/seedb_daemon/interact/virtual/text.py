"""The whole text of an editor, grid or viewer that draws only a part."""

import itertools

from seedb.common.errors import Code, Error
from seedb_daemon.core.call import Call
from seedb_daemon.interact.virtual.editors import editor_text
from seedb_daemon.interact.virtual.records import column_names, data_rows
from seedb_daemon.interact.virtual.scan import ScannedRows, scan_rows
from seedb_daemon.tabs.model.element import Element


async def whole_text(call: Call, element: Element) -> str | None:
    """None if the element is no such control. A text that cannot be had whole is `INCOMPLETE`."""
    if (text := await editor_text(element)) is not None:
        return text
    async with element.frame.tab.turn:
        if await element.call("chooseEditor"):
            found = await scan_rows(call, element.frame, element.world, lines=True)
            text = lines_text(found)
            call.note("the text was read from the screen, where a tab may show as spaces")
        elif await element.call("choosePartialList"):
            found = await scan_rows(call, element.frame, element.world)
            text = _rows_text(found)
        else:
            return None
    if cause := found.shortfall:
        message = f"got only {len(found.rows):,} lines of {element}: {cause}"
        raise Error(Code.INCOMPLETE, message, "for those lines: seedb read, or seedb table --limit N")
    if found.doubt:
        call.note(f"the text may be incomplete: {found.doubt}")
    return text


def lines_text(found: ScannedRows) -> str:
    """An editor's text from its drawn lines. Its line numbers tell which lines are wrapped or folded."""
    numbers = [int(row.cells["number"]) for row in found.rows if row.cells["number"].isdecimal()]
    if any(later != earlier + 1 for earlier, later in itertools.pairwise(numbers)):
        found.fault = found.fault or "its line numbers skip, as where lines are folded"
    lines: list[str] = []
    for row in found.rows:
        if lines and numbers and not row.cells["number"]:
            lines[-1] += row.cells["text"].lstrip(" ")
        else:
            lines.append(row.cells["text"])
    return "\n".join(lines)


def _rows_text(found: ScannedRows) -> str:
    if found.columns is None:
        return "\n".join(row.cells["text"] for row in found.rows)
    names = column_names(found.columns)
    rows = [[row.cells.get(key, "") for key in names] for row in data_rows(found)]
    return "\n".join("\t".join(cells) for cells in [list(names.values()), *rows])
