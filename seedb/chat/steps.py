"""A model's tool calls: which of them may run, and running one with the user's approval."""

import asyncio
import contextlib
import secrets
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from seedb.chat.front import Front, Notice, Outcome, Refusal
from seedb.chat.keys import without_keys
from seedb.client import calls
from seedb.cmdline.parser import Invocation
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.mcp.tool_call import Image, ToolCall, ToolResult
from seedb.mcp.tools import Tool, Tools
from seedb.protocol.agents import Mcp
from seedb.protocol.caller import Ask, Caller
from seedb.protocol.chat import Chat
from seedb.protocol.data import Table
from seedb.protocol.policy import Approval, ApprovalsDeny, ApprovalsList, ApprovalsWithdraw
from seedb.protocol.sites import CallFunction
from seedb.protocol.snapshot import Snapshot
from seedb.protocol.watching import Paused

_POLL_SECONDS = 0.5
_STOPPED = "Not run: the conversation was stopped first."
_UNAPPROVED = "Not run: it needs the user's approval, and did not get it yet."
_UNKNOWN = "It was stopped while it ran, so its outcome is unknown. Look at the page before you repeat it."
_SECOND = "Not run: only one action is run in a turn. Read the first one's result, then decide again."
_LAPSED = "Not run: its approval lapsed, since the page changed or too much time passed. Look again first."
_WITHIN_CALL = "Stopped: a request of this function needs an approval. The user can run it with `seedb call`."


class Step(Struct, kw_only=True):
    id: str
    name: str
    arguments: str
    # What to run, unless it was refused.
    invocation: Invocation | None = None
    stdin: bytes = b""
    outcome: Outcome = "not run"
    text: str = _STOPPED
    # Whether `text` is a command's output, and not the chat's own words.
    from_page: bool = False
    image: Image | None = None

    @property
    def is_snapshot(self) -> bool:
        request = self.invocation and self.invocation.request
        return isinstance(request, Snapshot) or getattr(request, "snap", False)

    def end(self, outcome: Outcome, text: str) -> None:
        self.outcome, self.text = outcome, text

    def refuse(self, text: str) -> None:
        self.invocation, self.text = None, text


class Toolbox(Struct):
    """The tools of one conversation, within its bounds."""

    how: Chat
    started: Invocation
    # Keeps the `once` keys that a model chooses apart from those of other conversations.
    _id: str = field(default_factory=lambda: secrets.token_hex(8))

    def listing(self) -> list[dict[str, Any]]:
        return self._tools().listing()

    def plan(self, steps: list[Step]) -> None:
        """Give each step of a turn its command, or the reason why it is not run."""
        tools, has_action = self._tools(), False
        for step in steps:
            try:
                tool = self._named(tools, step.name)
                # A malformed action counts too: the next one was meant to follow it.
                first, has_action = not has_action, has_action or _acts(tool, step)
                self._bind(step, tool)
                if not first and _acts(tool, step):
                    step.refuse(_SECOND)
            except Error as error:
                step.refuse(f"Not run: {error.message}; {error.hint}")

    def _tools(self) -> Tools:
        return Tools(self._bounds, one_browser=bool(self.started.caller.settings.browser))

    @property
    def _bounds(self) -> Mcp:
        return Mcp(read_only=self.how.mode == "chat")

    def _named(self, tools: Tools, name: str) -> Tool:
        try:
            return tools.named(name)
        except Error as error:
            known = "the tools are " + ", ".join(tool["name"] for tool in tools.listing())
            why = ", which only looks" if error.code == Code.DENIED and self.how.mode == "chat" else ""
            raise Error(error.code, f"there is no tool {name!r} in this conversation{why}", known) from None

    def _bind(self, step: Step, tool: Tool) -> None:
        agent = self.started.caller.settings.agent
        step.invocation, step.stdin = tool.invocation(
            decoded(step.arguments), self._bounds, self.started, agent
        )
        caller = step.invocation.caller
        wanted: dict[Ask, bool] = {
            "act": self.how.approve == "each",
            "code": not self.how.allow_code,
            "files": not self.how.allow_files,
        }
        caller.asks = tuple(kind for kind, asks in wanted.items() if asks)
        caller.step = secrets.token_hex(8)
        caller.once = f"chat-{self._id}-{caller.once or caller.step}" if _acts(tool, step) else None


