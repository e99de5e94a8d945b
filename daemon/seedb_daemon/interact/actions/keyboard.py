"""`press`, `key` and `focus`."""

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Focus, KeyDown, KeyUp, Press
from seedb_daemon.interact.actions import keys
from seedb_daemon.interact.actions.act import Act, action
from seedb_daemon.interact.actions.hit_test import HitTest
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model.element import Element, PermanentError


async def find_focus(act: Act) -> tuple[Frame, Element | None, bool]:
    """The frame and the element that keys would go to, and whether that takes text."""
    frames = act.tab.part(Frames)
    frame = frames.main
    while frame.children and (child := frames.by_id.get(await frame.call("focusedFrameId"))):
        frame = child
    world = await frame.world()
    found = await world.call("focusedField")
    return frame, found and Element(frame, world, **found["element"]), bool(found and found["takesText"])


async def focused(act: Act) -> tuple[Element | None, bool]:
    """Begins the action where keys would go."""
    frame, element, takes_text = await find_focus(act)
    await act.begin(element or frame)
    return element, takes_text


@action(Press)
async def press(request: Press, act: Act) -> str:
    names = [request.key, *request.then]
    chords = keys.sequence(names)
    await act.look()
    before, _ = await focused(act)
    main = act.tab.part(Frames).main
    loader = main.loader
    for count, pressed in enumerate(chords):
        if count:
            # Only a frame, since a page forgets the first key of a shortcut such as `g i` after a while.
            await act.ask(main.call("nextFrame"))
            await act.tab.until(lambda: not main.navigating)
            if main.loader != loader:
                message = (
                    f"the page navigated after {count} of {len(chords)} keys, so the rest was not pressed"
                )
                raise PermanentError(Code.STALE_REF, message, "see where it is now: seedb snapshot -i")
            await focused(act)
        await act.send(act.keyboard.press(*pressed))

    async def tell_focus() -> None:
        after = await act.ask(
            before.world.call("focusedField") if before else act.tab.part(Frames).main.call("focusedField")
        )
        if after and (not before or after["element"]["id"] != before.id):
            frame = before.frame if before else act.tab.part(Frames).main
            act.notes.append(f"focus: {Element(frame, await frame.world(), **after['element']).listed}")
            act.expects_change = False

    act.checks.append(tell_focus)
    return f"pressed {' '.join(names)}" + (f" in {before}" if before else "")


@action(KeyDown, KeyUp)
async def key(request: KeyDown | KeyUp, act: Act) -> str:
    pressed, down = keys.chord(request.key), isinstance(request, KeyDown)
    await act.look()
    await focused(act)
    act.expects_change = False
    await act.send((act.keyboard.down if down else act.keyboard.up)(*pressed))
    return f"{request.key} is {'down' if down else 'up'}"


@action(Focus)
async def focus(request: Focus, act: Act) -> str:
    aim = HitTest(act)

    async def attempt(element: Element) -> str:
        await aim.reach(element, keyboard=True)
        await act.begin(element)
        if not await element.call("focusElement", "keep"):
            raise Error(
                Code.BAD_VALUE, f"{element} does not take the focus", f"try: seedb click {element.ref}"
            )
        act.expects_change = False
        return f"focused {element}"

    return await act.ready(request.target, attempt)
