"""`chart`: the values of a page's charts as records."""

import contextlib
import secrets
import time
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Note
from seedb.protocol.data import Chart
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import retry
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.heap import all_objects
from seedb_daemon.tabs.model.element import Element, TransientError, resolve
from seedb_daemon.tabs.model.view import look
from seedb_daemon.tabs.settle import settle
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.tabs.world import own_world_function

_HINT = "look at it: seedb shot"


class _ChartData(Struct):
    """What js/own/chart.js read from one chart."""

    title: str = ""
    total: int = 0
    points: list[tuple[str, str | int | float, str | int | float | None]] = []
    omitted: list[str] = []


@handles(Chart)
async def chart(request: Chart, call: Call) -> AsyncIterator[dict[str, Any] | Note]:
    tab = await call.tab()
    await settle(tab)
    charts, unknown = await _read_when_drawn(tab, request.target, call)
    titles = [data.title for data in charts]
    count = 0
    for number, data in enumerate(charts, 1):
        name = (
            data.title if data.title and titles.count(data.title) == 1 else f"{number} {data.title}".strip()
        )
        for series, label, value in data.points:
            record = {"series": series, "label": label, "value": value}
            yield {"chart": name, **record} if len(charts) > 1 else record
            if (count := count + 1) == request.limit:
                return
        if data.total > len(data.points):
            message = f"the chart has {data.total:,} points, and at most {limits.CHART_POINTS:,} are read"
            raise Error(Code.TOO_LARGE, message, "take its data from the network: seedb net log")
        if data.omitted:
            yield Note(f"the values of {', '.join(data.omitted[:5])} cannot be known; {_HINT}")
    for element in unknown:
        yield Note(f"the values of one more chart cannot be known; {_HINT} --target {element.ref}")
    if not request.target and await tab.part(Frames).main.call("isLoading"):
        yield Note("a part of the page is still loading, so it may have more charts")


async def _read_when_drawn(
    tab: Tab, target: str | None, call: Call
) -> tuple[list[_ChartData], list[Element]]:
    """Like `_read_all`, but it waits for a first chart while the page shows that it is loading."""
    deadline = time.monotonic() + call.remaining * 0.7
    while True:
        # Asked before too, since the loading may end between the last try and the question.
        was_loading = await tab.part(Frames).main.call("isLoading")
        try:
            return await retry(call, tab, lambda: _read_all(tab, target))
        except TransientError as error:
            if not (was_loading or await tab.part(Frames).main.call("isLoading")):
                raise
            if time.monotonic() > deadline:
                message = "the page is still loading, and shows no chart yet"
                raise Error(Code.TIMEOUT, message, "raise --timeout") from error


async def _read_all(tab: Tab, target: str | None) -> tuple[list[_ChartData], list[Element]]:
    """The charts that could be read, and those that could not."""
    view = await look(tab)
    scope = await resolve(tab, view, target) if target else None
    worlds = {scope.frame: scope.world} if scope else view.worlds
    drawings = [
        (Element(frame, world, **facts), is_chart)
        for frame, world in worlds.items()
        for facts, is_chart in await world.call("listDrawings", scope and scope.id)
    ]
    if not drawings:
        message = (
            f"found no chart {f'at {target}' if target else 'on the page'} that is drawn in SVG or canvas"
        )
        raise TransientError(Code.UNSUPPORTED, message, _HINT)
    async with contextlib.aclosing(_ChartReader()) as reader:
        found = [(element, is_chart, await reader.read(element)) for element, is_chart in drawings]
    charts = [data for _, _, data in found if data.points]
    if not charts:
        message = "the chart's values cannot be known: it has no labels, table or data that can be read"
        likely = [element for element, is_chart in drawings if is_chart]
        # Among other drawings, a chart may be still to come.
        kind = Error if likely else TransientError
        raise kind(
            Code.UNSUPPORTED, message, f"{_HINT} --target {(likely[0] if likely else drawings[0][0]).ref}"
        )
    return charts, [element for element, is_chart, data in found if is_chart and not data.points]


class _ChartReader:
    """Reads charts in the page's own world. It lists a document's objects at most once."""

    def __init__(self) -> None:
        self._group = secrets.token_hex(8)
        self._heaps: dict[str, Json] = {}
        self._read: list[Element] = []

    async def read(self, drawing: Element) -> _ChartData:
        self._read.append(drawing)
        own = await drawing.own_object(self._group)

        async def run(*more: Json) -> Any:
            reply = await drawing.world.session.send(
                "Runtime.callFunctionOn",
                functionDeclaration=own_world_function("chart"),
                objectId=own,
                arguments=[{"objectId": own}, {"value": limits.CHART_POINTS}, *more],
            )
            # It throws on a version of a library whose objects are shaped otherwise.
            return None if "exceptionDetails" in reply else reply["result"].get("value")

        text = await run()
        if text == "heap":
            world = drawing.world
            if world.document not in self._heaps:
                self._heaps[world.document] = await all_objects(world.session, own, self._group)
            text = await run(self._heaps[world.document])
        try:
            return msgspec.json.decode(text or "{}", type=_ChartData)
        except msgspec.DecodeError:
            return _ChartData()

    async def aclose(self) -> None:
        for session in {drawing.world.session for drawing in self._read}:
            session.send("Runtime.releaseObjectGroup", objectGroup=self._group)
