"""The one exception that seedb raises, and its codes."""

from enum import StrEnum
from typing import Any


class Code(StrEnum):
    JS_ERROR = "JS_ERROR"
    SCRIPT_ERROR = "SCRIPT_ERROR"
    TOO_LARGE = "TOO_LARGE"
    INCOMPLETE = "INCOMPLETE"
    INTERNAL = "INTERNAL"
    USAGE = "USAGE"
    BAD_VALUE = "BAD_VALUE"
    DAEMON = "DAEMON"
    PROFILE = "PROFILE"
    NO_BROWSER = "NO_BROWSER"
    NO_TAB = "NO_TAB"
    BROWSER_GONE = "BROWSER_GONE"
    NAVIGATION_FAILED = "NAVIGATION_FAILED"
    UNSUPPORTED = "UNSUPPORTED"
    NO_ELEMENT = "NO_ELEMENT"
    AMBIGUOUS = "AMBIGUOUS"
    STALE_REF = "STALE_REF"
    COVERED = "COVERED"
    DISABLED = "DISABLED"
    NOT_VISIBLE = "NOT_VISIBLE"
    NOT_EDITABLE = "NOT_EDITABLE"
    NO_OPTION = "NO_OPTION"
    TIMEOUT = "TIMEOUT"
    NEED_LOGIN = "NEED_LOGIN"
    BLOCKED = "BLOCKED"
    EMPTY = "EMPTY"
    NOT_FOUND = "NOT_FOUND"
    CHANGED = "CHANGED"
    NETWORK = "NETWORK"
    DENIED = "DENIED"
    NEEDS_APPROVAL = "NEEDS_APPROVAL"
    PAUSED = "PAUSED"


CODES_BY_EXIT = {
    1: "JS_ERROR SCRIPT_ERROR TOO_LARGE INCOMPLETE INTERNAL",
    2: "USAGE BAD_VALUE",
    3: "DAEMON PROFILE",
    4: "NO_BROWSER NO_TAB BROWSER_GONE NAVIGATION_FAILED UNSUPPORTED",
    5: "NO_ELEMENT AMBIGUOUS STALE_REF COVERED DISABLED NOT_VISIBLE NOT_EDITABLE NO_OPTION",
    6: "TIMEOUT",
    7: "NEED_LOGIN BLOCKED EMPTY NOT_FOUND CHANGED NETWORK",
    8: "DENIED NEEDS_APPROVAL PAUSED",
}
_EXITS = {Code(code): status for status, codes in CODES_BY_EXIT.items() for code in codes.split()}


class Error(Exception):
    """A failure with a code, its cause, and a hint that names the next step."""

    def __init__(self, code: Code | str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code = Code(code)
        # A site function may give anything.
        self.message, self.hint = str(message), str(hint or "")

    @classmethod
    def unexpected(cls, fault: Exception, hint: str) -> "Error":
        """The error for any other exception: from the file system, from deep nesting, or a fault in seedb."""
        if isinstance(fault, OSError) and fault.strerror:
            place = f": {fault.filename}" if fault.filename else ""
            hint = "check the path, its permissions and the free space"
            return cls(Code.BAD_VALUE, f"{fault.strerror}{place}", hint)
        if isinstance(fault, RecursionError):
            return cls(Code.TOO_LARGE, "the page or data is nested too deeply", "take a smaller part of it")
        return cls(Code.INTERNAL, f"{type(fault).__name__}: {fault}", hint)

    def __str__(self) -> str:
        return f"[{self.code}] {self.message}"

    @property
    def exit_status(self) -> int:
        return _EXITS[self.code]

    def to_dict(self) -> dict[str, Any]:
        return {"code": self.code.value, "message": self.message, "hint": self.hint}
