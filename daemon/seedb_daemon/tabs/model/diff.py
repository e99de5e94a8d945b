"""What changed between two sets of snapshot lines. Pure."""

import re
from collections import Counter

from msgspec import Struct

from seedb_daemon.tabs.model.tree import KEY, Line

_LONGEST_LINE = 320
_GONE_LINES = 3
_PASSING_LINES = 2
_DIGITS = re.compile(r"\d+")
_PROGRESS = re.compile(
    r"(…|\.\.\.)$|^(img|progressbar|iframe)\b|\bloading\b|please wait|加载中", re.IGNORECASE
)


class Difference(Struct):
    # Each with `+` if it is new, or `~` if it has the refs of a line that went.
    came: list[tuple[str, Line]]
    went: list[Line]

    def __bool__(self) -> bool:
        return bool(self.came or self.went)

    def lines(self) -> list[str]:
        return [f"{mark} {line.text}" for mark, line in self.came] + [_gone(line) for line in self.went]


def compare(before: list[Line], after: list[Line], *, same_document: bool = True) -> Difference:
    """Focus is no change. Across documents every ref differs, so there the words alone are compared."""

    def words(line: Line) -> str:
        text = line.text.replace(" [focused]", "")
        return text if same_document else KEY.sub("", text)

    def missing(lines: list[Line], others: list[Line]) -> list[Line]:
        counts = Counter(map(words, others))
        found = []
        for line in lines:
            counts[text := words(line)] -= 1
            if counts[text] < 0:
                found.append(line)
        return found

    came, went = missing(after, before), missing(before, after) if same_document else []
    if not came and not went and same_document:
        # The same lines in another order, as after sorting or dragging.
        moved = [new for old, new in zip(before, after, strict=True) if words(old) != words(new)]
        return Difference([("~", line) for line in moved], [])
    old_keys = {key for line in went for _, key in line.nodes if key}
    new_keys = {key for line in came for _, key in line.nodes if key}
    marked = [("~" if any(key in old_keys for _, key in line.nodes) else "+", line) for line in came]
    return Difference(marked, [line for line in went if not any(key in new_keys for _, key in line.nodes)])


def passing(seen: list[Line], lasting: list[Line]) -> list[str]:
    """Messages that were seen in between. A clock or a sign of progress is none."""
    known = {_DIGITS.sub("", line.text) for line in lasting}
    texts = []
    for line in seen:
        text, shape = line.text.removeprefix("text: "), _DIGITS.sub("", line.text)
        if shape not in known and not KEY.search(text) and not _PROGRESS.search(text):
            known.add(shape)
            texts.append(_shortened(text))
    return texts[:_PASSING_LINES]


def brief(difference: Difference, more: str, characters: int) -> list[str]:
    """A few of the lines, with errors and dialogs sure to be among them. `more` says how to see the rest."""
    texts = [_shortened(f"{mark} {line.text}") for mark, line in difference.came]
    by_urgency = sorted(range(len(texts)), key=lambda index: not difference.came[index][1].is_urgent)
    chosen: list[int] = []
    size = 0
    for index in by_urgency:
        size += len(KEY.sub("e99", texts[index]))
        if size > characters and chosen:
            break
        chosen.append(index)
    lines = [texts[index] for index in sorted(chosen)]
    if len(texts) > len(chosen):
        lines.append(f"… {len(texts) - len(chosen)} more: {more}")
    went = difference.went
    few = went if len(went) <= _GONE_LINES else went[:1]
    lines += [_gone(line)[:80] for line in few]
    if len(went) > len(few):
        lines[-1] += f" (and {len(went) - 1} more lines)"
    return lines


def _gone(line: Line) -> str:
    return "- " + KEY.sub("", line.text).replace(" [ref=]", "").replace(" [focused]", "")


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_LINE or KEY.search(text):
        return text
    return text[: _LONGEST_LINE - 1] + "…"
