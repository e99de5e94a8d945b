"""Which commands and parameters a server offers. What is not named here is taken to be unsafe."""

from seedb.protocol.catalog import Command

# The read-only commands, each with the parameters that keep it read-only.
LOOKING = {
    "read": "url brief section grep context offset budget all general",
    "tab open": "url snap",
    "tab list": "",
    "tab use": "id",
    "tab current": "",
    "goto": "url snap",
    "back": "snap",
    "forward": "snap",
    "scroll": "to px within snap",
    "snapshot": "target interactive diff budget offset",
    "find": "text role value limit",
    "wait": "text target gone url load ms",
    "get": "what target name",
    "exists": "target",
    "state": "",
    "table": "target limit",
    "chart": "target limit",
    "shot": "full marks target",
    "webmcp list": "",
    "console": "errors limit",
    "dialogs": "",
    "net log": "filter grep all limit",
    "lib list": "site",
    "policy show": "site",
    "secret list": "",
    "paused": "wait",
}

# Besides those that work on one tab: commands that stay within the caller's browser.
_WITHIN_A_BROWSER = {
    "read",
    "tab",
    "call",
    "fetch",
    "download",
    "cookies",
    "history",
    "bookmarks",
    "lib list",
}

# The default tools and their parameters. Keep it short: every conversation pays for the list.
USUAL = {
    "read": "url brief section grep offset budget tab",
    "tab open": "url snap",
    "tab list": "",
    "tab use": "id",
    "tab close": "ids mine",
    "goto": "url snap tab",
    "back": "snap tab",
    "snapshot": "target interactive diff offset tab",
    "find": "text role tab",
    "click": "target double right download snap dialog tab",
    "fill": "fields secret submit snap tab",
    "type": "text into submit tab",
    "press": "key then tab",
    "select": "target options tab",
    "hover": "target tab",
    "scroll": "to within tab",
    "upload": "target files tab",
    "wait": "text target gone url timeout tab",
    "table": "target next limit tab",
    "chart": "target tab",
    "shot": "full marks target tab",
    "eval": "js target tab",
    "login": "url",
    "lib list": "site",
    "call": "site function args columns",
}


def is_offered(kind: Command, *, read_only: bool, one_browser: bool) -> bool:
    if kind.local or kind.for_person:
        return False
    if read_only and (kind.writes or kind.command not in LOOKING):
        return False
    return not one_browser or kind.on_tab or bool({kind.command, kind.command.split()[0]} & _WITHIN_A_BROWSER)
