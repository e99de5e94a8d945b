"""Commands that record a visit, explain it, and do it again."""

from typing import Annotated, Any, Literal

from msgspec.structs import replace

from seedb.common import limits
from seedb.common.errors import Error
from seedb.common.quoting import one_line
from seedb.protocol.base import Done, Records, Request, Result, arg, opt
from seedb.protocol.network import AllHeaders, Budget, JsonPath, PreparedText, RequestDetails
from seedb.protocol.pipes import JobName
from seedb.protocol.snapshot import Value

Name = Annotated[str, arg("The trace.")]


class TraceInfo(PreparedText):
    name: str
    goal: str
    state: Literal["recording", "stopped", "interrupted"]
    started: str
    tabs: list[str] = []
    step_count: int | None = None
    request_count: int | None = None


class Report(PreparedText):
    """A trace's report. `report` and `steps` are the paths of its Markdown and of the step file."""

    name: str
    report: str
    steps: str


class TraceStart(Request[TraceInfo]):
    """Record what seedb and a person do in the current tab, and in the tabs that it or this agent opens."""

    command = "trace start"
    writes = True
    only_saves = True
    name: Annotated[str, arg("A name of letters, digits, dots, dashes and underscores.")]
    goal: Annotated[str, opt("What the visit is for.", metavar="TEXT", max_length=1000)] = ""
    force: Annotated[bool, opt("Replace a trace of this name.")] = False


class TraceStatus(Request[TraceInfo | Done]):
    """Show this agent's running trace."""

    command = "trace status"


class TraceMark(Request[Done]):
    """Note a moment in the running trace."""

    command = "trace mark"
    writes = True
    only_saves = True
    note: Annotated[str, arg("The note.", min_length=1, max_length=1000)]


class TraceAdd(Request[TraceInfo]):
    """Record another tab as well."""

    command = "trace add"
    writes = True
    only_saves = True
    id: Annotated[str, arg("The tab, such as t5.", "TAB")]


class TraceStop(Request[Report]):
    """End the running trace, write its report and step file, and print the report."""

    command = "trace stop"
    writes = True
    only_saves = True
    default_timeout = 300
    name: Annotated[str | None, arg("Default: this agent's.")] = None


class TraceList(Records[TraceInfo]):
    """List the traces."""

    command = "trace list"


class TraceDigest(Request[Report]):
    """Write a trace's report again, and print it. A step file that exists is left as it is."""

    command = "trace digest"
    writes = True
    only_saves = True
    default_timeout = 300
    name: Name


class TraceShow(Request[RequestDetails | Value]):
    """Print a trace's report, or one of its steps or requests."""

    command = "trace show"
    default_timeout = 300
    name: Name
    id: Annotated[str | None, arg("A step such as 3, or a request such as r12.")] = None
    path: JsonPath = None
    budget: Budget = 600
    headers: AllHeaders = False


class Step(Result):
    number: int
    line: str
    by: str
    error: str


class TraceSteps(Records[Step]):
    """A trace's steps, for the dashboard."""

    command = "trace steps"
    internal = True
    default_timeout = 300
    name: str


class Found(PreparedText):
    id: str
    method: str
    url: str
    step: int | None
    where: list[str]


class TraceFind(Records[Found]):
    """Say which of a trace's requests and responses held a text, and where."""

    command = "trace find"
    prints_text = True
    default_timeout = 300
    name: Name
    text: Annotated[str, arg("The text, in any case.", min_length=1)]
    limit: Annotated[int, opt("The most requests; 0 is all.", ge=0)] = 20


class TraceRemove(Request[Done]):
    """Delete a trace."""

    command = "trace rm"
    writes = True
    only_saves = True
    name: Name


class Exported(Result):
    """For a site module, also what running it against the trace showed, and the lists to choose from."""

    code: str
    confirmed: list[str] = []
    unconfirmed: list[str] = []
    failed: list[str] = []
    lists: list[str] = []

    def render(self) -> str:
        return self.code


class TraceExport(Request[Exported]):
    """Print Python: a site module whose `items` gives the data that was shown, or the steps as a script.

    A module is run at once against the trace. Stderr says what that confirmed, and names the other lists.
    """

    command = "trace export"
    default_timeout = 300
    name: Name
    kind: Annotated[Literal["lib", "script"], opt("What to write.", "--as")] = "lib"
    number: Annotated[int, opt("The list to export; 0 is the likeliest.", "--list", metavar="N", ge=0)] = 0
    rename: Annotated[list[str], opt("Rename an argument, or the function `items`.", metavar="OLD=NEW")] = []


class Replayed(PreparedText):
    step: int
    command: str
    tab: str
    url: str
    # With rows, a record stands for a whole row. `sent` is whether it may have written.
    row: int | None = None
    error: dict[str, Any] | None = None
    sent: bool = False

    def for_row(self, row: int, error: Error | None, *, sent: bool) -> "Replayed":
        """The record of a row whose last finished step this is."""
        text = f"row {row}: ok"
        if error:
            outcome = "failed" if sent else "failed before anything was sent"
            text = f"row {row}: {outcome}: [{error.code}] {one_line(error.message, limits.ERROR_CHARACTERS)}"
        return replace(self, text=text, row=row, error=error.to_dict() if error else None, sent=sent)

    def plain(self) -> Any:
        if self.row is None:
            return {"step": self.step, "command": self.command, "tab": self.tab, "url": self.url}
        outcome = {"error": self.error, "sent": self.sent} if self.error else {"url": self.url}
        return {"row": self.row, "ok": not self.error, **outcome}

    def exit_status(self) -> int:
        return int(self.error is not None)


class Replay(Records[Replayed]):
    """Run a trace's steps, or a step file, in the current tab or else a new one.

    `{{name}}` in a step is a variable. It is set by --var, by SEEDB_VAR_NAME, or by the file. Each step
    waits up to 10 s for its target, or as long as --timeout. With --rows, or rows on stdin, the steps run
    for each row, a column is a variable, and each row gives a record with `row`, `ok` and perhaps `error`.
    """

    command = "replay"
    writes = True
    prints_text = True
    own_timing = True
    needs_terminal = True
    source: Annotated[str, arg("A trace, or a step file.", "NAME_OR_FILE", min_length=1)]
    var: Annotated[list[str], opt("Set a variable.", metavar="K=V")] = []
    keep_going: Annotated[bool, opt("Go on after a step fails.")] = False
    pace: Annotated[str, opt("The pause between steps.", metavar="recorded|fast|MS")] = "fast"
    secret: Annotated[list[str], opt("Set a variable to a secret of `secret list`.", metavar="VAR=NAME")] = []
    rows: Annotated[
        str | None, opt("Run for each row of CSV, xlsx, JSON or JSONL; - is stdin.", metavar="FILE")
    ] = None
    job: JobName = None
