"""Finds the option that a label means, and words the errors when there is not exactly one."""

import difflib
import re
from collections.abc import Callable

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.tabs.model.element import Element

_SUGGESTED = 12
_TAG = re.compile(r"(?=.{1,40}$)(?=.*[^\W\d])\S+( \S+){0,2}")


def matching(options: list[Json], wanted: str) -> list[int]:
    """The indexes of the options with this label, or else this value, or else this label in any case."""
    label = " ".join(wanted.split())
    tests: list[Callable[[Json], bool]] = [
        lambda one: one["label"] == label,
        lambda one: one["value"] == wanted,
        lambda one: one["label"].lower() == label.lower(),
    ]
    return next(filter(None, ([n for n, one in enumerate(options) if test(one)] for test in tests)), [])


def one_option(element: Element, options: list[Json], label: str) -> int:
    found = matching(options, label)
    if not found:
        raise no_option(element, label, [one["label"] for one in options])
    usable = [index for index in found if not options[index]["disabled"]]
    if not usable:
        raise Error(Code.DISABLED, f"the option {quoted(label)} of {element} is disabled", "choose another")
    if len(values := dict.fromkeys(options[index]["value"] for index in usable)) > 1:
        message = f"{element} has {len(values)} options {quoted(label)}"
        raise Error(Code.AMBIGUOUS, message, f"name one by its value: {', '.join(values)}")
    return usable[0]


def no_option(element: Element, wanted: str, labels: list[str]) -> Error:
    shown = labels
    if len(labels) > _SUGGESTED:
        near = [label for label in labels if wanted.lower() in label.lower()]
        near += difflib.get_close_matches(wanted[:100], labels[:2000], _SUGGESTED)
        shown = list(dict.fromkeys(near + labels))[:_SUGGESTED]
    listed = " | ".join(label[:80] for label in shown) + (
        f" | … ({len(labels)} in all)" if shown != labels else ""
    )
    hint = (
        f"choose from: {listed}"
        if labels
        else f"it showed no options; see what it does: seedb click {element.ref}"
    )
    return Error(Code.NO_OPTION, f"{element} has no option {quoted(wanted)}", hint)


def quoted(label: str) -> str:
    return f'"{label[:80]}"'


def listed(labels: list[str]) -> str:
    return ", ".join(map(quoted, labels)) or "nothing"


def split_labels(value: str) -> list[str]:
    """The labels in a value for several choices, which commas or lines separate."""
    return [part.strip() for part in value.replace("\n", ",").split(",") if part.strip()]


def is_list(value: str) -> bool:
    """Whether it reads as several short tags, and not as a sentence."""
    labels = split_labels(value)
    return len(labels) > 1 and all(map(_TAG.fullmatch, labels))
