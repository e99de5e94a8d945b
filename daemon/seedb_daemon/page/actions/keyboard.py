"""`type`, `press`, `key` and `focus`."""

from seedb.protocol import limits
from seedb.protocol.acting import Focus, KeyDown, KeyUp, Press, Type
from seedb.protocol.errors import Code, Error
from seedb_daemon.page.actions import keys
from seedb_daemon.page.actions.act import Act, action
from seedb_daemon.page.actions.aiming import Aim
from seedb_daemon.page.actions.fields import Field, submitting, take_focus
from seedb_daemon.page.actions.readback import holds, judge
from seedb_daemon.page.frames import Frames
from seedb_daemon.page.model.locate import Element, Never


async def _focused(act: Act) -> tuple[Element | None, bool]:
    """The element that keys would go to, and whether it takes text. Begins the action there."""
    frames = act.tab.part(Frames)
    frame = frames.main
    while frame.children and (child := frames.by_id.get(await frame.call("focusedFrameId"))):
        frame = child
    world = await frame.world()
    found = await world.call("focusedField")
    element = found and Element(frame, world, **found["element"])
    await act.begin(element or frame)
    return element, bool(found and found["takesText"])


@action(Type)
async def type_text(request: Type, act: Act) -> str:
    if len(request.text) > limits.TYPED_CHARACTERS:
        message = f"type takes at most {limits.TYPED_CHARACTERS} characters"
        raise Error(Code.TOO_LARGE, message, "use `seedb fill`")
    if request.into:
        await _focus_for_typing(request.into, act)
    else:
        await act.look()
    element, takes_text = await _focused(act)
    text = request.text.replace("\r\n", "\n").replace("\r", "\n")
    old = await element.call("readField") if element and takes_text else None
    frame = element.frame if element else act.tab.part(Frames).main
    loader = frame.loader

    async def has_moved_on() -> bool:
        """Keys go to whatever has the focus, also in the next page."""
        frames = act.tab.part(Frames)
        await act.tab.until(lambda: not (frame.navigating or frames.main.navigating))
        return frame.loader != loader or frames.by_id.get(frame.id) is not frame

    for count, character in enumerate(text):
        if await has_moved_on():
            message = f"the page navigated after {count} of {len(text)} characters, so the rest was not typed"
            raise Never(Code.STALE_REF, message, "see where it is: seedb snapshot; `fill` presses no Enter")
        await act.send(act.keyboard.press(keys.for_character(character)))
    if element and old is not None and text.strip() and not {"\n", "\t"} & set(text):
        await act.ask(_confirm_typed(element, old, text, act))
    elif not takes_text:
        act.notes.append("no text field has the focus, so the keys went to the page; --into names one")
    did = f"typed {len(text)} characters" + (f" into {element}" if element else "")
    if not request.submit:
        return did
    await act.rest()
    if await has_moved_on():
        act.notes.append("the page then navigated by itself, so Enter was not pressed")
        return did
    async with submitting(element, act):
        await act.send(act.keyboard.press(*keys.chord("Enter")))
    return f"{did} and submitted"


async def _focus_for_typing(target: str, act: Act) -> None:
    aim = Aim(act)

    async def attempt(element: Element) -> None:
        field = await Field.of(element)
        if field.readonly:
            raise Error(Code.NOT_EDITABLE, f"{field.element} is read-only", "type into another field")
        await aim.reach(field.element, keyboard=True)
        await act.begin(field.element)
        await take_focus(field.element, "end")

    await act.ready(target, attempt)


async def _confirm_typed(element: Element, old: str, text: str, act: Act) -> None:
    await element.world.call("nextFrame")
    now = await element.world.call("focusedField")
    # Where the page moves the focus on, as boxes for a code do, the change report shows the outcome.
    if not now or now["element"]["id"] != element.id:
        return
    held = await element.call("readField")
    field = await Field.of(element)
    # A terminal takes each key and keeps its own text box empty.
    if not held and not now["plain"]:
        return
    if held == old or not (holds(text, held) or judge(old + text, held) != "lost"):
        shown = "something else" if field.secret else repr(held[-200:])
        raise Never(
            Code.BAD_VALUE,
            f"{element} did not take all of the text: it holds {shown}",
            "set it with `seedb fill`",
        )


@action(Press)
async def press(request: Press, act: Act) -> str:
    pressed = keys.chord(request.key)
    await act.look()
    before, _ = await _focused(act)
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
    return f"pressed {request.key}" + (f" in {before}" if before else "")


@action(KeyDown, KeyUp)
async def key(request: KeyDown | KeyUp, act: Act) -> str:
    pressed, down = keys.chord(request.key), isinstance(request, KeyDown)
    await act.look()
    await _focused(act)
    act.expects_change = False
    await act.send((act.keyboard.down if down else act.keyboard.up)(*pressed))
    return f"{request.key} is {'down' if down else 'up'}"


@action(Focus)
async def focus(request: Focus, act: Act) -> str:
    aim = Aim(act)

    async def attempt(element: Element) -> str:
        await aim.reach(element, keyboard=True)
        await act.begin(element)
        if not await element.call("takeFocus", "keep"):
            raise Error(
                Code.BAD_VALUE, f"{element} does not take the focus", f"try: seedb click {element.ref}"
            )
        act.expects_change = False
        return f"focused {element}"

    return await act.ready(request.target, attempt)
