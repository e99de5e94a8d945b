"""Commands for seedb's own agent."""

from typing import Annotated, Any, Literal

from seedb.common import limits
from seedb.common.quoting import marked_as_text
from seedb.protocol.base import Done, Records, Request, Result, arg, opt

Mode = Literal["agent", "chat"]
Approve = Literal["each", "auto"]


class ChatAnswer(Result):
    answer: str
    steps: int
    # None if the model's server does not count them.
    input_tokens: int | None
    output_tokens: int | None
    # It was printed as it came.
    streamed: bool = False

    def render(self) -> str:
        return "" if self.streamed else marked_as_text(self.answer)

    def plain(self) -> Any:
        return {name: value for name, value in super().plain().items() if name != "streamed"}


class Chat(Request[ChatAnswer]):
    """Give a job in words to a language model, which does it in the browser.

    With a prompt it does that job and prints the answer; without one it is a conversation on the terminal.
    Keys come from the provider's usual variable, such as OPENAI_API_KEY. With `--browser NAME`, no step can
    reach another browser.
    """

    command = "chat"
    local = True
    writes = True
    needs_terminal = True
    prompt: Annotated[str | None, arg("The job. Without it and without a terminal, stdin is the job.")] = None
    model: Annotated[
        str | None, opt("Such as openai:gpt-5. Default: the setting `model`.", metavar="PROVIDER:NAME")
    ] = None
    base_url: Annotated[
        str | None,
        opt("The model's server; with openai:NAME, any that speaks Chat Completions.", metavar="URL"),
    ] = None
    mode: Annotated[Mode | None, opt("`agent`, the default, acts; `chat` only looks.")] = None
    approve: Annotated[Approve, opt("Ask before each action, or only where the policy says so.")] = "each"
    allow_code: Annotated[bool, opt("With --approve auto, run the model's JavaScript unasked.")] = False
    allow_files: Annotated[bool, opt("Open local files unasked; with --approve auto, upload too.")] = False
    max_steps: Annotated[int, opt("The most tool calls for one prompt.", ge=1)] = limits.CHAT_STEPS
    save: Annotated[str | None, opt("Store the conversation as it goes.", metavar="NAME")] = None
    resume: Annotated[str | None, opt("Go on with a saved conversation.", metavar="NAME")] = None
    keep: Annotated[str | None, opt("Record the job as a trace, for `replay NAME`.", metavar="NAME")] = None


class ChatInfo(Result):
    name: str
    updated: str
    model: str
    # The start of its first prompt.
    prompt: str


class ChatList(Records[ChatInfo]):
    """List the saved conversations."""

    command = "chat list"
    local = True


class ChatRemove(Request[Done]):
    """Delete a saved conversation."""

    command = "chat rm"
    local = True
    writes = True
    name: Annotated[str, arg("A conversation of `chat list`.")]
