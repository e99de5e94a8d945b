"""JSON-RPC 2.0, one message a line. docs/architecture.md describes the notifications."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.caller import Caller

T = TypeVar("T")
Id = int | str | None

RECORD, EVENT, READ, INPUT, CANCEL = "$/record", "$/event", "$/read", "$/input", "$/cancel"

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
FAILED = -32000
# Nothing ran: the daemon is another build, or is stopping.
REFUSED = -32001

_NULL = Raw(b"null")
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


class Fault(Struct, omit_defaults=True):
    code: int
    message: str
    data: dict[str, Any] | None = None


class Message(Struct):
    jsonrpc: str
    id: Id = None
    method: str | None = None
    params: Raw = _NULL
    result: Raw = _NULL
    error: Fault | None = None


class Params(Struct):
    """The parameters of every command's call."""

    version: str
    caller: Caller
    request: Raw


class Piece(Struct):
    """The parameters of a notification about the call `id`."""

    id: Id
    value: Raw = _NULL


def decode(data: bytes | Raw, kind: type[T]) -> T:
    """Parse JSON. Half a surrogate pair, which pages and file names can hold, becomes U+FFFD."""
    try:
        return msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError:
        whole = _ESCAPES.sub(lambda found: rb"\ufffd" if found[1] else found[0], bytes(data))
        return msgspec.json.decode(whole, type=kind)


def line(**members: Any) -> bytes:
    return msgspec.json.encode({"jsonrpc": "2.0", **members}) + b"\n"


def bounded(message: bytes, what: str) -> bytes:
    if len(message) > limits.MESSAGE_BYTES:
        size = limits.MESSAGE_BYTES // limits.MIB
        raise Error(Code.TOO_LARGE, f"the {what} is over {size} MiB", "split it into smaller ones")
    return message


def notification(method: str, id: Id, value: Any = None) -> bytes:
    return line(method=method, params={"id": id, "value": value})


def failure(id: Id, error: Error, code: int = FAILED) -> bytes:
    return line(id=id, error=Fault(code, error.message, error.to_dict()))
