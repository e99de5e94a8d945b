"""An element of a page, and the elements that a TARGET matches in one view of it."""

import asyncio
import contextlib
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any, TypeVar

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.tabs.frames import Frame
from seedb_daemon.tabs.model import locators
from seedb_daemon.tabs.model.refs import Refs
from seedb_daemon.tabs.model.view import View
from seedb_daemon.tabs.runaway import stopped_if_cancelled
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.tabs.world import Handle, World

T = TypeVar("T")

_CANDIDATES = 6


class TransientError(Error):
    """A state that is worth waiting out, whatever its code."""


class PermanentError(Error):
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
    # True for a password, card or one-time-code field.
    sensitive: bool = False
    # It stands in for the element that its ref was given to.
    found_again: bool = False
    # The text that it was found by, which is where the pointer aims.
    words: locators.Pattern | None = None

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
    frame: Frame, view: View, steps: list[locators.LocatorStep], start: int, most: int
) -> tuple[Frame, int, list[Element]]:
    world = view.worlds[frame]
    may_run_away = any(
        step.by == "xpath" or (step.pattern and step.pattern.flags is not None) for step in steps
    )
    with stopped_if_cancelled(world.session) if may_run_away else contextlib.nullcontext():
        found = await world.call("query", steps, start, most)
    words = steps[-1].pattern if steps[-1].by == "text" else None
    return frame, found["count"], [Element(frame, world, **facts, words=words) for facts in found["matches"]]


async def _by_ref(tab: Tab, view: View, number: int) -> Element:
    try:
        document, id = tab.part(Refs).find(number)
    except Error as error:
        raise PermanentError(error.code, error.message, error.hint) from error
    hint = "take a new snapshot, or look for it: seedb find TEXT"
    for frame, world in view.worlds.items():
        if world.document == document:
            told = await world.call("refStatus", id)
            if "facts" in told:
                return Element(frame, world, **told["facts"], found_again=told["fate"] == "moved")
            was = f" ({told['was']})" if told["was"] else ""
            fate = "is no longer on the page" if told["fate"] == "gone" else "now shows something else"
            raise Error(Code.STALE_REF, f"e{number}{was} {fate}", hint)
    raise Error(Code.STALE_REF, f"e{number} was in a frame that has gone, navigated or been hidden", hint)
