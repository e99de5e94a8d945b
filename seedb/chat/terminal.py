"""The chat on a terminal or in a pipe: the answer goes to stdout, and all else to stderr."""

import asyncio
import contextlib
import re
import signal
from collections.abc import Callable, Iterator
from typing import get_args

from seedb.chat.conversation import Conversation
from seedb.chat.front import ChatEvent, Notice, Refusal, ReplyEnded, StepEnded, StepStarted, Words
from seedb.client import calls
from seedb.cmdline.formats import harmless
from seedb.cmdline.parser import Invocation
from seedb.cmdline.printer import ERR, OUT, Streams, error_text
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import marked_as_text, one_line
from seedb.protocol.base import Collector
from seedb.protocol.chat import Approve, Chat, ChatAnswer, Mode
from seedb.protocol.policy import Approval, ApprovalsApprove

_LINE_CHARACTERS = 200
_ERROR = re.compile(r"^✗ \[(\w+)\]")
_COMMAND = re.compile(r"/[a-z]+( |$)")
_COMMANDS = "/retry, /mode agent|chat, /approve each|auto, /save NAME, /exit"


class Terminal:
    """`streams_answer` is for a stdout that a person reads. A pipe gets only the final answer."""

    def __init__(self, started: Invocation, streams: Streams, *, streams_answer: bool) -> None:
        self._started = started
        self._streams = streams
        self._streams_answer = streams_answer
        self._words = ""
        self._typed = b""
        self._reading: asyncio.Task[bytes] | None = None

    async def run(self, how: Chat, prompt: str | None) -> ChatAnswer:
        """Do one job. With no prompt, converse if there is a terminal, else finish the resumed job."""
        async with Conversation.open(how, self._started, self) as conversation:
            try:
                if prompt is None and self._started.caller.terminal:
                    answer = await self._converse(conversation)
                else:
                    answer = await conversation.answer(prompt)
            finally:
                if conversation.history.messages:
                    self._say(conversation.cost)
                if conversation.file and conversation.history.messages:
                    self._say(f"saved; to go on: seedb chat --resume {conversation.file.name}")
        counted = bool(conversation.input_tokens)
        return ChatAnswer(
            answer=answer,
            steps=conversation.steps,
            input_tokens=conversation.input_tokens if counted else None,
            output_tokens=conversation.output_tokens if counted else None,
            streamed=self._streams_answer or (prompt is None and self._started.caller.terminal),
        )

    def show(self, event: ChatEvent) -> None:
        match event:
            case Words():
                self._words += event.text
                if self._streams_answer:
                    self._streams.write(OUT, harmless(event.text))
            case ReplyEnded():
                words, self._words = self._words, ""
                if self._streams_answer:
                    self._streams.write(OUT, "\n" if words and not words.endswith("\n") else "")
                elif words.strip() and not event.final:
                    self._say(marked_as_text(words.strip()))
            case StepStarted():
                self._say(f"[{event.number}] {event.tool} {one_line(event.arguments, _LINE_CHARACTERS)}")
            case StepEnded():
                lines = event.text.split("\n")
                # In another form than an error that ends the command.
                error = next((_ERROR.sub(r"failed, \1:", line) for line in lines if _ERROR.match(line)), None)
                more = f" (+{len(lines) - 1:,} lines)" if len(lines) > 1 and not error else ""
                self._say(f"    {one_line(error or lines[0], _LINE_CHARACTERS)}{more}")
            case Notice():
                self._say(event.text)

    async def ask(self, approval: Approval) -> Refusal | None:
        caller = self._started.caller
        if not caller.terminal:
            message = f"{approval.command} needs the user's approval, and there is no terminal to ask at"
            hint = (
                "run it in a terminal; --approve auto, --allow-code and --allow-files "
                "let it go on unasked where the policy allows"
            )
            raise Error(Code.NEEDS_APPROVAL, message, hint)
        self._say(approval.render())
        reply = await self._input("Let it do this? Or say what to do instead. [y/N] ") or ""
        if reply.lower() not in ("y", "yes"):
            return Refusal("" if reply.lower() in ("n", "no") else reply)
        try:
            await calls.call(ApprovalsApprove(id=approval.id), caller, Collector(b"y"))
        except Error as error:
            # If it has lapsed, the step says so.
            if error.code not in (Code.CHANGED, Code.BAD_VALUE):
                raise
        return None

    async def _converse(self, conversation: Conversation) -> str:
        how, answer = conversation.how, ""
        self._say(f"{conversation.model_name}, --mode {how.mode or 'agent'} --approve {how.approve}")
        self._say(f"Ctrl-C stops a job, and Ctrl-D ends. Commands: {_COMMANDS}")
        if conversation.history.awaits_reply:
            self._say("Its last job is unfinished: /retry goes on with it.")
        while (line := await self._input("> ")) not in (None, "/exit", "/quit"):
            try:
                if line == "/retry" or (line and not _COMMAND.match(line)):
                    answer = await self._job(conversation, None if line == "/retry" else line) or answer
                elif line:
                    self._obey(line, conversation)
            except Error as error:
                self._streams.write(ERR, error_text(error, as_json=False))
                if conversation.history.awaits_reply:
                    self._say("The conversation is still here: /retry goes on with it.")
        return answer

    async def _job(self, conversation: Conversation, prompt: str | None) -> str | None:
        job, loop = asyncio.create_task(conversation.answer(prompt)), asyncio.get_running_loop()
        try:
            with _on_ctrl_c(lambda: loop.call_soon_threadsafe(job.cancel)):
                await asyncio.wait([job])
        finally:
            if job.cancel():
                await asyncio.wait([job])
        if job.cancelled():
            self._say("stopped; /retry goes on")
            return None
        if not self._streams_answer:
            self._streams.write(OUT, harmless(job.result()) + "\n")
        return job.result()

    def _obey(self, line: str, conversation: Conversation) -> None:
        match line.split():
            case ["/mode", mode] if mode in get_args(Mode):
                conversation.how.mode = "chat" if mode == "chat" else "agent"
            case ["/approve", approve] if approve in get_args(Approve):
                conversation.how.approve = "auto" if approve == "auto" else "each"
            case ["/save", name]:
                conversation.save_as(name)
            case _:
                self._say(f"The commands are {_COMMANDS}")

    async def _input(self, question: str) -> str | None:
        """A line, or None at the end of input. A read that is given up serves the next question."""
        self._streams.write(ERR, question)
        try:
            while b"\n" not in self._typed and len(self._typed) <= limits.CHAT_PROMPT_BYTES:
                self._reading = self._reading or asyncio.create_task(self._streams.read())
                piece, self._reading = await asyncio.shield(self._reading), None
                if not piece:
                    self._say("")
                    return None
                self._typed += piece
        except asyncio.CancelledError:
            self._say("")
            raise
        line, _, self._typed = self._typed.partition(b"\n")
        return line.decode(errors="replace").strip()

    def _say(self, text: str) -> None:
        self._streams.write(ERR, harmless(text) + "\n")


@contextlib.contextmanager
def _on_ctrl_c(act: Callable[[], object]) -> Iterator[None]:
    former = signal.signal(signal.SIGINT, lambda *_: act())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, former)
