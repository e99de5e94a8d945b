"""What a conversation needs of the terminal or the dashboard, and what it tells them."""

from typing import Literal, Protocol

from msgspec import Struct

from seedb.protocol.policy import Approval

Outcome = Literal["done", "failed", "denied", "not run", "unknown"]


class Prompted(Struct):
    text: str


class Words(Struct):
    """The next piece of the model's reply."""

    text: str


class ReplyEnded(Struct):
    """`final` if the words since the last one are the answer, and not a remark before steps."""

    final: bool


class StepStarted(Struct):
    number: int
    tool: str
    # As JSON, or as the model sent them if they are none.
    arguments: str


class StepEnded(Struct):
    number: int
    outcome: Outcome
    text: str


class Notice(Struct):
    text: str


ChatEvent = Prompted | Words | ReplyEnded | StepStarted | StepEnded | Notice


class Refusal(Struct):
    # What the user wants instead, if they said.
    comment: str = ""


class Front(Protocol):
    def show(self, event: ChatEvent) -> None: ...

    async def ask(self, approval: Approval) -> Refusal | None:
        """Put it to the user. None means that they have approved it in the daemon, which takes their rights.

        It is cancelled if they decide elsewhere, such as in the extension's popup.
        """
