"""`highlight`: selects a phrase, for `type`, `paste` or `press` to act on."""

import asyncio
from dataclasses import replace

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Highlight
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.core.locate import retry
from seedb_daemon.interact.actions import geometry, keys
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.devices import Point
from seedb_daemon.interact.actions.drag import holding
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model.element import Element
from seedb_daemon.tabs.model.locators import Pattern
from seedb_daemon.tabs.model.view import View

_LISTED = 6


@action(Highlight)
async def highlight(request: Highlight, act: Act) -> str:
    if len(request.text) > limits.LOCATOR_CHARACTERS:
        message = f"a phrase is at most {limits.LOCATOR_CHARACTERS} characters"
        raise Error(Code.TOO_LARGE, message, "to replace a whole text, use `seedb fill`")
    if not (phrase := " ".join(request.text.replace("\u200b", " ").split())):
        raise Error(Code.USAGE, "the phrase is empty", "give the words to select")
    aim = HitTest(act)

    async def attempt(scope: Element | None = None) -> tuple[Element, str]:
        holder, context = await _only_match(phrase, scope, await act.look(), act)
        await aim.reach(replace(holder, words=Pattern(phrase)), enabled=False, keyboard=True)
        return holder, context

    finding = act.ready(request.within, attempt) if request.within else retry(act.call, act.tab, attempt)
    holder, context = await finding
    await act.begin(holder)
    if plan := await holder.world.call("phraseEnds"):
        await _sweep(plan, holder.frame, act)
    await holder.world.call("selectPhrase", phrase)
    act.expects_change = False
    act.checks.append(lambda: _confirm(phrase, holder, act))
    return f"highlighted {context}"


async def _only_match(phrase: str, scope: Element | None, view: View, act: Act) -> tuple[Element, str]:
    """The element that holds the phrase, and the phrase in its sentence. Only the closest matches count."""
    frames = act.tab.part(Frames)
    answers: list[tuple[Frame, Json]] = []
    waiting = [(scope.frame, scope.id) if scope else (frames.main, None)]
    for frame, scope_id in waiting:
        if world := view.worlds.get(frame):
            answer = await world.call("findPhrase", phrase, scope_id, _LISTED)
            waiting += [(frames.by_id[id], None) for id in answer["frames"] if id in frames.by_id]
            answers += [(frame, answer)] if answer["count"] else []
    if not answers:
        hint = "see the text with `seedb find`; in a long editor, scroll to it first"
        raise Error(Code.NO_ELEMENT, f"{scope or 'the page'} does not show {phrase[:200]!r}", hint)
    closest = min(answer["looseness"] for _, answer in answers)
    places = [
        (Element(frame, view.worlds[frame], **place["element"]), place["context"])
        for frame, answer in answers
        if answer["looseness"] == closest
        for place in answer["places"]
    ]
    if len(places) > 1:
        lines = [f"{phrase[:200]!r} is there more than once:"]
        lines += [f"{element.ref} {context}" for element, context in places[:_LISTED]]
        raise Error(Code.AMBIGUOUS, "\n".join(lines), "give a longer phrase, or add --in REF")
    return places[0]


async def _sweep(plan: Json, frame: Frame, act: Act) -> None:
    start, end = await asyncio.gather(*(geometry.to_tab(frame, Point(**spot)) for spot in plan["ends"]))
    await act.send(act.mouse.move(start))
    if plan["ownSelection"]:
        # A drag that began inside such an editor's selection would move that text.
        await act.send(act.mouse.click())
        await act.send(act.mouse.move(end) + act.mouse.click(holding=keys.modifiers("Shift")))
    else:
        async with holding(act) as carrier:
            await carrier.move(Point((start.x + end.x) / 2, (start.y + end.y) / 2))
            await carrier.move(end)
    await frame.call("nextFrame")


async def _confirm(phrase: str, holder: Element, act: Act) -> None:
    selected = await act.ask(holder.world.call("selectedText"))
    if selected is None:
        act.notes.append("unverified: the editor does not tell what is selected")
    elif "".join(selected.split()).casefold() != "".join(phrase.split()).casefold():
        now = f"the selection is {selected[:200]!r}" if selected else "nothing is selected"
        message = f"the page did not let {phrase[:200]!r} be selected: {now}"
        raise Error(Code.BAD_VALUE, message, "if it is in a cell or a field, open that for editing first")
