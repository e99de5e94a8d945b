"""A conversation's messages. They are valid to send or to save at every moment, and do not keep old pages."""

import copy
import itertools
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError
from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from seedb.chat.front import ChatEvent, Prompted, ReplyEnded, StepEnded, StepStarted, Words
from seedb.chat.instructions import as_data, unmarked
from seedb.chat.steps import Step
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import cut

_DROPPED = "\n[The rest of this old result was dropped. Look again if you need it.]"
_SHORTENED = "\n[Cut here, since the context is full. Ask for a smaller part.]"
_NO_PICTURE = "\n[Its picture is left out.]"
_KEPT_START = 200
# Dropping a shorter result would save nothing.
_SHORT = 400
_LAST_RESORT = 4000


class History:
    def __init__(self, messages: list[ModelMessage] | None = None) -> None:
        self.messages = messages or []

    @classmethod
    def decode(cls, data: bytes, source: Path) -> "History":
        try:
            return cls(ModelMessagesTypeAdapter.validate_json(data))
        except ValidationError as fault:
            message = f"{source} is damaged: {fault.errors()[0]['msg'][:200]}"
            raise Error(Code.BAD_VALUE, message, "mend the file, or move it away") from fault

    def encode(self) -> bytes:
        return ModelMessagesTypeAdapter.dump_json(self.messages)

    @property
    def awaits_reply(self) -> bool:
        return bool(self.messages) and isinstance(self.messages[-1], ModelRequest)

    @property
    def first_prompt(self) -> str:
        parts = (part for message in self.messages for part in message.parts)
        return next((str(part.content) for part in parts if isinstance(part, UserPromptPart)), "")

    def events(self) -> Iterator[ChatEvent]:
        """The conversation so far, as a front end was shown it."""
        calls, numbers = {}, itertools.count(1)
        for part in (part for message in self.messages for part in message.parts):
            match part:
                case UserPromptPart():
                    yield Prompted(str(part.content))
                case TextPart():
                    yield from (Words(part.content), ReplyEnded(final=False))
                case ToolCallPart():
                    calls[part.tool_call_id] = part.args_as_json_str()
                case ToolReturnPart():
                    yield StepStarted(
                        number := next(numbers), part.tool_name, calls.get(part.tool_call_id, "")
                    )
                    outcome = (part.metadata or {}).get("outcome", "not run")
                    yield StepEnded(number, outcome, unmarked(text_of(part)))

    def add_prompt(self, text: str) -> None:
        if self.messages and isinstance(last := self.messages[-1], ModelRequest):
            last.parts = [*last.parts, UserPromptPart(text)]
        else:
            self.messages.append(ModelRequest([UserPromptPart(text)]))

    def add_reply(self, reply: ModelResponse, steps: list[Step]) -> list[ToolReturnPart]:
        """Add a reply, and for each of its steps a result that `update` keeps current."""
        results = [ToolReturnPart(step.name, step.text, step.id) for step in steps]
        self.messages += [reply, ModelRequest(results)] if results else [reply]
        return results

    @staticmethod
    def update(result: ToolReturnPart, step: Step) -> None:
        text = as_data(step.text) if step.from_page else step.text
        image = step.image and BinaryContent(step.image.data, media_type=step.image.type)
        result.content = [text, image] if image else text
        result.metadata = {"outcome": step.outcome, "snapshot": step.is_snapshot}

    def drop_old_results(self) -> None:
        """Keep the latest snapshots, the latest picture, and other results while they fit."""
        room, snapshots, pictures = limits.CHAT_CONTEXT_CHARACTERS, limits.CHAT_SNAPSHOTS, 1
        unread = {id(part) for part in self.messages[-1].parts}
        for result in self._results():
            size = len(text_of(result))
            is_snapshot = size > _SHORT and (result.metadata or {}).get("snapshot", False)
            snapshots -= is_snapshot
            pictures -= bool(result.files)
            if id(result) not in unread:
                if size > _SHORT and (size > room or (is_snapshot and snapshots < 0)):
                    _cut(result, _KEPT_START, _DROPPED)
                if result.files and pictures < 0:
                    result.content = text_of(result) + _NO_PICTURE
            room -= len(text_of(result))

    def without_pictures(self) -> "History | None":
        """A copy for a model that takes none, or None if there are none."""
        if not any(result.files for result in self._results()):
            return None
        plain = copy.deepcopy(self)
        for result in plain._results():
            if result.files:
                result.content = text_of(result) + _NO_PICTURE
        return plain

    def shortened(self) -> "History | None":
        """A copy with as little of the pages as will do, or None if it would be the same."""
        short = self.without_pictures() or copy.deepcopy(self)
        for place, result in enumerate(short._results()):
            if len(text_of(result)) > _SHORT + (0 if place else _LAST_RESORT):
                _cut(result, _KEPT_START if place else _LAST_RESORT, _DROPPED if place else _SHORTENED)
        return short if short.messages != self.messages else None

    def _results(self) -> Iterator[ToolReturnPart]:
        """The newest first."""
        parts = (part for message in reversed(self.messages) for part in reversed(message.parts))
        return (part for part in parts if isinstance(part, ToolReturnPart))


def text_of(result: ToolReturnPart) -> str:
    return str(result.content[0] if isinstance(result.content, list) else result.content)


def _cut(result: ToolReturnPart, length: int, remark: str) -> None:
    result.content = as_data(cut(unmarked(text_of(result)), length)) + remark
