"""Turns a TARGET into exactly one element, waiting for it where that can help."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from seedb.protocol.errors import Code, Error
from seedb_daemon.browsers.cdp import DocumentGone, Json
from seedb_daemon.page.frames import Frame, Frames
from seedb_daemon.page.model import locators
from seedb_daemon.page.model.refs import Refs
from seedb_daemon.page.model.view import View, look
from seedb_daemon.page.tab import Tab
from seedb_daemon.page.world import Handle, World
from seedb_daemon.server.dispatch import Call

T = TypeVar("T")

PATIENCE_SECONDS = 3.0
_CANDIDATES = 6
_LOOK_AGAIN_MS = 100
_MAY_PASS = {
    Code.NO_ELEMENT,
    Code.NOT_VISIBLE,
    Code.DISABLED,
    Code.COVERED,
    Code.NOT_EDITABLE,
    Code.NO_OPTION,
}


class NotYet(Error):
    """A state that is worth waiting out, whatever its code."""


class Never(Error):
    """A state that waiting will not mend, whatever its code."""


@dataclass
class Element:
    frame: Frame
    world: World
    id: int
    # Its role and name, such as `button "Save"`.
    sketch: str
    shown: bool = True
    where: str = ""
    # It stands in for the element that its ref was given to.
    found_again: bool = False

    def __str__(self) -> str:
        return self.sketch

    @property
    def ref(self) -> str:
        return self.frame.tab.part(Refs).of(self.world.document, self.id)

    @property
    def listed(self) -> str:
        return f"{self.ref} {self.sketch}" + (f" (in {self.where})" if self.where else "")

    async def call(self, function: str, *args: Any) -> Any:
        """Call an in-page function whose first parameter is an element's id."""
        return await self.world.call(function, self.id, *args)

    def sibling(self, facts: Json) -> "Element":
        """Another element of this document, from what `factsOf` gave."""
        return Element(self.frame, self.world, **facts)

    async def handle(self) -> Handle:
        handle = await self.world.handle("elementOf", self.id)
        assert handle
        return handle

    async def own_object(self, group: str) -> str:
        """The id of its object in the page's own world."""
        session = self.world.session
        node = await session.send("DOM.describeNode", objectId=(await self.handle()).object_id)
        found = await session.send(
            "DOM.resolveNode", backendNodeId=node["node"]["backendNodeId"], objectGroup=group
        )
        return str(found["object"]["objectId"])


async def unless_gone(question: Awaitable[T]) -> T | None:
    """The answer, or None if the element that it is about has left the page."""
    try:
        return await question
    except Error as error:
        if error.code != Code.STALE_REF:
            raise
        return None


async def locate(call: Call, target: str) -> Element:
    """The one element that the target means in the caller's tab, once it is there."""
    tab = await call.tab()
    locators.parse(target)

    async def attempt() -> Element:
        return await resolve(tab, await look(tab), target)

    element = await patiently(call, tab, attempt)
    if element.found_again:
        call.note(found_again(element))
    return element


def found_again(element: Element) -> str:
    return f"{element.ref} was re-rendered, and was found again by its role, name and surroundings"


async def patiently(
    call: Call, tab: Tab, attempt: Callable[[], Awaitable[T]], seconds: float | None = None
) -> T:
    """Try until it works: for 3 s, or as long as a `--timeout` on the command. The last failure stands."""
    loop = asyncio.get_running_loop()
    if seconds is None:
        seconds = PATIENCE_SECONDS if call.caller.patience is None else call.caller.patience or float("inf")
    deadline, usual = loop.time() + seconds, call.if_late
    tries = 0
    while True:
        try:
            result = await attempt()
        except Error as error:
            may_pass = isinstance(error, NotYet | DocumentGone) or error.code in _MAY_PASS
            tries += 1
            if isinstance(error, Never) or not may_pass or (loop.time() >= deadline and tries > 1):
                raise
            call.if_late = error
            with contextlib.suppress(DocumentGone):
                await tab.part(Frames).main.call("nextChange", min(_LOOK_AGAIN_MS, 20 * tries))
        else:
            if call.if_late is not usual and tries:
                call.if_late = usual
            return result


async def resolve(tab: Tab, view: View, target: str) -> Element:
    """The one element that the target means in this view."""
    count, found = await matches(tab, view, target)
    if not count:
        hint = "see what is there: seedb find TEXT, or seedb snapshot -i"
        raise Error(Code.NO_ELEMENT, f"nothing matches {target}", hint)
    if count > 1:
        lines = [f"{target} could mean {'either' if count == 2 else 'any'} of these:"]
        lines += [element.listed for element in found[:_CANDIDATES]]
        lines += [f"… and {count - _CANDIDATES} more"] if count > _CANDIDATES else []
        raise Error(Code.AMBIGUOUS, "\n".join(lines), "name the one you mean by its ref")
    return found[0]


async def matches(tab: Tab, view: View, target: str) -> tuple[int, list[Element]]:
    """How many elements match, and the first few. Hidden ones count only where none is shown."""
    steps = locators.parse(target)
    if isinstance(steps, int):
        return 1, [await _by_ref(tab, view, steps)]
    index = steps.pop().index if steps[-1].by == "nth" else None
    frames = list(view.worlds)
    # CSS and XPath mean the top document, unless it has no match.
    rounds = [frames[:1], frames[1:]] if steps[0].by in ("css", "xpath") else [frames]
    answers: list[tuple[Frame, int, list[Element]]] = []
    for group in rounds:
        asked = await asyncio.gather(*(_query(frame, view, steps, 0, _CANDIDATES) for frame in group))
        answers = answers or [answer for answer in asked if answer[1]]
        if answers:
            break
    answers = [answer for answer in answers if answer[2][0].shown] or answers
    total = sum(count for _, count, _ in answers)
    if index is None:
        return total, [element for _, _, found in answers for element in found]
    index += total if index < 0 else 0
    for frame, count, _ in answers:
        if 0 <= index < count:
            return 1, (await _query(frame, view, steps, index, 1))[2]
        index -= count
    return 0, []


async def _query(
    frame: Frame, view: View, steps: list[locators.Step], start: int, most: int
) -> tuple[Frame, int, list[Element]]:
    world = view.worlds[frame]
    found = await world.call("query", steps, start, most)
    return frame, found["count"], [Element(frame, world, **facts) for facts in found["matches"]]


async def _by_ref(tab: Tab, view: View, number: int) -> Element:
    try:
        document, id = tab.part(Refs).find(number)
    except Error as error:
        raise Never(error.code, error.message, error.hint) from error
    hint = "take a new snapshot, or look for it: seedb find TEXT"
    for frame, world in view.worlds.items():
        if world.document == document:
            told = await world.call("refFate", id)
            if "facts" in told:
                return Element(frame, world, **told["facts"], found_again=told["fate"] == "moved")
            was = f" ({told['was']})" if told["was"] else ""
            fate = "is no longer on the page" if told["fate"] == "gone" else "now shows something else"
            raise Error(Code.STALE_REF, f"e{number}{was} {fate}", hint)
    raise Error(Code.STALE_REF, f"e{number} was in a frame that has gone, navigated or been hidden", hint)