def decoded(arguments: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(arguments.strip() or "{}", type=dict[str, Any] | None) or {}
    except (msgspec.DecodeError, RecursionError, UnicodeError) as fault:
        raise Error(Code.USAGE, f"its arguments are no JSON object ({fault})", "send them again") from None


def _acts(tool: Tool, step: Step) -> bool:
    if tool.kind is Table:
        return bool(step.invocation and getattr(step.invocation.request, "next", None))
    return not tool.listing(in_full=False)["annotations"]["readOnlyHint"]


class StepRunner(Struct):
    step: Step
    invocation: Invocation
    front: Front

    async def run(self) -> None:
        """Run the step, and keep its `outcome` true at every moment at which it can be cancelled."""
        step = self.step
        result = await self._try()
        async with contextlib.AsyncExitStack() as asked:
            while approval := await self._asked_for(result):
                # Only at the end: a step that needs a second approval still needs its first.
                asked.push_async_callback(self._withdraw, approval)
                if not await self._is_approved(approval):
                    return
                result = await self._try()
        step.end("failed" if result.failed else "done", without_keys(result.text, self._caller.env))
        step.from_page, step.image = True, result.image
        if result.error and result.error.code == Code.PAUSED:
            # The model has no way to wait, and would use up its steps.
            self.front.show(Notice("paused: it goes on when you resume it, or hand the tab back"))
            step.text, step.from_page = f"Stopped: {result.error.message}. Look at the page again.", False
            await calls.call(Paused(wait=True), self._caller.having(timeout=0))

    @staticmethod
    def mark_running(step: Step) -> None:
        step.end("unknown", _UNKNOWN)

    @property
    def _caller(self) -> Caller:
        """For the chat's own requests, which are not the model's."""
        caller = self.invocation.caller
        return Caller(settings=replace(caller.settings, timeout=None), cwd=caller.cwd, env=caller.env)

    async def _try(self) -> ToolResult:
        self.mark_running(self.step)
        return await ToolCall(self.invocation, self.step.stdin, limits.CHAT_RESULT_BYTES).run()

    async def _approvals(self) -> list[Approval]:
        agent = self._caller.settings.agent
        return [one async for one in calls.records(ApprovalsList(), self._caller) if one.agent == agent]

    async def _asked_for(self, result: ToolResult) -> Approval | None:
        if not result.error or result.error.code != Code.NEEDS_APPROVAL:
            return None
        return next((one for one in await self._approvals() if one.id in result.error.message), None)

    async def _is_approved(self, approval: Approval) -> bool:
        """Wait for the user's decision. Unless it is yes, the step has ended."""
        if isinstance(self.invocation.request, CallFunction) and approval.command != CallFunction.command:
            # The function has begun, so its `once` key would refuse the repeat.
            self.step.end("failed", _WITHIN_CALL)
            return False
        self.step.end("not run", _UNAPPROVED)
        refusal = await self._decision(approval)
        status = await self._status(approval)
        if refusal and status in ("pending", "approved"):
            await calls.call(ApprovalsDeny(id=approval.id), self._caller)
        if refusal or status == "denied":
            comment = f" They say: {refusal.comment}" if refusal and refusal.comment else ""
            self.step.end("denied", f"Not run: the user denied this step.{comment}")
        elif status != "approved":
            self.step.end("not run", _LAPSED)
        return not refusal and status == "approved"

    async def _decision(self, approval: Approval) -> Refusal | None:
        async def decided_elsewhere() -> Refusal | None:
            while await self._status(approval) == "pending":
                await asyncio.sleep(_POLL_SECONDS)
            return None

        asking, watching = map(asyncio.create_task, (self.front.ask(approval), decided_elsewhere()))
        try:
            await asyncio.wait([asking, watching], return_when=asyncio.FIRST_COMPLETED)
            return (asking if asking.done() else watching).result()
        finally:
            asking.cancel()
            watching.cancel()
            await asyncio.gather(asking, watching, return_exceptions=True)

    async def _status(self, approval: Approval) -> str | None:
        return next((one.status for one in await self._approvals() if one.id == approval.id), None)

    async def _withdraw(self, approval: Approval) -> None:
        with contextlib.suppress(Error):
            await calls.call(ApprovalsWithdraw(id=approval.id), self._caller)
