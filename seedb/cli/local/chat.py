"""The `chat` commands. Only `chat` itself loads pydantic-ai, which takes seconds."""

import os

from seedb.chat.saved import ChatFile
from seedb.cli.standalone import OwnStreams, cancel_on_sigterm
from seedb.cmdline.parser import Invocation
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Channel, Done, Failure
from seedb.protocol.chat import Chat, ChatAnswer, ChatList, ChatRemove
from seedb.protocol.stdin import read_text


async def run(request: Chat, invocation: Invocation, channel: Channel) -> ChatAnswer:
    from seedb.chat.terminal import Terminal

    prompt = request.prompt
    if prompt is None and not invocation.caller.terminal:
        prompt = (await read_text(channel, "prompt", limits.CHAT_PROMPT_BYTES)).strip() or None
        if prompt is None and not request.resume:
            raise Error(Code.USAGE, "there is no prompt, and no terminal", "write: seedb chat 'the job'")
    cancel_on_sigterm()
    streams_answer = os.isatty(1) and invocation.caller.settings.output in (None, "text")
    return await Terminal(invocation, OwnStreams(), streams_answer=streams_answer).run(request, prompt)


async def list(request: ChatList, invocation: Invocation, channel: Channel) -> None:
    for file in ChatFile.all(invocation.caller.places):
        try:
            await channel.emit(file.info())
        except Error as error:
            await channel.emit(Failure.of(error))


async def rm(request: ChatRemove, invocation: Invocation, channel: Channel) -> Done:
    ChatFile(invocation.caller.places, request.name).remove()
    return Done(message=f"removed {request.name}")
