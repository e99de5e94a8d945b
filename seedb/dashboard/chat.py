"""The Chat screen's calls. The conversation is the server's and not a page's, so a reload loses nothing."""

import asyncio
import importlib
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from seedb.chat.saved import ChatFile
from seedb.client import calls
from seedb.common.errors import Code, Error
from seedb.dashboard.connection import Method, PageCall
from seedb.dashboard.transcript import Transcript
from seedb.protocol.chat import Approve, Chat, Mode
from seedb.protocol.policy import ApprovalsApprove

if TYPE_CHECKING:
    from seedb.dashboard.chat_session import ChatSession

_METHODS = "setup watch start send change decide stop save keep end remove"
# Words that stream in are sent in pieces of this long.
_GATHER_SECONDS = 0.05


class _Start(Struct, forbid_unknown_fields=True):
    """There is no base URL, since the provider's key would go to it."""

    model: str | None = None
    mode: Mode | None = None
    approve: Approve = "each"
    browser: str | None = None
    allow_code: bool = False
    allow_files: bool = False
    save: str | None = None
    resume: str | None = None
    keep: str | None = None


class _Prompt(Struct):
    # None goes on with the unfinished job.
    text: str | None


class _Change(Struct):
    mode: Mode
    approve: Approve


class _Decision(Struct):
    id: str
    approved: bool
    comment: str = ""


class _Named(Struct):
    name: str


class ChatScreen:
    def __init__(self) -> None:
        self._transcript = Transcript()
        self._session: ChatSession | None = None
        self._turn = asyncio.Lock()
        self.methods: dict[str, Method] = {f"chat {name}": getattr(self, name) for name in _METHODS.split()}

    async def setup(self, call: PageCall) -> dict[str, Any]:
        caller = call.connection.started.caller
        saved, damaged = [], []
        for file in ChatFile.all(caller.places):
            try:
                saved.append(file.info())
            except Error as error:
                damaged.append(error.to_dict())
        settings = caller.settings
        return {"model": settings.model, "browser": settings.browser, "saved": saved, "damaged": damaged}

    async def watch(self, call: PageCall) -> None:
        """The state, and the entries that changed, now and after each change."""
        seen = 0
        while True:
            entries, seen = self._transcript.since(seen), self._transcript.version
            state = self._session and self._session.state()
            await call.send(
                record={"state": state, "entries": entries, "count": len(self._transcript.entries)}
            )
            await self._transcript.changed_after(seen)
            await asyncio.sleep(_GATHER_SECONDS)

    async def start(self, call: PageCall) -> None:
        asked = call.params(_Start)
        how = Chat(**{name: getattr(asked, name) for name in asked.__struct_fields__ if name != "browser"})
        async with self._turn:
            if self._session and self._session.is_open:
                raise Error(Code.USAGE, "a conversation is open", "end it first")
            # They take seconds to load, during which the other screens go on.
            for name in ("seedb.dashboard.chat_session", "pydantic_ai.models.openai"):
                await asyncio.to_thread(importlib.import_module, name)
            from seedb.dashboard.chat_session import ChatSession

            self._session = ChatSession(how, call.connection.started, asked.browser, self._transcript)
            await self._session.opened()

    async def send(self, call: PageCall) -> None:
        self._open().begin(call.params(_Prompt).text)

    async def change(self, call: PageCall) -> None:
        asked, how = call.params(_Change), self._open().conversation.how
        how.mode, how.approve = asked.mode, asked.approve
        self._transcript.touch()

    async def decide(self, call: PageCall) -> None:
        asked, session = call.params(_Decision), self._open()
        if not session.asking or session.asking.id != asked.id:
            raise Error(Code.BAD_VALUE, "that step is no longer waiting", "see the conversation")
        if asked.approved:
            try:
                await calls.call(ApprovalsApprove(id=asked.id), call.caller())
            except Error as error:
                # If it has lapsed, the step says so.
                if error.code != Code.CHANGED:
                    raise
        else:
            session.refuse(asked.comment)

    async def stop(self, call: PageCall) -> None:
        await self._open().stop()

    async def save(self, call: PageCall) -> None:
        self._open().conversation.save_as(call.params(_Named).name)
        self._transcript.touch()

    async def keep(self, call: PageCall) -> None:
        session = self._open()
        if session.is_busy or session.conversation.history.awaits_reply:
            raise Error(Code.USAGE, "the job has not finished", "let it finish first")
        await session.conversation.finish_keeping()

    async def end(self, call: PageCall) -> list[str]:
        async with self._turn:
            return await self._open().close()

    async def remove(self, call: PageCall) -> None:
        ChatFile(call.connection.started.caller.places, call.params(_Named).name).remove()

    def _open(self) -> "ChatSession":
        if not self._session or not self._session.state():
            raise Error(Code.USAGE, "no conversation is open", "start one")
        return self._session
