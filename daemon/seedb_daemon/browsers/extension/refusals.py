"""Turns refusals by the extension and `chrome.debugger` into errors with a next step."""

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import Connection

_ELSEWHERE = "ask the user to do it, or use a launched browser: seedb browser launch"
_FILE_ACCESS = 'in chrome://extensions, open Details under seedb and turn on "Allow access to file URLs"'
_FORBIDDEN = (
    "Cannot access",
    "Cannot attach",
    "The extensions gallery cannot be scripted",
    "Navigating to a URL with a privileged scheme",
    "Host access is restricted by policy",
    "Another debugger is already attached",
    "it is a page of the seedb extension",
)


class Relay(Connection):
    """The connection to the extension: its own methods go to the root session, Chrome's to the others."""

    def refusal(self, method: str, reason: str) -> Error:
        if reason.startswith("this browser has no"):
            return Error(Code.UNSUPPORTED, reason, "use Chrome for this")
        if reason == "Not allowed" and method in ("DOM.setFileInputFiles", "Input.dispatchDragEvent"):
            return Error(Code.UNSUPPORTED, "the extension may not hand files to a page", _FILE_ACCESS)
        if "local URL" in reason or (reason.startswith("Cannot access") and "file:" in reason):
            return Error(Code.UNSUPPORTED, "the extension may not open local files", _FILE_ACCESS)
        if reason.startswith(("No tab with", "No target with given id")) and method in ("attach", "activate"):
            return ended("closed")
        if reason == "paused" or reason.startswith(_FORBIDDEN):
            return ended(reason)
        return super().refusal(method, reason)


def ended(reason: str) -> Error:
    """The error for a tab that the extension detached from, or could not attach to."""
    if reason == "paused":
        hint = "ask them to switch it back on in the seedb extension's popup"
        return Error(Code.DENIED, "the user has paused all control of this browser", hint)
    if reason == "cancelled":
        message = "the user cancelled Chrome's debugging banner, which stopped this command part of the way"
        return Error(Code.DENIED, message, "ask them before going on; the next command attaches again")
    if reason == "flood":
        message = "the page floods its console, which stopped this command part of the way"
        return Error(
            Code.TOO_LARGE, message, "close the tab, or use a launched browser: seedb browser launch"
        )
    if reason == "closed":
        return Error(Code.NO_TAB, "the tab was closed", "see the others: seedb tab list")
    if "different extension" in reason:
        reason = "it shows a page or frame of another extension, such as a password manager's menu"
        hint = "open the address in a tab of your own (seedb open URL), or ask the user to close that menu"
        return Error(Code.UNSUPPORTED, f"the extension may not drive this tab: {reason}", hint)
    return Error(Code.UNSUPPORTED, f"the extension may not drive this tab: {reason}", _ELSEWHERE)
