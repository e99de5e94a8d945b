"""The user's own rights. A terminal has them, and a dashboard's page once the user has unlocked it."""

import asyncio
import contextlib
import functools
import secrets
from collections.abc import Iterator
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.guard.popups import Popups

# No two of these look alike.
_CODE_LETTERS = "ACDEFHJKMNPRTUVWXY34679"
RIGHTS = "approve, resume, take over and see past the policy"


class UnlockRequest:
    """One page's wish for the user's rights."""

    def __init__(self) -> None:
        self.code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(6))
        self.token = secrets.token_urlsafe(32)
        self.granted = False
        self.answered = asyncio.Event()


class UserRights(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._by_token: dict[str, UnlockRequest] = {}
        self._popups = daemon.service(Popups)
        self._popups.on_choice("unlock", lambda code: self.answer(self.waiting(code), granted=True))
        self._popups.on_choice("refuse", lambda code: self.answer(self.waiting(code), granted=False))

    @contextlib.contextmanager
    def asking(self) -> Iterator[UnlockRequest]:
        """A new request. Whatever it is granted ends with the block."""
        if len(self._unanswered()) >= limits.UNLOCK_REQUESTS:
            message = f"{limits.UNLOCK_REQUESTS} pages are already waiting to be unlocked"
            raise Error(Code.TOO_LARGE, message, "close the dashboards that are not in use")
        request = UnlockRequest()
        self._by_token[request.token] = request
        self._show()
        try:
            yield request
        finally:
            del self._by_token[request.token]
            self._show()

    def waiting(self, code: str) -> UnlockRequest:
        if found := self._unanswered().get(code.strip().upper()):
            return found
        hint = "press Unlock in the dashboard, and give the code that it then shows"
        raise Error(Code.BAD_VALUE, f"no page is waiting with the code {code[:40]!r}", hint)

    def answer(self, request: UnlockRequest, *, granted: bool) -> None:
        request.granted = granted
        request.answered.set()
        self._show()

    def is_granted(self, token: str | None) -> bool:
        return token in self._by_token and self._by_token[token].granted

    def _unanswered(self) -> dict[str, UnlockRequest]:
        return {one.code: one for one in self._by_token.values() if not one.answered.is_set()}

    def _show(self) -> None:
        text = "A dashboard asks to {} as you. Unlock it only if your own page shows {}."
        self._popups.show("unlocks", {code: text.format(RIGHTS, code) for code in self._unanswered()})


def is_at_terminal(call: Call) -> bool:
    return call.caller.terminal and not call.parent


async def recognise_user(call: Call, proceed: Proceed) -> Any:
    if token := call.caller.user_token:
        call.is_by_user = functools.partial(call.daemon.service(UserRights).is_granted, token)
        # A script that the command runs gets its caller, and must not get the rights.
        call.caller = msgspec.structs.replace(call.caller, user_token=None)
    return await proceed()
