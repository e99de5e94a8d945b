"""What the daemon and a worker say to each other, one JSON value a line.

The daemon sends a job, then for a call batches of arguments and an empty batch to end. The worker sends
records, which are objects, and reports, which are arrays.
"""

from typing import Any

from msgspec import Struct

from seedb.common.errors import Code, Error
from seedb.protocol.caller import Caller
from seedb.protocol.modules import Function, Module
from seedb.web.response import Exchange


class Job(Struct, kw_only=True, tag=True):
    caller: Caller
    # Seconds for each step; 0 is no limit.
    timeout: float


class CallJob(Job):
    module: Module
    function: Function
    concurrency: int = 1
    har: str | None = None
    save_har: str | None = None


class ExampleJob(Job):
    module: Module
    function: Function
    example: str
    arguments: dict[str, Any]
    har: str | None = None
    # Where to keep the traffic, if the outcome is the error `expect`, or records if that is None.
    record: str | None = None
    expect: str | None = None


class ProofJob(Job):
    """Run a newly exported module against its trace. Its result is a `ProofRun`."""

    source: str
    function: str
    limit: int
    # The list's pages, which come after this many steps; and the other requests that it needs.
    listed: list[Exchange]
    steps: int
    others: list[Exchange]


class ProofRun(Struct):
    records: list[Any] = []
    # The address and body of each request that the module made.
    requests: list[tuple[str, str]] = []
    error: str = ""
    # Whether the site's own sign ended the list, and whether it promised more.
    ended: bool = False
    promised: bool = False


class ScriptJob(Job):
    source: str
    filename: str
    args: list[str]


class Item(Struct, array_like=True, gc=False):
    """One call: its arguments by name, and the fields to copy onto its records."""

    arguments: dict[str, Any]
    kept: dict[str, Any]


class _WorkerMessage(Struct, array_like=True, tag=True):
    pass


class WorkerStarted(_WorkerMessage):
    pid: int


class Alive(_WorkerMessage):
    """A heartbeat: the worker's event loop is running."""


class Started(_WorkerMessage):
    """The module has loaded, and calls begin."""


class Ended(_WorkerMessage):
    """The oldest call under way has ended."""

    error: dict[str, Any] | None = None


class Printed(_WorkerMessage):
    text: str


class Finished(_WorkerMessage):
    value: Any = None
    error: dict[str, Any] | None = None
    status: int = 0


Report = WorkerStarted | Alive | Started | Ended | Printed | Finished


def timed_out(seconds: float) -> Error:
    return Error(Code.TIMEOUT, f"no result within {seconds:g} s", "allow longer with --timeout SECONDS")
