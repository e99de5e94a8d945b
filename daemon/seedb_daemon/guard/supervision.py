"""What a chat's user wants to approve on every site, beyond the policy: see `Caller.asks`."""

from typing import Any

from seedb.protocol.actions import Click, Upload
from seedb.protocol.base import Request
from seedb.protocol.caller import Ask
from seedb.protocol.profiles import Login
from seedb.protocol.sites import CallFunction
from seedb.protocol.snapshot import Eval

WEB = ("http://", "https://", "about:blank")
_CODE = ("data:", "javascript:")


def kinds_of(request: Request[Any]) -> set[Ask]:
    """What a request does, as far as its own fields tell."""
    found: dict[Ask, object] = {
        "act": request.writes or isinstance(request, Login),
        "code": isinstance(request, Eval),
        "files": isinstance(request, Upload)
        or (isinstance(request, Click) and (request.download or request.save))
        or (isinstance(request, CallFunction) and (request.rows or request.har or request.save_har)),
    }
    return {kind for kind, applies in found.items() if applies}


def kinds_at(url: str) -> set[Ask]:
    """What loading or looking at an address amounts to. All that is not the web is this machine's."""
    url = url.lower().removeprefix("blob:")
    if not url or url.startswith(WEB):
        return set()
    return {"act", "code"} if url.startswith(_CODE) else {"files"}
