"""Commands that act on a page, and the report that each gives."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import one_line, quoted, titled
from seedb.protocol.base import Done, Records, Result, TabRequest, arg, opt
from seedb.protocol.snapshot import Target, Tree
from seedb.protocol.tabs import Address, TabInfo

_PAIR = re.compile(r"(@?e\d+)=(.*)", re.DOTALL)
Milliseconds = Annotated[int, Meta(ge=0, le=86_400_000)]
Submit = Annotated[bool, opt("Submit the form afterwards, as Enter does.")]
Keys = Annotated[
    str, arg("A key or chord, such as Enter or Mod+a (Mod is Control, or Meta on macOS).", min_length=1)
]


class Dialog(Result):
    type: str
    message: str
    answer: Literal["accepted", "dismissed", "open"]

    def render(self) -> str:
        return " ".join(filter(None, [self.type, self.message and quoted(self.message), self.answer]))


class Changes(Result):
    """What an action did, and what came of it."""

    tab: str
    did: str
    url: str
    title: str
    navigated: bool = False
    notes: list[str] = []
    dialogs: list[Dialog] = []
    new_tabs: list[TabInfo] = []
    downloads: list[str] = []
    errors: list[str] = []
    failed_requests: list[str] = []
    pending_requests: list[str] = []
    # Snapshot lines, after `+` (appeared), `~` (changed) or `-` (went).
    changes: list[str] = []
    snapshot: Tree | None = None

    def render(self) -> str:
        lines = [f"{self.tab} {self.did}"]
        if self.navigated and not self.snapshot:
            lines.append(f"now at {titled(self.title, self.url)}")
        lines += self.notes
        lines += [f"dialog: {dialog.render()}" for dialog in self.dialogs]
        lines += [f"new tab{' (now current)' * tab.current}: {tab.render()}" for tab in self.new_tabs]
        lines += [f"downloaded: {path}" for path in self.downloads]
        lines += [f"page error: {error}" for error in self.errors]
        lines += [f"request failed: {request}" for request in self.failed_requests]
        lines += [f"request pending: {request}" for request in self.pending_requests]
        lines = [one_line(line, limits.ERROR_CHARACTERS) for line in lines]
        return "\n".join([*lines, *self.changes, *([self.snapshot.render()] if self.snapshot else [])])


class Action(TabRequest[Changes], kw_only=True):
    """A command that may change the page. It waits for the page to settle and reports what changed."""

    writes = True
    snap: Annotated[bool, opt("Add `snapshot -i` to the report.")] = False
    dialog: Annotated[Literal["accept", "dismiss"], opt("How to answer a dialog that it raises.")] = "accept"
    dialog_text: Annotated[str | None, opt("The answer to a prompt.", metavar="TEXT")] = None


class Navigation(Action):
    writes = False


class Goto(Navigation):
    """Load an address in the current tab, or in a new one if there is none."""

    command = "goto"
    url: Address


class Back(Navigation):
    """Go back one page."""

    command = "back"


class Forward(Navigation):
    """Go forward one page."""

    command = "forward"


class Reload(Navigation):
    """Load the page again."""

    command = "reload"
    force: Annotated[bool, opt("Even if that sends a form again.")] = False


class Click(Action):
    """Click an element."""

    command = "click"
    target: Target
    double: Annotated[bool, opt("Click twice.")] = False
    right: Annotated[bool, opt("Use the right button.")] = False
    middle: Annotated[bool, opt("Use the middle button.")] = False
    modifiers: Annotated[str, opt("Keys to hold.", metavar="Shift,Control")] = ""
    download: Annotated[bool, opt("Wait for the download that it starts.")] = False
    save: Annotated[str | None, opt("The folder for the download.", metavar="DIR")] = None


class Fill(Action):
    """Set fields, and read each value back.

    `fill TARGET VALUE`, or `fill e3=Courier e5=@card.txt e9=true` for several refs, where @file is the
    file's text and @@ is a literal @. It sets text, dates and times (2031-03-09 18:45), sliders,
    checkboxes (true or false), radios, selects and dropdowns (by label), tags (a, b), file fields (by
    path), editors and grid cells.
    """

    command = "fill"
    words: Annotated[list[str], arg("TARGET VALUE, or REF=VALUE pairs.", "TARGET VALUE|REF=VALUE")] = []
    fields: Annotated[list[tuple[str, str]], Meta(description="[target, value] pairs.")] = []
    submit: Submit = False
    secret: Annotated[list[str], opt("Fill in a secret of `secret list`.", metavar="REF=NAME")] = []

    @classmethod
    def from_command_line(cls, values: dict[str, Any], cwd: str) -> Self:
        words = values.pop("words", [])
        fields = fill_pairs(words, Path(cwd)) if words or not values.get("secret") else []
        return super().from_command_line({**values, "fields": fields}, cwd)

    def plain_pairs(self) -> list[tuple[str, str]]:
        """Each (target, value) that is not a secret."""
        return self.fields or (fill_pairs(self.words) if self.words or not self.secret else [])

    def secret_pairs(self) -> list[tuple[str, str]]:
        """Each (target, name of a secret). These are filled last."""
        return [secret_pair(word, "REF") for word in self.secret]

    def targets(self) -> list[str]:
        return [target for target, _ in (*self.plain_pairs(), *self.secret_pairs())]


def secret_pair(word: str, metavar: str) -> tuple[str, str]:
    """The two sides of a `--secret` option. The left one may hold `=` itself, as a locator can."""
    place, _, name = word.rpartition("=")
    if not place or not name:
        hint = f"write --secret {metavar}=NAME, with a name from `seedb secret list`"
        raise Error(Code.USAGE, "--secret takes a pair", hint)
    return place, name


def fill_pairs(words: list[str], folder: Path | None = None) -> list[tuple[str, str]]:
    """The (target, value) pairs that these words mean. `@file` is read only if there is a `folder`."""
    usage = "write `fill TARGET VALUE` or `fill e1=VALUE e2=VALUE`, quoting a value that has spaces"
    if not words or not _PAIR.fullmatch(words[0]):
        if len(words) != 2:
            raise Error(Code.USAGE, f"fill takes a target and a value, not {len(words)} words", usage)
        return [(words[0], words[1])]
    pairs = []
    for word in words:
        if not (pair := _PAIR.fullmatch(word)):
            raise Error(Code.USAGE, f"{word!r} is not a REF=VALUE pair", usage)
        pairs.append((pair[1], files.text_or_file(pair[2], folder, limits.FILL_BYTES) if folder else pair[2]))
    return pairs


class Type(Action):
    """Type text key by key, adding to what is there."""

    command = "type"
    text: Annotated[str, arg("The text, in any script.")]
    into: Annotated[str | None, opt("Focus this first.", metavar="TARGET")] = None
    submit: Submit = False


class Highlight(Action):
    """Select a phrase, for `type`, `paste` or `press` to act on."""

    command = "highlight"
    text: Annotated[str, arg("The phrase. The page must show it once.", min_length=1)]
    within: Annotated[str | None, opt("Look only in this element.", "--in", metavar="TARGET")] = None


class Paste(Action):
    """Paste text at the selection, without using the clipboard.

    On the command line, @file is the file's text and @@ is a literal @.
    """

    command = "paste"
    text: Annotated[str, arg("The text.", min_length=1)]
    into: Annotated[str | None, opt("Focus this field, or click this cell, first.", metavar="TARGET")] = None
    html: Annotated[bool, opt("The text is HTML.")] = False

    @classmethod
    def from_command_line(cls, values: dict[str, Any], cwd: str) -> Self:
        text = files.text_or_file(values["text"], Path(cwd), limits.FILL_BYTES)
        return super().from_command_line({**values, "text": text}, cwd)


class Press(Action):
    """Press keys or chords, in order."""

    command = "press"
    key: Keys
    then: Annotated[list[str], arg("The keys to press after it.", "KEY")] = []


class KeyDown(Action):
    """Hold a key down until `key up`."""

    command = "key down"
    key: Keys


class KeyUp(Action):
    """Let a held key go."""

    command = "key up"
    key: Keys


class Select(Action):
    """Choose options in a list or a custom dropdown, by label and else by value."""

    command = "select"
    target: Target
    options: Annotated[list[str], arg("The options.", "OPTION", min_length=1)]


class Check(Action):
    """Turn a checkbox, radio button or switch on."""

    command = "check"
    target: Target


class Uncheck(Action):
    """Turn a checkbox or switch off."""

    command = "uncheck"
    target: Target


class Hover(Action):
    """Move the pointer over an element."""

    command = "hover"
    target: Target


class Focus(Action):
    """Give an element the keyboard focus."""

    command = "focus"
    target: Target


class Scroll(Action):
    """Scroll the page or a part of it, and say when the end is reached."""

    command = "scroll"
    writes = False
    to: Annotated[str, arg("up, down, left, right, top, bottom or a target.", "WHERE")] = "down"
    px: Annotated[Annotated[int, Meta(ge=1)] | None, opt("How far. Default: most of a screen.")] = None
    within: Annotated[str | None, opt("Scroll this element.", "--in", metavar="TARGET")] = None


class Upload(Action):
    """Give files or a folder to a file field, a button that opens a chooser, or a drop zone."""

    command = "upload"
    target: Target
    files: Annotated[list[str], arg("The files, or a folder.", "FILE", min_length=1)]


class Drag(Action):
    """Drag one element onto another."""

    command = "drag"
    source: Annotated[str, arg("What to drag.", "FROM")]
    to: Annotated[str, arg("Where to drop it.")]
    before: Annotated[bool, opt("Put it right before that item of a list, and check the order.")] = False
    after: Annotated[bool, opt("Put it right after that item.")] = False


Pixel = Annotated[float, Meta(ge=-1e6, le=1e6)]
X = Annotated[Pixel, arg("CSS pixels from the viewport's left.")]
Y = Annotated[Pixel, arg("CSS pixels from the viewport's top.")]
Button = Annotated[Literal["left", "right", "middle"], opt("The button.")]


class MouseClick(Action):
    """Click at a point, for canvases and maps."""

    command = "mouse click"
    x: X
    y: Y
    button: Button = "left"
    double: Annotated[bool, opt("Click twice.")] = False


class MouseMove(Action):
    """Move the pointer to a point."""

    command = "mouse move"
    x: X
    y: Y


class _MouseButton(Action):
    x: Annotated[Pixel | None, arg("Default: where the pointer is.")] = None
    y: Annotated[Pixel | None, arg("Default: where the pointer is.")] = None
    button: Button = "left"


class MouseDown(_MouseButton):
    """Hold a button down until `mouse up`."""

    command = "mouse down"


class MouseUp(_MouseButton):
    """Let a held button go."""

    command = "mouse up"


class MouseWheel(Action):
    """Turn the wheel at a point: `mouse wheel X Y DY`, or `mouse wheel X Y DX DY`."""

    command = "mouse wheel"
    x: X
    y: Y
    deltas: Annotated[list[Pixel], arg("Pixels; down and right are positive.", "DELTA", max_length=2)]


class MouseDrag(Action):
    """Drag from one point to another."""

    command = "mouse drag"
    x: X
    y: Y
    to_x: X
    to_y: Y


class Wait(TabRequest[Done]):
    """Wait until every given condition holds, for as long as the timeout."""

    command = "wait"
    text: Annotated[str | None, opt("This text is shown.")] = None
    target: Annotated[str | None, opt("This element is shown.")] = None
    gone: Annotated[str | None, opt("This element is hidden or gone.", metavar="TARGET")] = None
    url: Annotated[str | None, opt("The address has this text, or fits this glob or /regex/.")] = None
    js: Annotated[str | None, opt("This expression is true.", metavar="EXPR")] = None
    load: Annotated[bool, opt("The page has loaded, and is no longer an empty shell.")] = False
    ms: Annotated[Milliseconds | None, opt("This many milliseconds have passed.")] = None

    @property
    def acts(self) -> bool:
        return bool(self.js)

    @property
    def address(self) -> None:
        """Its `url` is a pattern."""


class BatchStep(Result):
    line: int
    command: str
    result: Any
    text: str
    failed: bool = False

    def exit_status(self) -> int:
        return int(self.failed)

    def render(self) -> str:
        return self.text

    def plain(self) -> Any:
        return {"line": self.line, "command": self.command, "result": self.result}


class Batch(Records[BatchStep]):
    """Run commands from stdin, one a line, stopping at the first error.

    Lines are quoted as in a shell, and may start with `seedb`. Blank lines and lines that start with #
    are skipped. Every line is parsed before the first one runs.
    """

    command = "batch"
    prints_text = True
    own_timing = True
    lines: Annotated[list[str] | None, Meta(description="The commands, in place of stdin.")] = None
