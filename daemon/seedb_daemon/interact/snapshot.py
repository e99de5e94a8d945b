"""`snapshot` and `find`."""

import re

from seedb.common.errors import Code, Error
from seedb.protocol.snapshot import Find, Match, Matches, Snapshot, Tree
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import locate
from seedb_daemon.tabs.model import diff
from seedb_daemon.tabs.model.last_view import LastView
from seedb_daemon.tabs.model.refs import Refs
from seedb_daemon.tabs.model.tree import KEY, Line, Node
from seedb_daemon.tabs.model.view import View, look, look_within
from seedb_daemon.tabs.runaway import stopped_if_cancelled
from seedb_daemon.tabs.settle import is_partial
from seedb_daemon.tabs.tab import Part, Tab

_AROUND_A_MATCH = 120


class _LastSnapshot(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.view: View | None = None
        tab.on("Page.frameNavigated", self._navigated)

    def _navigated(self, event: Json, session: Session) -> None:
        # A large view takes milliseconds to free, which are spare while the next page loads.
        if "parentId" not in event["frame"]:
            self.view = None


@handles(Snapshot)
async def snapshot(request: Snapshot, call: Call) -> Tree:
    tab = await call.tab()
    if not request.target:
        view = await look(tab)
        tab.part(LastView).keep(view)
        return show(tab, view, request)
    if request.diff:
        raise Error(Code.USAGE, "--diff compares the whole page", "leave out the target")
    element = await locate(call, request.target)
    if not element.shown:
        raise Error(Code.NOT_VISIBLE, f"{element} is hidden", f"for its text: seedb get text {element.ref}")
    return show(tab, await look_within(element.frame, element.id), request)


def show(tab: Tab, view: View, request: Snapshot) -> Tree:
    def lines_of(one: View) -> list[Line]:
        return one.interactive_lines if request.interactive else one.lines

    last = tab.part(_LastSnapshot)
    if request.diff and last.view and last.view.document == view.document:
        texts = diff.compare(lines_of(last.view), lines_of(view)).lines() or ["no change"]
    else:
        texts = [line.shown for line in lines_of(view)] or [
            "(nothing to act on)" if view.parts else "(empty)"
        ]
    if request.offset >= len(texts):
        raise Error(Code.BAD_VALUE, f"the snapshot has only {len(texts)} lines", "lower --offset")
    tree, cut = _within_budget(texts, request, tab.part(Refs))
    # A cut diff keeps its base, so that the rest can be had.
    if not request.target and not (request.diff and cut):
        last.view = view
    if not cut and is_partial(tab):
        cut = "… the page has not come whole, so there may be more: seedb wait --load"
    elif not cut and view.loading:
        cut = "… the page seems to be still loading its content: seedb wait --load"
    return Tree(tab=tab.id, title=view.title, url=view.url, scroll=view.scroll, tree=tree, cut=cut)


def _within_budget(texts: list[str], request: Snapshot, refs: Refs) -> tuple[str, str | None]:
    if not request.budget:
        return refs.publish("\n".join(texts[request.offset :])), None
    kept: list[str] = []
    room = request.budget
    for text in texts[request.offset :]:
        text = refs.publish(text)
        if len(text) > room:
            kept += [] if kept else [text[: room - 1] + "…"]
            break
        kept.append(text)
        room -= len(text) + 1
    end = request.offset + len(kept)
    if end == len(texts):
        return "\n".join(kept), None
    ways = f"add --offset {end} or --budget 0, or use `find TEXT` or `snapshot TARGET`"
    return "\n".join(kept), f"… cut, {len(texts) - end} lines left: {ways}"


@handles(Find)
async def find(request: Find, call: Call) -> Matches:
    if not (request.text or request.role or request.value):
        raise Error(Code.USAGE, "find needs a text, --role or --value", "for everything: seedb snapshot")
    tab = await call.tab()
    view = await look(tab)
    words, role = request.text or "", (request.role or "").lower()
    texts = [KEY.sub("", line.text).replace('\\"', '"') for line in view.lines]
    hits = await _search(view, words, texts)

    def fits(node: Node) -> bool:
        return role in ("", node.role) and (request.value or "").lower() in node.value.lower()

    def is_named(node: Node) -> bool:
        return words.lower() in f"{node.name} {node.value}".lower()

    found: list[tuple[Line, str, int]] = []
    for line, at in zip(view.lines, hits, strict=True):
        fitting = [(node, key) for node, key in line.nodes if fits(node)]
        if at >= 0 and (fitting or not (role or request.value)):
            keys = [key for node, key in sorted(fitting, key=lambda one: not is_named(one[0])) if key]
            found.append((line, keys[0] if keys else "", at))
    refs = tab.part(Refs)
    shown = [
        Match(line=refs.publish(_excerpt(line, at)), ref=refs.ref(key) if key else None, where=_where(line))
        for line, key, at in found[: request.limit or None]
    ]
    return Matches(matches=shown, total=len(found))


async def _search(view: View, words: str, texts: list[str]) -> list[int]:
    """Where the words are in each text, or -1."""
    if regex := re.fullmatch(r"/(.+)/([ims]*)", words):
        # In the page, where a regex that never ends cannot stop the daemon.
        world = next(iter(view.worlds.values()))
        with stopped_if_cancelled(world.session):
            return list(await world.call("searchEach", regex[1], regex[2], texts))
    wanted = " ".join(words.lower().split())
    return [text.lower().find(wanted) for text in texts]


def _excerpt(line: Line, at: int) -> str:
    if len(line.text) <= 3 * _AROUND_A_MATCH or any(key for _, key in line.nodes):
        return line.text
    start, end = max(0, at - _AROUND_A_MATCH), at + _AROUND_A_MATCH
    return ("text: …" if start else "") + line.text[start:end] + ("…" if end < len(line.text) else "")


def _where(line: Line) -> str:
    own = line.nodes[0][0].where if len(line.nodes) == 1 else ""
    return own or line.place
