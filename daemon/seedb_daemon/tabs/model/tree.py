"""Renders what the in-page walk found as snapshot lines. Pure.

A ref is written as a key between NULs, so that only the lines that get shown use up ref numbers.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

KEY = re.compile(r"\0([^\0]*)\0")

_LONGEST_NAME = 160
_LONGEST_VALUE = 300
_LONGEST_ROW = 1500
_OPTION_CHARACTERS = 200
_CELLS = {"cell", "gridcell", "columnheader", "rowheader"}
_MESSAGES = {"alert", "status", "tooltip"}
_DIALOGS = {"dialog", "alertdialog"}
_NEVER_INLINE = {"row", "iframe", *_DIALOGS}
_ITEMS = {"listitem", "paragraph", "article"}
_LANDMARKS = {"navigation", "banner", "contentinfo", "complementary", "search"}
# These say nothing unless they have a name.
_WRAPPERS = {
    *_ITEMS,
    *_CELLS,
    "list",
    "main",
    "form",
    "region",
    "group",
    "table",
    "application",
    "row",
    "img",
}


class Node(Struct, array_like=True, gc=False):
    """The fields are in the order in which `packed` in js/lines.js gives them."""

    role: str
    children: list["Node | str"] = []
    name: str = ""
    # Set on what can be acted on.
    id: int = 0
    states: list[str] = []
    value: str = ""
    # Which row it is in, where others have its name.
    where: str = ""
    # The name as a person sees it, where struck, raised or generated text makes it differ.
    shown: str = ""
    # The length of a field's long value, so that an edit past what is shown is still a change.
    size: int = 0
    options: list[str] | None = None
    frame: str | None = None
    # On an iframe, the name of the document that its children are in.
    document: str = ""


Part = Node | str


class Line(Struct, gc=False):
    depth: int
    text: str
    # What is on the line, each with its key, or "" if it has no ref.
    nodes: list[tuple[Node, str]]
    # The dialog, form, frame or heading that it sits in.
    place: str

    @property
    def shown(self) -> str:
        return f"{'  ' * self.depth}- {self.text}"

    @property
    def is_urgent(self) -> bool:
        marked = "[invalid" in self.text or "[focused]" in self.text
        return marked or any(node.role in _MESSAGES | _DIALOGS for node, _ in self.nodes)


def key_of(document: str, id: int) -> str:
    return f"{document}/{id}"


def render(parts: list[Part], document: str, *, interactive: bool = False) -> list[Line]:
    """With `interactive`, text stays only where it is a message, or tells one control from another."""
    renderer = _Renderer(interactive)
    renderer.parts(parts, document, 0, "", not interactive)
    return renderer.dialogs + renderer.lines


class _Renderer:
    def __init__(self, interactive: bool) -> None:
        self.interactive = interactive
        self.lines: list[Line] = []
        # Dialogs come first: they are usually last in the DOM, where a cut would hide them.
        self.dialogs: list[Line] = []
        self.heading = ""

    def parts(self, parts: list[Part], document: str, depth: int, place: str, texts: bool) -> None:
        for part in _without_repeats(parts):
            if isinstance(part, Node):
                self.node(part, document, depth, place, texts)
            elif texts and (len(part) > 1 or part.isalnum()):
                self.add(depth, f"text: {_clean(part)}", [], place)

    def add(self, depth: int, text: str, nodes: list[tuple[Node, str]], place: str) -> None:
        self.lines.append(Line(depth, text, nodes, place or self.heading))

    def node(self, node: Node, document: str, depth: int, place: str, texts: bool) -> None:
        role = node.role
        if role in _DIALOGS and self.lines is not self.dialogs:
            outer, self.lines = self.lines, self.dialogs
            self.node(node, document, 0, place, True)
            self.lines = outer
        elif not node.children:
            if node.id or texts or role in ("heading", "iframe"):
                nodes: list[tuple[Node, str]] = []
                text = _inline(node, document, nodes)
                if node.where and self.interactive:
                    text += f" (in {_clean(node.where)})"
                if text:
                    self.add(depth, text, nodes, place)
        elif not self.one_line(node, document, depth, place, texts):
            self.block(node, document, depth, place, texts)
        if role == "heading":
            self.heading = f'"{_clip(node.name or _plain(node), 50)}"'

    def one_line(self, node: Node, document: str, depth: int, place: str, texts: bool) -> bool:
        role = node.role
        if role not in ("row", "heading") and role not in _MESSAGES and role not in _ITEMS:
            return False
        nodes: list[tuple[Node, str]] = []
        if role == "row":
            text = _row(node, document, nodes)
        else:
            body = _joined(_after_name(node) or node.children, document, nodes)
            refs = sum(bool(key) for _, key in nodes)
            own = [part for part in node.children if isinstance(part, str)]
            if role in _ITEMS:
                # Prose keeps its links in place; a bar of buttons gets a line for each.
                prose = texts and sum(map(len, own)) > 40 * refs
                cramped = not prose and (refs > 1 or len(body) > 250)
                if cramped or node.id or not own or len(nodes) > len(node.children) or role == "article":
                    return False
                text = f"{'text' if role == 'paragraph' else role}: {body}"
            else:
                text = f"{_head(node, document, nodes)}: {body}"
        if len(text) > _LONGEST_ROW and role != "paragraph":
            return False
        if [inner for inner, _ in nodes if inner.role in _NEVER_INLINE and inner is not node]:
            return False
        if texts or role == "heading" or role in _MESSAGES or any(key for _, key in nodes):
            self.add(depth, text, nodes, place)
        return True

    def block(self, node: Node, document: str, depth: int, place: str, texts: bool) -> None:
        role = node.role
        children = _after_name(node)
        quiet = role in _WRAPPERS or (self.interactive and role in _LANDMARKS)
        item = role in ("listitem", "article") and len(children) > 1 and not self.interactive
        if quiet and not (node.id or item or (node.name and not (self.interactive and role in _LANDMARKS))):
            self.parts(children, document, depth, place, texts)
            return
        nodes: list[tuple[Node, str]] = []
        start = len(self.lines)
        self.add(depth, _head(node, document, nodes) + ":", nodes, place)
        if node.name or role in _DIALOGS or role in _LANDMARKS or role == "iframe":
            place = f'{role} "{_clip(node.name, 50)}"' if node.name else role
        texts = texts or role in _MESSAGES or (bool(node.id) and len(children) <= 4)
        self.parts(children, node.document or document, depth + 1, place, texts)
        if len(self.lines) == start + 1:
            self.lines[start].text = self.lines[start].text.removesuffix(":")
            if not node.id and role not in _DIALOGS:
                self.lines.pop()


def _head(node: Node, document: str, nodes: list[tuple[Node, str]]) -> str:
    key = key_of(document, node.id) if node.id else ""
    nodes.append((node, key))
    text = f'{node.role} "{_quoted(node.shown or node.name)}"' if node.name else node.role
    if key:
        text += f" [ref=\0{key}\0]"
    for state in node.states:
        text += f" [{_clean(state)}]"
    if node.value:
        text += ": " + _clip(node.value, _LONGEST_VALUE).replace("\n", " ⏎ ")
        text += f" ({node.size:,} characters)" * (node.size > _LONGEST_VALUE)
    return text if node.options is None else f"{text} {{options: {_options(node.options)}}}"


def _inline(node: Node, document: str, nodes: list[tuple[Node, str]]) -> str:
    if not node.id and node.role in _WRAPPERS and (node.children or not node.name):
        nodes.append((node, ""))
        text = _joined(node.children, document, nodes)
        for state in node.states:
            text += f" [{state}]" * state.startswith("sorted")
        return text
    head = _head(node, document, nodes)
    children = node.children and _after_name(node)
    return f"{head} ({_joined(children, document, nodes)})" if children else head


def _after_name(node: Node) -> list[Part]:
    """Its children, without a first one that only repeats its name."""
    return node.children[1:] if node.children and _same_words(node.children[0], node.name) else node.children


def _joined(parts: list[Part], document: str, nodes: list[tuple[Node, str]]) -> str:
    # Most cells of a large table hold one part.
    if len(parts) == 1:
        return _piece(parts[0], document, nodes)
    return " ".join(filter(None, [_piece(part, document, nodes) for part in _without_repeats(parts)]))


def _piece(part: Part, document: str, nodes: list[tuple[Node, str]]) -> str:
    return _clean(part) if isinstance(part, str) else _inline(part, document, nodes)


def _row(node: Node, document: str, nodes: list[tuple[Node, str]]) -> str:
    head = _head(node, document, nodes)
    cells = [_piece(cell, document, nodes) for cell in node.children]
    # "Select this object for an action - Book 7" says only what the row does.
    for box in [inner for inner, _ in nodes if inner.role == "checkbox" and len(inner.name) > 30]:
        if any(len(inner.name) > 3 and inner.name in box.name for inner, _ in nodes if inner is not box):
            cells = [cell.replace(f'checkbox "{_quoted(box.name)}"', "checkbox") for cell in cells]
    # In a form laid out as a table, a field's label has a cell of its own.
    labels = {inner.name for inner, key in nodes if key and inner.role not in ("link", "button", "checkbox")}
    if labels:
        cells = [cell for cell in cells if not cell or cell not in labels]
    return f"{head}: {' | '.join(cells).lstrip()}".rstrip(" |")


def _without_repeats(parts: list[Part]) -> Iterator[Part]:
    """Leaves out text that is the name of the control beside it."""
    for index, part in enumerate(parts):
        label = part.children[0] if isinstance(part, Node) and _is_bare_text(part) else part
        if isinstance(label, str):
            beside = [one for one in parts[max(0, index - 1) : index + 3] if isinstance(one, Node) and one.id]
            if any(_same_words(label, one.name) or label == one.value for one in beside[:2]):
                continue
        yield part


def _is_bare_text(node: Node) -> bool:
    return node.role == "paragraph" and len(node.children) == 1


def _same_words(part: Part, name: str) -> bool:
    text = part if isinstance(part, str) else part.name if part.role == "heading" else ""
    return bool(name) and text.strip(" :*：") == name.strip(" :*：")


def _options(labels: list[str]) -> str:
    shown: list[str] = []
    size = 0
    for label in labels:
        size += len(label) + 3
        if size > _OPTION_CHARACTERS and shown:
            return " | ".join([*shown, "…"])
        shown.append(_clip(label, 60))
    return " | ".join(shown)


def _plain(part: Part) -> str:
    return part if isinstance(part, str) else part.name or " ".join(map(_plain, part.children))


def _quoted(name: str) -> str:
    return _clip(name, _LONGEST_NAME).replace('"', '\\"')


def _clip(text: str, length: int) -> str:
    return _clean(text if len(text) <= length else text[: length - 1] + "…")


def _clean(text: str) -> str:
    """Page text can pass for neither a key nor a ref."""
    return text.replace("\0", "").replace("[ref=", "[ref =")
