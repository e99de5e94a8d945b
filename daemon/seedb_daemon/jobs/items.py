"""What a job is made of. `Spec`, `Input` and `Output` are stored, so a change to them is a new format."""

import hashlib
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from seedb.common.errors import Code, Error

FORMAT = 1


class State(StrEnum):
    NEW = "new"
    # Handed to the queue, and perhaps running.
    QUEUED = "queued"
    # Running, and past the point where it could safely run again.
    WRITING = "writing"
    DONE = "done"
    FAILED = "failed"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"
    # Finished, and not counted: a sitemap, or the address that a redirect led to.
    AUXILIARY = "auxiliary"


class Spec(Struct, kw_only=True):
    """The command of a job, without its secrets."""

    method: str
    request: dict[str, Any]
    title: str
    # A digest of the arguments that may not differ between runs.
    identity: str
    # The names of the secrets that were left out.
    withheld: list[str] = []
    # A digest of a replay's steps.
    steps: str = ""
    # Where it was last started. In that home, `job retry` and `job work` use the same folder and browsers.
    home: str = ""
    cwd: str = ""
    browsers: str | None = None


class Input(Struct, omit_defaults=True):
    # An address, a piped value or a row.
    value: Any
    details: dict[str, Any] = {}


class NewItem(Struct):
    # Equal for equal inputs.
    key: str
    input: Input
    # No item starts before those of lower levels have finished.
    level: int = 0


class Output(Struct, omit_defaults=True):
    records: list[Any] = []
    error: dict[str, Any] | None = None
    # Why an item with no error was skipped.
    reason: str = ""


class Outcome(Struct):
    state: State
    output: Output = msgspec.field(default_factory=Output)
    # Items to add, unless the job has their keys.
    found: list[NewItem] = []
    # Another key that this item turned out to stand for. If the job has it, this one is a duplicate.
    alias: str | None = None

    @classmethod
    def of_error(cls, state: State, error: Error, records: list[Any] | None = None) -> "Outcome":
        return cls(state, Output(records or [], error.to_dict()))


class Item(Struct):
    # From 1, in the order that items were added.
    number: int
    input: Input


class FinishedItem(Item):
    state: State
    output: Output


def digest(value: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()[:32]


def no_such_job(name: str) -> Error:
    return Error(Code.BAD_VALUE, f"there is no job {name!r}", "see: seedb job list")
