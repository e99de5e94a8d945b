"""`--once KEY`: a repeat gives the first result, and never acts again."""

import asyncio
import hashlib
import logging
import time
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.protocol import rpc
from seedb.protocol.actions import Action
from seedb.protocol.base import Channel, Event, Progress
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.util.tasks import spawn

_CHECK = "see what happened on the site; to act again, use a new key"


class _Attempt(files.Stored, kw_only=True):
    """`format` also covers the digest and the results, so renaming a request's field needs a new one."""

    agent: str
    command: str
    # A digest, since the arguments can hold a password.
    arguments: str
    # A digest of stdin, if it was read to its end.
    stdin: str | None = None
    finished: bool = False
    error: dict[str, Any] | None = None
    # Whether each is an event, and its JSON. None if they were too large to keep.
    items: list[tuple[bool, str]] | None = None
    result: str = "null"


class _RecordingChannel:
    """A channel that keeps a copy of what passes through it."""

    def __init__(self, channel: Channel) -> None:
        self.items: list[tuple[bool, str]] = []
        self.size = 0
        self._channel = channel
        self.note = channel.note
        self._stdin = hashlib.sha256()
        self.stdin_digest: str | None = None

    async def read(self) -> bytes:
        self._stdin.update(piece := await self._channel.read())
        if not piece:
            self.stdin_digest = self._stdin.hexdigest()
        return piece

    async def emit(self, item: Any) -> None:
        if self.size <= limits.ONCE_BYTES and not isinstance(item, Progress):
            self.items.append((isinstance(item, Event), msgspec.json.encode(item).decode()))
            self.size += len(self.items[-1][1])
        await self._channel.emit(item)


class OnceKeys(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.folder = daemon.places.state / "once"
        self.turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def start(self) -> None:
        if self.folder.is_dir():
            spawn(asyncio.to_thread(self._forget_old))

    def _forget_old(self) -> None:
        for file in self.folder.iterdir():
            if file.suffix == ".json" and file.stat().st_mtime < time.time() - limits.ONCE_DAYS * 86_400:
                file.unlink()


async def act_once(call: Call, proceed: Proceed) -> Any:
    key = call.caller.once
    if key is None:
        return await proceed()
    if not key.strip():
        raise Error(Code.USAGE, "--once needs a key", "name this one act, such as order-1042")
    # The commands that this one runs are parts of it.
    call.caller = msgspec.structs.replace(call.caller, once=None)
    keys = call.daemon.service(OnceKeys)
    file = keys.folder / f"{_digest(key)}.json"
    attempt = _Attempt(agent=call.agent, command=call.request.command, arguments=_digest([key, call.request]))
    async with keys.turns.setdefault(key, asyncio.Lock()):
        if first := files.load(file, _Attempt):
            return await _repeat(key, first, attempt, call)
        return await _first_time(file, attempt, call, proceed)


async def _first_time(file: Path, attempt: _Attempt, call: Call, proceed: Proceed) -> Any:
    # Written before acting, so that not even a crash leads to a second act.
    files.save(file, attempt)
    call.channel = copy = _RecordingChannel(call.channel)
    try:
        result = await proceed()
    except BaseException as fault:
        if _did_nothing(call, fault):
            file.unlink()
        elif isinstance(fault, Error):
            _keep_outcome(file, msgspec.structs.replace(attempt, error=fault.to_dict()))
        raise
    attempt.finished, attempt.stdin = True, copy.stdin_digest
    encoded = msgspec.json.encode(result).decode()
    if copy.size + len(encoded) <= limits.ONCE_BYTES:
        attempt.items, attempt.result = copy.items, encoded
    _keep_outcome(file, attempt)
    return result


def _keep_outcome(file: Path, attempt: _Attempt) -> None:
    """Store the outcome. If the disk is full the command still succeeds, and a repeat is refused."""
    try:
        files.save(file, attempt)
    except OSError as fault:
        logging.warning("the outcome of a --once key cannot be written: %s", fault)


def _did_nothing(call: Call, fault: BaseException) -> bool:
    request, progress = call.request, call.progress
    if progress.sent_input:
        return False
    if (
        progress.refused
        or (request.on_tab and not progress.tab)
        or (isinstance(request, Action) and request.acts)
    ):
        return True
    # A command that runs others may have failed at any of them.
    return isinstance(fault, Error) and fault.code in (Code.USAGE, Code.NO_BROWSER) and not request.own_timing


async def _repeat(key: str, first: _Attempt, again: _Attempt, call: Call) -> Any:
    name = f"--once {key[:100]}"
    same = (first.agent, first.command, first.arguments) == (again.agent, again.command, again.arguments)
    if not same or (first.stdin and first.stdin != await _stdin_digest(call)):
        other = "with other input" if same else "with other arguments"
        whose = other if first.agent == again.agent else f"by the agent {first.agent!r}"
        message = f"{name} has been used for `{first.command}` {whose}; nothing was done"
        raise Error(
            Code.BAD_VALUE, message, "for another act, or if the site refused the first, use a new key"
        )
    call.progress.outcome = "repeat"
    if first.error:
        message = (
            f"{name} was tried before and may have acted, so it is not repeated: {first.error['message']}"
        )
        raise Error(first.error["code"], message, _CHECK)
    if not first.finished:
        raise Error(
            Code.DAEMON, f"{name} was cut short, so its outcome is unknown; it is not repeated", _CHECK
        )
    if first.items is None:
        raise Error(Code.TOO_LARGE, f"{name} was done before, but its result was too large to keep", _CHECK)
    try:
        items, result = _stored_output(first, call.request.result_type())
    except msgspec.ValidationError as fault:
        message = f"{name} was done before, but another version of seedb stored its result"
        raise Error(Code.DAEMON, message, _CHECK) from fault
    call.note(f"{name} was done before; this is its first result")
    for item in items:
        await call.channel.emit(item)
    return result


def _stored_output(attempt: _Attempt, kind: Any) -> tuple[list[Any], Any]:
    """The records, events and result that were stored, as this version's types."""
    event: Any = Event
    items = [rpc.decode(item.encode(), event if is_event else kind) for is_event, item in attempt.items or []]
    return items, None if attempt.result == "null" else rpc.decode(attempt.result.encode(), kind)


async def _stdin_digest(call: Call) -> str:
    digest = hashlib.sha256()
    while piece := await call.read():
        digest.update(piece)
    return digest.hexdigest()


def _digest(value: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()
