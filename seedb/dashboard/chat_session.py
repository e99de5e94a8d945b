"""One conversation of the Chat screen, and its front end. Importing this loads pydantic-ai."""

import asyncio
import secrets
from typing import Any

from msgspec.structs import replace

from seedb.chat.conversation import Conversation
from seedb.chat.front import ChatEvent, Notice, Refusal
from seedb.cmdline.formats import to_json
from seedb.cmdline.parser import Invocation
from seedb.common.errors import Code, Error
from seedb.dashboard.transcript import Transcript
from seedb.protocol.caller import Caller, Options
from seedb.protocol.chat import Chat
from seedb.protocol.policy import Approval


class ChatSession:
    conversation: Conversation

    def __init__(self, how: Chat, dashboard: Invocation, browser: str | None, transcript: Transcript) -> None:
        self.asking: Approval | None = None
        self._transcript = transcript
        self._refusals: asyncio.Queue[Refusal] = asyncio.Queue()
        self._job: asyncio.Task[None] | None = None
        self._ready, self._closing = asyncio.Event(), asyncio.Event()
        # An agent of its own, so that it moves nobody's current tab. A resumed one is the agent that it was.
        agent = None if how.resume else f"chat-{secrets.token_hex(2)}"
        options = Options(agent=agent, browser=dashboard.caller.settings.browser or browser)
        env = {name: value for name, value in dashboard.caller.env.items() if name != "SEEDB_TAB"}
        started = replace(dashboard, options=options, caller=Caller.of(options, env, dashboard.caller.cwd))
        self._life = asyncio.create_task(self._live(how, started))

    @property
    def is_open(self) -> bool:
        return not self._life.done()

    @property
    def is_busy(self) -> bool:
        return bool(self._job and not self._job.done())

    async def opened(self) -> None:
        await self._ready.wait()
        if self._life.done():
            self._life.result()

    def state(self) -> dict[str, Any] | None:
        if not self._ready.is_set() or not self.is_open:
            return None
        chat, asking = self.conversation, self.asking
        # As JSON text, since JavaScript would round a long number.
        arguments = [(name, to_json(value)) for name, value in asking.arguments.items()] if asking else []
        return {
            "model": chat.model_name,
            "mode": chat.how.mode or "agent",
            "approve": chat.how.approve,
            "agent": chat.caller.settings.agent,
            "browser": chat.caller.settings.browser,
            "saved": chat.file and chat.file.name,
            "keep": chat.how.keep,
            "cost": chat.cost,
            "busy": self.is_busy,
            "unfinished": chat.history.awaits_reply,
            "approval": asking and {**asking.plain(), "arguments": arguments},
        }

    def begin(self, prompt: str | None) -> None:
        if self.is_busy:
            raise Error(Code.USAGE, "a job is running", "wait for it, or stop it")
        self._job = asyncio.create_task(self._answer(prompt))
        self._job.add_done_callback(lambda _: self._transcript.touch())
        self._transcript.touch()

    async def stop(self) -> None:
        if self._job and self._job.cancel():
            await asyncio.wait([self._job])
            self.show(Notice("stopped"))

    def refuse(self, comment: str) -> None:
        self._refusals.put_nowait(Refusal(comment))

    async def close(self) -> list[str]:
        """End the conversation, and give what there is to say about `keep`."""
        await self.stop()
        entries = self._transcript.entries
        before = len(entries)
        self._closing.set()
        await asyncio.shield(self._life)
        return [entry["text"] for entry in entries[before:]]

    def show(self, event: ChatEvent) -> None:
        self._transcript.show(event)

    async def ask(self, approval: Approval) -> Refusal | None:
        """A page approves in the daemon, with its own rights, and the step sees that by itself."""
        self.asking, self._refusals = approval, asyncio.Queue()
        self._transcript.touch()
        try:
            return await self._refusals.get()
        finally:
            self.asking = None
            self._transcript.touch()

    async def _live(self, how: Chat, started: Invocation) -> None:
        try:
            async with Conversation.open(how, started, self) as self.conversation:
                for event in self.conversation.history.events():
                    self.show(event)
                self._ready.set()
                self._transcript.touch()
                try:
                    await self._closing.wait()
                finally:
                    await self.stop()
        finally:
            self._ready.set()
            self._transcript.clear()

    async def _answer(self, prompt: str | None) -> None:
        try:
            await self.conversation.answer(prompt)
        except Error as error:
            self._transcript.add("error", fault=error.to_dict())
        except Exception as fault:
            self._transcript.add("error", fault=Error.unexpected(fault, "please report it").to_dict())
