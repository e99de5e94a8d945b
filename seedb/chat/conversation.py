"""The loop of a conversation: the model replies, its steps run, and it replies again. It has no front end."""

import contextlib
import json
import re
from collections.abc import AsyncIterator
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace
from pydantic_ai.messages import ModelResponse, TextPart, ThinkingPart, ToolCallPart, ToolReturnPart

from seedb.chat import keeping
from seedb.chat.front import Front, Notice, Prompted, ReplyEnded, StepEnded, StepStarted, Words
from seedb.chat.history import History
from seedb.chat.instructions import instructions
from seedb.chat.model import ContextFull, LanguageModel, Rejected, check_whole, valid
from seedb.chat.providers import chosen_model
from seedb.chat.saved import ChatFile, SavedChat
from seedb.chat.steps import Step, StepRunner, Toolbox, decoded
from seedb.cmdline.parser import Invocation
from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.protocol.caller import Caller
from seedb.protocol.chat import Chat

_LISTED_CHARACTERS = 100
_NAME_CHARACTERS = 64
_OUT_OF_STEPS = "Not run: the steps for this prompt are used up."


class Conversation:
    """Make one with `open`."""

    def __init__(
        self, how: Chat, started: Invocation, front: Front, cleanup: contextlib.AsyncExitStack
    ) -> None:
        # The user may change its `mode` and `approve` between prompts.
        self.how = how
        self.history = History()
        self.file: ChatFile | None = None
        self.steps = 0
        self.input_tokens = self.output_tokens = 0
        self._front = front
        self._cleanup = cleanup
        self._started = replace(started, options=replace(started.options, once=None, columns=None))
        self._model = LanguageModel(*chosen_model(how, started.caller), started.caller.env)
        self._recording = False
        if how.resume:
            self._resume(ChatFile(self.caller.places, how.resume))
        if how.save and how.save != how.resume:
            self.save_as(how.save)
        self._toolbox = Toolbox(how, self._started)

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, how: Chat, started: Invocation, front: Front) -> AsyncIterator["Conversation"]:
        async with contextlib.AsyncExitStack() as cleanup:
            conversation = cls(how, started, front, cleanup)
            await cleanup.enter_async_context(conversation._model.client)
            cleanup.push_async_callback(conversation.finish_keeping)
            yield conversation

    @property
    def caller(self) -> Caller:
        return Caller.of(self._started.options, self._started.caller.env, self._started.caller.cwd)

    @property
    def model_name(self) -> str:
        return self._model.name

    @property
    def cost(self) -> str:
        tokens = f"{self.input_tokens:,} tokens in, {self.output_tokens:,} out"
        return (
            f"{keeping.counted(self.steps, 'step')}, {tokens if self.input_tokens else 'no tokens counted'}"
        )

    async def answer(self, prompt: str | None) -> str:
        """Do a job and give the model's answer. With None, go on with one that was stopped."""
        if prompt is not None:
            self._check(prompt)
            self.history.add_prompt(prompt)
            self._front.show(Prompted(prompt))
        elif not self.history.awaits_reply:
            raise Error(Code.USAGE, "there is no unfinished job to go on with", "give a prompt")
        self._save()
        if self.how.keep and not self._recording:
            await keeping.start(self.how.keep, prompt or self.history.first_prompt, self.caller)
            self._recording = True
        last_step = self.steps + self.how.max_steps
        while True:
            reply = await self._reply()
            steps = [_step_for(call) for call in reply.tool_calls]
            self._toolbox.plan(steps)
            allowed = last_step - self.steps
            for step in steps[allowed:]:
                step.refuse(_OUT_OF_STEPS)
            results = self.history.add_reply(reply, steps)
            self._save()
            for step, result in zip(steps[:allowed], results, strict=False):
                await self._take(step, result)
            if not steps:
                return reply.text or ""
            if len(steps) > allowed:
                message = f"the job is not done after {keeping.counted(self.how.max_steps, 'step')}"
                raise Error(Code.INCOMPLETE, message, "see what was done so far; --max-steps allows more")

    def save_as(self, name: str) -> None:
        """Store the conversation under a new name, now and after each step."""
        file = ChatFile(self.caller.places, name)
        with contextlib.ExitStack() as holding:
            file.check_free()
            holding.enter_context(file.held())
            self._cleanup.enter_context(holding.pop_all())
        self.file = file
        self._save()

    async def finish_keeping(self) -> None:
        if self._recording and (name := self.how.keep):
            self._recording, self.how.keep = False, None
            try:
                told = await keeping.finish(name, self.caller, job_ended=not self.history.awaits_reply)
            except Error as error:
                if self.history.awaits_reply:
                    # The job's own error is the one to report.
                    return
                raise Error(
                    error.code, f"the job is done, but not kept: {error.message}", error.hint
                ) from None
            self._front.show(Notice(told))

    def _check(self, prompt: str) -> None:
        if not prompt.strip():
            raise Error(Code.USAGE, "the prompt is empty", "say what to do")
        if len(prompt.encode()) > limits.CHAT_PROMPT_BYTES:
            raise Error(
                Code.TOO_LARGE, f"a prompt is at most {limits.CHAT_PROMPT_BYTES >> 20} MiB", "shorten it"
            )

    def _resume(self, file: ChatFile) -> None:
        self._cleanup.enter_context(file.held())
        saved, options, settings = file.load(), self._started.options, self.caller.settings
        if saved.browser and options.browser not in (None, saved.browser):
            message = f"the conversation {file.name!r} is bound to the browser {saved.browser}"
            raise Error(Code.DENIED, message, "leave out --browser, or start a new conversation")
        self.history, self.file = History.decode(bytes(saved.messages), file.path), file
        self.how.mode = self.how.mode or saved.mode
        options.agent, options.browser = options.agent or saved.agent, saved.browser or settings.browser
        self._started.caller = self.caller

    def _save(self) -> None:
        if self.file and self.history.messages:
            settings = self._started.caller.settings
            saved = SavedChat(
                updated=datetime.now(UTC).isoformat(timespec="seconds"),
                model=self._model.name,
                prompt=cut(self.history.first_prompt, _LISTED_CHARACTERS),
                mode=self.how.mode or "agent",
                agent=settings.agent,
                browser=settings.browser,
                messages=msgspec.Raw(self.history.encode()),
            )
            try:
                files.save(self.file.path, saved)
            except OSError as fault:
                raise Error.unexpected(fault, "check the state folder") from fault

    async def _reply(self) -> ModelResponse:
        self.history.drop_old_results()
        try:
            return await self._reply_to(self.history)
        except (ContextFull, Rejected) as error:
            too_long = isinstance(error, ContextFull)
            less = self.history.shortened() if too_long else self.history.without_pictures()
            if not less:
                raise
        self._front.show(
            Notice(f"trying again {'with less of the pages' if too_long else 'without pictures'}")
        )
        reply = await self._reply_to(less)
        self.history = less
        return reply

    async def _reply_to(self, history: History) -> ModelResponse:
        final = False
        try:
            reply = await self._model.reply(
                history.messages,
                instructions(self.how, self._started.caller.places),
                self._toolbox.listing(),
                lambda text: self._front.show(Words(text)),
            )
            self.input_tokens += reply.usage.input_tokens
            self.output_tokens += reply.usage.output_tokens
            check_whole(reply)
            final = not reply.tool_calls
        finally:
            self._front.show(ReplyEnded(final))
        for part in reply.parts:
            if isinstance(part, TextPart | ThinkingPart):
                part.content = valid(part.content)
        return reply

    async def _take(self, step: Step, result: ToolReturnPart) -> None:
        self.steps += 1
        self._front.show(StepStarted(self.steps, step.name, step.arguments))
        try:
            if step.invocation:
                # On disk before it acts, in case this process is killed.
                StepRunner.mark_running(step)
                self.history.update(result, step)
                self._save()
                await StepRunner(step, step.invocation, self._front).run()
        finally:
            self.history.update(result, step)
            self._front.show(StepEnded(self.steps, step.outcome, step.text))
            self._save()


def _step_for(call: ToolCallPart) -> Step:
    """The step that a call asks for. The call is mended, since providers refuse a history with a bad one."""
    arguments = call.args if isinstance(call.args, str) else json.dumps(call.args or {})
    # Half a character becomes an escape, which `decoded` refuses.
    arguments = arguments.encode(errors="backslashreplace").decode()
    call.tool_name = re.sub(r"[^\w-]", "_", call.tool_name[:_NAME_CHARACTERS], flags=re.ASCII) or "_"
    call.tool_call_id = valid(call.tool_call_id)
    try:
        call.args = arguments if decoded(arguments) else "{}"
    except Error:
        call.args = "{}"
    return Step(id=call.tool_call_id, name=call.tool_name, arguments=arguments)
