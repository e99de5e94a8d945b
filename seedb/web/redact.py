"""Keeps secrets out of logs."""

import re
from typing import Any

MASK = "•••"
_SECRET_NAME = re.compile(r"cookie|authorization|passw|secret|token|api.?key|csrf|xsrf|credential", re.I)
# Typed text, code and bodies can hold a password under any name.
_CONTENT = {
    *("env", "value", "values", "text", "unmodifiedText", "key", "code", "windowsVirtualKeyCode"),
    *("arguments", "expression", "js", "promptText", "dialog_text", "body", "data", "postData"),
    *("postDataEntries", "headers", "header", "headersText", "proxy", "words", "args", "params"),
    *("fields", "lines", "options", "var", "description", "endpoint"),
}
_URL_SECRETS = re.compile(r"(?<=://)[^/@\s]+(?=@)|(?<==)[^&#\s]+")


def is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def masked(value: Any) -> Any:
    """A copy of plain data that shows its structure and nothing that could be a secret."""
    if isinstance(value, dict):
        return {key: MASK if key in _CONTENT or is_secret(key) else masked(v) for key, v in value.items()}
    if isinstance(value, list):
        return [masked(item) for item in value]
    if isinstance(value, str):
        return _URL_SECRETS.sub(MASK, value)
    return value
