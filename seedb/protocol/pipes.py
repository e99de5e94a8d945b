"""Commands that take `-` for their address, and then run once for each record or line of stdin."""

from typing import Annotated, Any, ClassVar, TypeVar

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Records, Request, opt

R = TypeVar("R")
Field = Annotated[str | None, opt("With `-`: the field of each record to use. Default: url.", metavar="a.b")]
Keep = Annotated[str | None, opt("With `-`: input fields to copy onto the results.", metavar="a,b")]
Rows = Annotated[str | None, opt("In place of stdin: a CSV, xlsx, JSON or JSONL file.", metavar="FILE")]
JobName = Annotated[
    str | None, opt("Keep progress under this name; the same command resumes.", metavar="NAME")
]
Concurrency = Annotated[
    int, opt("With `-`: how many inputs run side by side. The order holds.", ge=1, le=limits.CONCURRENCY)
]


class Each(Records[dict[str, Any]]):
    """Run the command `of` for each input, with these other values."""

    command = "each"
    internal = True
    own_timing = True
    of: str
    values: dict[str, Any]
    field: Field = None
    keep: Keep = None
    concurrency: Concurrency = 1
    rows: Rows = None
    job: JobName = None


class Piped(Request[R], kw_only=True):
    piped_field: ClassVar[str] = "url"
    # Its handler waits for the site's pace, piped or not.
    paces_itself: ClassVar[bool] = False
    field: Field = None
    keep: Keep = None
    concurrency: Concurrency = 1
    rows: Rows = None
    job: JobName = None

    @classmethod
    def from_command_line(cls, values: dict[str, Any], cwd: str) -> Any:
        if values.get("rows") and not values.get(cls.piped_field):
            values[cls.piped_field] = "-"
        request = super().from_command_line(values, cwd)
        piping: dict[str, Any] = {
            name: values.pop(name)
            for name in ("field", "keep", "concurrency", "rows", "job")
            if name in values
        }
        if values.get(cls.piped_field) == "-":
            return Each(of=cls.command, values=values, **piping)
        if piping:
            raise Error(Code.USAGE, f"--{next(iter(piping))} is for piped input", "give - as the address")
        return request
