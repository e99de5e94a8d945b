"""The editing commands of macOS. There the system, and not Chrome, turns these keys into commands."""

# Chrome's name for each move of the caret. With Shift, the same key extends the selection.
_MOVES = {
    "ArrowLeft": "moveLeft",
    "ArrowRight": "moveRight",
    "ArrowUp": "moveUp",
    "ArrowDown": "moveDown",
    "Alt+ArrowLeft": "moveWordLeft",
    "Alt+ArrowRight": "moveWordRight",
    "Alt+ArrowUp": "moveToBeginningOfParagraph",
    "Alt+ArrowDown": "moveToEndOfParagraph",
    "Meta+ArrowLeft": "moveToLeftEndOfLine",
    "Meta+ArrowRight": "moveToRightEndOfLine",
    "Meta+ArrowUp": "moveToBeginningOfDocument",
    "Meta+ArrowDown": "moveToEndOfDocument",
    "Control+KeyA": "moveToBeginningOfParagraph",
    "Control+KeyE": "moveToEndOfParagraph",
    "Control+KeyB": "moveBackward",
    "Control+KeyF": "moveForward",
    "Control+KeyP": "moveUp",
    "Control+KeyN": "moveDown",
}
_COMMANDS = {
    **_MOVES,
    **{f"Shift+{chord}": f"{move}AndModifySelection" for chord, move in _MOVES.items()},
    "Shift+Home": "moveToBeginningOfDocumentAndModifySelection",
    "Shift+End": "moveToEndOfDocumentAndModifySelection",
    "Backspace": "deleteBackward",
    "Delete": "deleteForward",
    "Alt+Backspace": "deleteWordBackward",
    "Alt+Delete": "deleteWordForward",
    "Meta+Backspace": "deleteToBeginningOfLine",
    "Control+KeyH": "deleteBackward",
    "Control+KeyD": "deleteForward",
    "Control+KeyK": "deleteToEndOfParagraph",
    "Control+KeyY": "yank",
    "Control+KeyT": "transpose",
    "Meta+KeyA": "selectAll",
    "Meta+KeyC": "copy",
    "Meta+KeyX": "cut",
    "Meta+KeyV": "paste",
    "Meta+KeyZ": "undo",
    "Shift+Meta+KeyZ": "redo",
}


def editing_commands(code: str, held: set[str]) -> list[str]:
    """The commands for a key, by its `code`, with these modifiers down."""
    chord = "+".join([*(name for name in ("Shift", "Control", "Alt", "Meta") if name in held), code])
    return [_COMMANDS[chord]] if chord in _COMMANDS else []
