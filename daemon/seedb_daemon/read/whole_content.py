"""Has `read` write all of a grid, list or editor in place of the part that is drawn."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from html import escape

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.core.call import Call
from seedb_daemon.interact.virtual.editors import editor_model
from seedb_daemon.interact.virtual.records import column_names, data_rows
from seedb_daemon.interact.virtual.scan import ScanLimits, ScannedRows, scan_rows
from seedb_daemon.interact.virtual.text import lines_text
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model.element import Element, unless_gone
from seedb_daemon.tabs.tab import Tab


@contextlib.asynccontextmanager
async def whole_content(tab: Tab, call: Call, scrolls: int) -> AsyncIterator[bool]:
    """Within the block, `visibleHtml` gives such controls whole. The value is True if one is still short."""
    found = await asyncio.gather(*map(_partial_content, list(tab.part(Frames).by_id.values())))
    parts = [part for part in found if any(part)]
    try:
        are_whole = []
        for fields, lists in parts:
            models = await asyncio.gather(*(unless_gone(_put_model(field)) for field in fields))
            unread = [field for field, has_model in zip(fields, models, strict=True) if not has_model]
            for element in unread + lists:
                is_editor = element in unread
                are_whole.append(await unless_gone(_put_scanned(call, element, scrolls, is_editor=is_editor)))
        yield False in are_whole
    finally:
        for fields, lists in parts:
            (fields + lists)[0].world.send("forgetWholeHtml").add_done_callback(lambda sent: sent.exception())


async def _partial_content(frame: Frame) -> tuple[list[Element], list[Element]]:
    """A frame's editor fields, and its lists that are drawn in part."""
    if frame.unreachable or frame.hidden():
        return [], []
    try:
        async with frame.briefly() if frame.parent else contextlib.nullcontext():
            world = await frame.world()
            found = await world.call("partialContent")
    except (TimeoutError, DocumentGone):
        return [], []
    fields, lists = ([Element(frame, world, id, kind) for id in found[kind]] for kind in ("fields", "lists"))
    return fields, lists


async def _put_model(field: Element) -> bool:
    if model := await editor_model(field):
        await field.call("setEditorHtml", model.levels, _code_html(model.text))
    return bool(model)


async def _put_scanned(call: Call, element: Element, scrolls: int, *, is_editor: bool) -> bool:
    """Scroll through it, and return whether all of it was read."""
    what = "an editor" if is_editor else "a table or list"
    async with element.frame.tab.turn:
        if not await element.call("chooseEditor" if is_editor else "choosePartialList"):
            return True
        if not scrolls:
            call.note(f"{what} here is drawn only in part; for all of it, leave out --scrolls 0")
            return False
        most = ScanLimits(rows=limits.SCROLLED_READ_ROWS, loads=scrolls)
        try:
            found = await scan_rows(call, element.frame, element.world, most=most, lines=is_editor)
        except Error as error:
            if error.code != Code.TOO_LARGE:
                raise
            call.note(f"{what} here is given only in part: {error.message}")
            return False
        html = _code_html(lines_text(found)) if is_editor else _rows_html(found)
        if cause := found.shortfall or found.doubt:
            command = "get value" if is_editor else "table"
            remark = f"only {len(found.rows):,} rows of {what} were read, as {cause}"
            call.note(f"{remark}; try: seedb {command}")
            html += f"<p>({escape(remark.capitalize())}.)</p>"
        await element.world.call("setScannedHtml", html)
    return not cause


def _code_html(text: str) -> str:
    return f"<pre><code>{escape(text)}</code></pre>"


def _rows_html(found: ScannedRows) -> str:
    if found.columns is None:
        return (
            "<ul>"
            + "".join(f"<li>{_linked(row.cells['text'], row.url)}</li>" for row in found.rows)
            + "</ul>"
        )
    names = column_names(found.columns)
    lines = ["".join(f"<th>{escape(found.columns[key])}</th>" for key in names)]
    for row in data_rows(found):
        texts = [row.cells.get(key, "") for key in names]
        first = next((at for at, text in enumerate(texts) if text), 0)
        lines.append(
            "".join(f"<td>{_linked(text, row.url * (at == first))}</td>" for at, text in enumerate(texts))
        )
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _linked(text: str, url: str) -> str:
    """The text as HTML, with its first line as the link."""
    first, *rest = map(escape, text.split("\n"))
    return "<br>".join([f'<a href="{escape(url)}">{first}</a>' if url else first, *rest])
