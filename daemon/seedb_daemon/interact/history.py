"""`back`, `forward` and `reload`."""

import asyncio
from collections.abc import Callable

from seedb.common.errors import Code, Error
from seedb.protocol.actions import Back, Changes, Forward, Reload
from seedb_daemon.core.call import Call, handles
from seedb_daemon.interact.actions.act import Act
from seedb_daemon.interact.navigation import failed, perform_navigation
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.requests import Requests
from seedb_daemon.tabs.settle import arrive
from seedb_daemon.tabs.tab import Tab

# No event tells that the page has cancelled a step through its history.
_STARTING_SECONDS = 1


@handles(Back, Forward, Reload)
async def travel(request: Back | Forward | Reload, call: Call) -> Changes:
    return await perform_navigation(request, call, await call.tab(even_crashed=True), _travel)


async def _travel(request: Back | Forward | Reload, act: Act) -> str:
    tab = act.tab
    moves: list[object] = []
    events = ["Page.frameNavigated", "Page.navigatedWithinDocument", "Inspector.targetCrashed"]
    if not tab.part(Frames).by_id:
        # It crashed before it was set up, and is set up again too late to tell of the navigation.
        events.append("Runtime.executionContextCreated")
    for event in events:
        act.stack.enter_context(tab.listening(event, lambda *details: moves.append(details)))
    act.call.if_late = Error(Code.TIMEOUT, "the page did not answer in time", "raise --timeout")

    def stays() -> bool:
        return any(dialog.answer == "dismissed" for dialog in act.happened.dialogs)

    try:
        await (_reload(request, act) if isinstance(request, Reload) else _step(request, tab))
        await _until_over(act, lambda: moves or stays() or act.happened.downloads)
    except asyncio.CancelledError:
        # While a navigation is pending, Chrome holds back every other command.
        if tab.sessions:
            tab.session.send("Page.stopLoading")
        raise
    if not moves:
        if act.happened.downloads:
            act.wants_download = True
            return "stayed where it was, since the address is a file"
        if stays():
            raise Error(Code.NAVIGATION_FAILED, "the page asked to stay", "leave out --dialog dismiss")
        message = "the page stayed: it cancelled the step, or the site sent no page"
        raise Error(Code.NAVIGATION_FAILED, message, "use `seedb goto URL`")
    await arrive(tab)
    main = tab.part(Frames).main
    if main.unreachable:
        sent = tab.part(Requests).documents.get(main.id)
        raise failed(main.unreachable, (sent and sent.failure) or "Chrome shows an error page")
    return "reloaded" if isinstance(request, Reload) else f"went {request.command}"


async def _until_over(act: Act, is_over: Callable[[], object]) -> None:
    """Also returns once it is plain that no navigation is under way."""
    tab, frames = act.tab, act.tab.part(Frames)

    def may_come() -> bool:
        return tab.crashed or not frames.by_id or any(one.navigating for one in frames.by_id.values())

    while not await tab.until(is_over, _STARTING_SECONDS):
        if not (may_come() or await act.ask(frames.main.call("isInTransition")) or may_come()):
            return


async def _step(request: Back | Forward, tab: Tab) -> None:
    history = await tab.session.send("Page.getNavigationHistory")
    index = history["currentIndex"] + (1 if isinstance(request, Forward) else -1)
    # Every tab starts at about:blank, which is no page to go back to.
    first = int(history["entries"][0]["url"] == "about:blank")
    if not first <= index < len(history["entries"]):
        message = f"there is no page to go {request.command} to"
        raise Error(Code.NAVIGATION_FAILED, message, "use `seedb goto URL`")
    await tab.session.send("Page.navigateToHistoryEntry", entryId=history["entries"][index]["id"])


async def _reload(request: Reload, act: Act) -> None:
    tab = act.tab
    if await _answers_a_form(tab):
        if not request.force:
            message = "this page is the answer to a form, which a reload may send again"
            hint = "load its address afresh with `seedb goto URL`; to send it again, add --force"
            raise Error(Code.DENIED, message, hint)
        for guard in tab.guards:
            await guard(act.call, tab.part(Frames).main, "")
    await tab.session.send("Page.reload")


async def _answers_a_form(tab: Tab) -> bool:
    if not tab.part(Frames).by_id:
        return False
    if method := tab.part(Requests).methods.get(tab.part(Frames).main.loader):
        return method == "POST"
    # It came while nobody listened, and the history does not keep the method.
    history = await tab.session.send("Page.getNavigationHistory")
    return bool(history["entries"][history["currentIndex"]]["transitionType"] == "form_submit")
