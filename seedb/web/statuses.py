"""The error that an HTTP status stands for."""

import shlex

from seedb.common.errors import Code, Error

_CODES = {
    **dict.fromkeys((400, 422), Code.BAD_VALUE),
    **dict.fromkeys((401, 407), Code.NEED_LOGIN),
    **dict.fromkeys((402, 403, 412, 418, 419, 429, 451, 456), Code.BLOCKED),
    **dict.fromkeys((404, 410), Code.NOT_FOUND),
    408: Code.NETWORK,
}
_HINTS = {
    Code.BAD_VALUE: "check the address and the arguments",
    Code.NOT_FOUND: "check the address and the arguments, or follow the site's own links",
    Code.NETWORK: "the site is in trouble: try later",
    Code.CHANGED: "the site no longer takes this request: check the address, or update the site's module",
}


def status_error(status: int, message: str, url: str, retry_after: str | None = None) -> Error:
    """The error for a status of 400 or more. `url` is where the user could log in."""
    code = _CODES.get(status, Code.NETWORK if status >= 500 else Code.CHANGED)
    if status == 429:
        wait = f" (Retry-After: {retry_after})" if retry_after else ""
        return Error(code, message, f"too many requests: try later{wait}")
    return Error(code, message, _HINTS.get(code) or login_hint(url))


def check_status(status: int, url: str, said: str = "") -> None:
    """Raise the error for a page's status, if it has one. `said` is the start of the page's text."""
    if status >= 400:
        raise status_error(status, f"{url} answered {status}" + (f": {said[:200]}" if said else ""), url)


def login_hint(url: str) -> str:
    return f"have the user open it: seedb login {shlex.quote(url)}"
