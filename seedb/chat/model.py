"""Gets one reply from the model, and turns each way in which that fails into an error with a next step."""

import re
from collections.abc import Callable
from typing import Any

from pydantic_ai import exceptions as faults
from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import (
    InstructionPart,
    ModelMessage,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from seedb.chat.keys import without_keys
from seedb.chat.providers import open_model
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import quoted

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_QUOTED_CHARACTERS = 300
# How llama.cpp says it, which pydantic-ai takes for any refusal.
_LLAMA_FULL = "exceeds the available context size"
_REJECTIONS = (400, 413, 415, 422, 500)
# The first that fits: what went wrong, and what to do.
_FAULTS: list[tuple[type[Exception], Code, str, str]] = [
    (
        faults.ModelContextWindowExceededError,
        Code.TOO_LARGE,
        "the conversation is too long for the model's context",
        "use a model or a server with a larger context, or start a new conversation",
    ),
    (
        faults.ModelQuotaExceededError,
        Code.BLOCKED,
        "the provider's quota is used up",
        "see your account there",
    ),
    (faults.ModelRateLimitError, Code.BLOCKED, "the provider's rate limit was reached", "wait, then go on"),
    (
        faults.ModelAuthenticationError,
        Code.BAD_VALUE,
        "the provider wants a valid key",
        "set its variable, such as OPENAI_API_KEY or ANTHROPIC_API_KEY",
    ),
    (
        faults.ModelNotFoundError,
        Code.BAD_VALUE,
        "the provider has no such model",
        "check --model and --base-url",
    ),
    (
        faults.ModelRequestRejectedError,
        Code.BAD_VALUE,
        "the provider refused the request",
        "check --base-url, and that the model can call tools",
    ),
    (faults.ModelTimeoutError, Code.TIMEOUT, "the model did not reply in time", "try again"),
    (faults.ModelHTTPError, Code.NETWORK, "the model's server failed", "check --base-url, or try again"),
    (
        faults.ModelConnectionError,
        Code.NETWORK,
        "cannot reach the model's server",
        "check --base-url and the network",
    ),
    (Exception, Code.NETWORK, "the model's server sent no usable reply", "check --base-url, or try again"),
]


class ContextFull(Error):
    """A shorter history may do."""


class Rejected(Error):
    """The server did not take the request as it is. That is how one says that it takes no pictures."""


class LanguageModel:
    def __init__(self, name: str, base_url: str | None, env: dict[str, str]) -> None:
        self.name = name
        self.client = open_model(name, base_url, env)
        self._env = env

    async def reply(
        self,
        messages: list[ModelMessage],
        instructions: str,
        tools: list[dict[str, Any]],
        on_words: Callable[[str], None],
    ) -> ModelResponse:
        parameters = ModelRequestParameters(
            instruction_parts=[InstructionPart(instructions)],
            function_tools=[
                ToolDefinition(
                    name=tool["name"],
                    description=tool["description"],
                    parameters_json_schema=tool["inputSchema"],
                    strict=False,
                )
                for tool in tools
            ],
        )
        # The other providers cache a prompt's start unasked.
        settings = ModelSettings(cache=True) if self.client.system == "anthropic" else None
        size = 0
        try:
            async with model_request_stream(
                self.client, messages, model_settings=settings, model_request_parameters=parameters
            ) as stream:
                async for event in stream:
                    if (size := size + _size_of(event)) > limits.CHAT_REPLY_CHARACTERS:
                        message = f"the model's reply is over {limits.CHAT_REPLY_CHARACTERS:,} characters"
                        raise Error(Code.TOO_LARGE, message, "it may be stuck: try again, or another model")
                    if words := _words_of(event):
                        on_words(valid(words))
                return stream.get()
        except (Error, BrokenPipeError):
            raise
        except Exception as fault:
            raise self._error_for(fault, begun=size > 0) from fault

    def _error_for(self, fault: Exception, *, begun: bool) -> Error:
        is_full = isinstance(fault, faults.ModelContextWindowExceededError) or _LLAMA_FULL in str(fault)
        cause = faults.ModelContextWindowExceededError if is_full else type(fault)
        code, message, hint = next(found for kind, *found in _FAULTS if issubclass(cause, kind))
        if begun and code == Code.NETWORK:
            return broken_off()
        if isinstance(fault, faults.ModelHTTPError):
            said = without_keys(_message_in(fault.body), self._env)
            message = f"{message} (HTTP {fault.status_code}): {quoted(valid(said), _QUOTED_CHARACTERS)}"
            if fault.status_code == 429 and (wait := (fault.headers or {}).get("retry-after", "")).isdigit():
                hint = f"wait {wait[:9]} s, then go on"
        elif not isinstance(fault, faults.ModelConnectionError):
            message = f"{message}: {quoted(valid(without_keys(str(fault), self._env)), _QUOTED_CHARACTERS)}"
        if is_full:
            return ContextFull(code, message, hint)
        rejected = isinstance(fault, faults.ModelHTTPError) and fault.status_code in _REJECTIONS
        return (Rejected if rejected else Error)(code, message, hint)


def check_whole(reply: ModelResponse) -> None:
    """Refuse a reply that stopped short. Its last tool call could lack a part of its arguments."""
    if reply.finish_reason == "length":
        message = "the model's reply was cut at its limit, so none of it was run"
        raise Error(Code.INCOMPLETE, message, "ask for less at a time, or give the model a larger context")
    if reply.finish_reason == "content_filter":
        raise Error(Code.BLOCKED, "the provider withheld the model's reply", "word the job in another way")
    if reply.finish_reason in (None, "error"):
        raise broken_off()
    if not reply.tool_calls and not (reply.text or "").strip():
        raise Error(Code.EMPTY, "the model's reply is empty", "try again, or another model")


def broken_off() -> Error:
    return Error(Code.NETWORK, "the model's reply broke off, so none of it was run", "try again")


def valid(text: str) -> str:
    """JSON can carry half a character, which could then be neither printed nor sent back."""
    return _LONE_SURROGATE.sub("\ufffd", text)


def _words_of(event: object) -> str:
    match event:
        case (
            PartStartEvent(part=TextPart(content=text))
            | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
        ):
            return text
    return ""


def _size_of(event: object) -> int:
    piece = event.part if isinstance(event, PartStartEvent) else getattr(event, "delta", None)
    names = ("content", "content_delta", "args", "args_delta")
    return 1 + sum(len(str(getattr(piece, name, None) or "")) for name in names)


def _message_in(body: object) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return str(body or "")
