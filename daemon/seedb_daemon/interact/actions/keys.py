"""Key names and chords, on a US keyboard. Pure."""

import itertools
import string
from typing import NamedTuple

from seedb.common import limits
from seedb.common.errors import Code, Error

MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
# Meta in a browser on macOS, and Control in any other.
_PRIMARY = "ControlOrMeta"
_MODIFIERS = {*MODIFIER_BITS, _PRIMARY}


class Key(NamedTuple):
    key: str
    code: str = ""
    number: int = 0
    text: str = ""
    # It is typed with Shift held.
    shifted: bool = False


_NUMBERS = {
    "Backspace": 8,
    "Tab": 9,
    "Pause": 19,
    "CapsLock": 20,
    "Escape": 27,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Insert": 45,
    "Delete": 46,
    "ContextMenu": 93,
    **{f"F{n}": 111 + n for n in range(1, 13)},
}
_PRINTING = [
    *(
        (letter, letter.upper(), f"Key{letter.upper()}", ord(letter.upper()))
        for letter in string.ascii_lowercase
    ),
    *(
        (digit, sign, f"Digit{digit}", ord(digit))
        for digit, sign in zip("0123456789", ")!@#$%^&*(", strict=True)
    ),
    *((";", ":", "Semicolon", 186), ("=", "+", "Equal", 187), (",", "<", "Comma", 188)),
    *(("-", "_", "Minus", 189), (".", ">", "Period", 190), ("/", "?", "Slash", 191)),
    *(("`", "~", "Backquote", 192), ("[", "{", "BracketLeft", 219), ("\\", "|", "Backslash", 220)),
    *(("]", "}", "BracketRight", 221), ("'", '"', "Quote", 222)),
]
_NAMED = {
    **{name: Key(name, name, number) for name, number in _NUMBERS.items()},
    **{
        name: Key(name, f"{name}Left", n)
        for name, n in {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}.items()
    },
    **{code: Key(plain, code, number, plain) for plain, _, code, number in _PRINTING},
    _PRIMARY: Key(_PRIMARY),
    "Enter": Key("Enter", "Enter", 13, "\r"),
    "Space": Key(" ", "Space", 32, " "),
}
_CHARACTERS = {
    **{plain: _NAMED[code] for plain, _, code, _ in _PRINTING},
    **{upper: Key(upper, code, number, upper, shifted=True) for _, upper, code, number in _PRINTING},
    " ": _NAMED["Space"],
    "\n": _NAMED["Enter"],
    "\t": _NAMED["Tab"],
}
_UPPER = {plain: _CHARACTERS[upper] for plain, upper, _, _ in _PRINTING}
_ALIASES = {
    "ctrl": "Control",
    "cmd": "Meta",
    "command": "Meta",
    "win": "Meta",
    "option": "Alt",
    "esc": "Escape",
    "mod": _PRIMARY,
    "return": "Enter",
    "del": "Delete",
    "plus": "+",
    **{way.lower(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")},
    **{name.lower(): name for name in _NAMED},
}


def for_character(character: str) -> Key:
    return _CHARACTERS.get(character) or Key(character, text=character)


def on_platform(key: Key, is_mac: bool) -> Key:
    return _NAMED["Meta" if is_mac else "Control"] if key.key == _PRIMARY else key


def with_shift(key: Key) -> Key:
    return _UPPER.get(key.key, key)


def chord(text: str) -> list[Key]:
    """The keys of `Control+Shift+K`, in the order they go down."""
    names = (
        [*text[:-2].split("+"), "+"] if text.endswith("++") else [text] if text == "+" else text.split("+")
    )
    keys = [_key(name if len(name) == 1 else name.strip(), text) for name in names]
    if any(key.key not in _MODIFIERS for key in keys[:-1]):
        hint = "a chord is modifiers and one key, such as Control+Shift+K; for text use `seedb type`"
        raise Error(Code.USAGE, f"{text[:80]!r} is not a chord", hint)
    if len(keys) > 1 and keys[-1].code.startswith("Key"):
        # People write Control+A and mean no Shift.
        keys[-1] = _NAMED[keys[-1].code]
    return keys


def sequence(names: list[str]) -> list[list[Key]]:
    """The chords of `press`, in order."""
    if len(names) > limits.PRESSED_KEYS:
        raise Error(Code.TOO_LARGE, f"press takes at most {limits.PRESSED_KEYS} keys", "use `seedb type`")
    chords = list(map(chord, names))
    for one, following in itertools.pairwise(chords):
        if one[-1].key in _MODIFIERS and following[-1].key not in _MODIFIERS:
            message = f"{one[-1].key} would be let go before the next key"
            raise Error(Code.USAGE, message, "write a chord with no spaces, such as Control+A")
    return chords


def modifiers(text: str) -> list[Key]:
    keys = [_key(name.strip(), text) for name in text.replace("+", ",").split(",") if name.strip()]
    if any(key.key not in _MODIFIERS for key in keys):
        raise Error(Code.USAGE, f"{text[:80]!r} are not all modifiers", "use Shift, Control, Alt or Meta")
    return keys


def _key(name: str, whole: str) -> Key:
    name = _ALIASES.get(name.lower(), name)
    if len(name) == 1:
        return for_character(name)
    if name not in _NAMED:
        hint = "use a character, or a name such as Enter, Tab, Escape or ArrowDown; for text use `seedb type`"
        raise Error(Code.USAGE, f"there is no key {name[:40]!r} in {whole[:80]!r}", hint)
    return _NAMED[name]
