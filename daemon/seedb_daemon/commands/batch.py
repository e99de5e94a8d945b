"""`batch`: many commands in one call."""

from collections.abc import AsyncIterator
from typing import Any

import msgspec

from seedb.cmdline import formats
from seedb.cmdline.parser import parse_request
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.actions import Batch, BatchStep
from seedb.protocol.base import Collector, Event, Failure, Jsonl, Records, Request, Result
from seedb.protocol.caller import Caller, Options
from seedb.protocol.stdin import read_text
from seedb.web.json_path import at
from seedb_daemon.commands.batch_lines import split_lines
from seedb_daemon.core.call import Call, handles


@handles(Batch)
async def batch(request: Batch, call: Call) -> AsyncIterator[BatchStep | Event]:
    text = (
        await read_text(call, "batch", limits.BATCH_BYTES)
        if request.lines is None
        else "\n".join(request.lines)
    )
    commands = [(number, *_parsed(number, words, call)) for number, words in split_lines(text)]
    if not commands:
        raise Error(Code.USAGE, "batch got no commands", "give one a line on stdin")
    for done, (number, command, options) in enumerate(commands):
        channel = _LineOutput()
        try:
            result = await call.run(command, _caller(call.caller, options), channel)
        except Error as error:
            # What it gave before it failed may tell of writes that were done.
            for event in _events(channel):
                yield event
            if records := _records(channel):
                yield _step(number, command, options, records)
            left = len(commands) - done - 1
            rest = (
                f" ({left} later {'command was' if left == 1 else 'commands were'} not run)" if left else ""
            )
            raise Error(error.code, f"line {number}: {error.message}{rest}", error.hint) from error
        events = _events(channel)
        for event in events:
            yield event
        step = _step(number, command, options, _records(channel) if isinstance(command, Records) else result)
        step.failed = isinstance(result, Result) and bool(result.exit_status())
        yield step
        if step.failed or any(isinstance(event, Failure) and not event.harmless for event in events):
            return


def _parsed(number: int, words: list[str], call: Call) -> tuple[Request[Any], Options]:
    try:
        command, options = parse_request(words, call.caller.cwd)
        if command.local or isinstance(command, Batch):
            raise Error(Code.USAGE, f"{command.command} cannot be in a batch", "run it by itself")
    except Error as error:
        raise Error(error.code, f"line {number}: {error.message}; nothing was run", error.hint) from error
    return command, options


def _caller(outer: Caller, options: Options) -> Caller:
    given = {
        name: value
        for name in ("tab", "browser", "agent", "timeout")
        if (value := getattr(options, name)) is not None
    }
    patience = outer.patience if options.timeout is None else options.timeout
    return msgspec.structs.replace(outer.having(**given), patience=patience, once=options.once)


class _LineOutput(Collector):
    """Keeps one line's records until it ends, so an endless stream has to be stopped."""

    size = 0

    async def emit(self, item: Any) -> None:
        self.size += len(msgspec.json.encode(item))
        if self.size > limits.BATCH_LINE_OUTPUT_BYTES:
            message = f"its output is over {limits.BATCH_LINE_OUTPUT_BYTES >> 20} MiB, so it was stopped"
            raise Error(Code.TOO_LARGE, message, "run it by itself, where it streams")
        await super().emit(item)


def _events(channel: Collector) -> list[Event]:
    return [item for item in channel.items if isinstance(item, Event) and not isinstance(item, Jsonl)]


def _records(channel: Collector) -> list[Any]:
    records: list[Any] = []
    for item in channel.items:
        if isinstance(item, Jsonl):
            records += msgspec.json.Decoder().decode_lines(item.lines)
        elif not isinstance(item, Event):
            records.append(item)
    return records


def _step(number: int, command: Request[Any], options: Options, result: Any) -> BatchStep:
    many = isinstance(command, Records)
    printed = formats.FORMATS[options.output or ("text" if command.prints_text else "jsonl")](many)
    values = result if many else [result]
    if options.columns:
        columns = [name.strip() for name in options.columns.split(",")]
        values = [{name: at(formats.plain(value), name) for name in columns} for value in values]
    text = "".join([*map(printed.add, values), *printed.end()])
    plain = list(map(formats.plain, values))
    return BatchStep(line=number, command=command.command, result=plain if many else plain[0], text=text)
