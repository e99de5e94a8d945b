"""Commands about site functions and scripts."""

from typing import Annotated, Any, Literal

from seedb.protocol.base import Done, Records, Request, Result, arg, opt
from seedb.protocol.modules import Module
from seedb.protocol.pipes import Concurrency, Field, JobName, Keep, Rows

Site = Annotated[str, arg("A site such as news.ycombinator.com, or the address of one of its pages.")]


class CallFunction(Records[dict[str, Any]]):
    """Run a site's function and stream its records.

    `seedb call SITE FUNCTION --help` shows a function's own arguments. With `-` as the first one, it
    runs once for each record or line of stdin; one that fails goes to stderr and the rest go on.
    """

    command = "call"
    writes = True
    default_timeout = 300
    own_timing = True
    passes_on = True
    site: Site
    function: Annotated[str, arg("One of the site's functions: see `seedb lib list SITE`.")] = ""
    args: Annotated[list[str], arg("The function's arguments and options.", "ARG")] = []
    field: Field = None
    keep: Keep = None
    concurrency: Concurrency = 1
    rows: Rows = None
    job: JobName = None
    har: Annotated[str | None, opt("Answer its requests from this HAR file, offline.", metavar="FILE")] = None
    save_har: Annotated[str | None, opt("Write its traffic, without secrets.", metavar="FILE")] = None

    @property
    def reads_stdin(self) -> bool:
        return "-" in self.args and self.rows in (None, "-")


class Ran(Result):
    value: Any = None
    text: str = ""
    status: int = 0

    def render(self) -> str:
        return self.text

    def plain(self) -> Any:
        return self.value

    def exit_status(self) -> int:
        return self.status


class Run(Request[Ran]):
    """Run Python with top-level `await` and `seedb` imported, and print its last expression or `return`."""

    command = "run"
    writes = True
    default_timeout = 300
    own_timing = True
    words: Annotated[list[str], arg("The code (`-` reads it from stdin), then `seedb.args`.", "CODE")] = []
    file: Annotated[
        str | None,
        opt("Run this file; every later word is in `seedb.args`.", "-f", metavar="FILE", last=True),
    ] = None
    max: Annotated[int, opt("A result over this many characters goes to a file; 0 is no limit.", ge=0)] = (
        12_000
    )


class LibList(Records[Module]):
    """List the sites that have functions, or one site's signatures, examples and notes."""

    command = "lib list"
    prints_text = True
    site: Annotated[str | None, arg("A site, or the address of one of its pages.")] = None


class Created(Result):
    site: str
    path: str

    def render(self) -> str:
        return f"{self.path}\ntry it: seedb call {self.site} links"


class LibNew(Request[Created]):
    """Write the skeleton of a site module, in your own `lib` folder."""

    command = "lib new"
    writes = True
    site: Site
    project: Annotated[bool, opt("Write it in this project's .seedb/lib instead.")] = False


class LibTrust(Request[Done]):
    """Let the modules in this project's .seedb/lib run, as they are now. They are code: read them first."""

    command = "lib trust"
    for_person = True
    writes = True


class Outcome(Result):
    site: str
    function: str
    example: str
    status: Literal["passed", "broken", "needs_login", "blocked", "skipped"]
    records: int = 0
    seconds: float = 0
    code: str | None = None
    message: str = ""

    def render(self) -> str:
        detail = f"[{self.code}] {self.message}" if self.code else self.message
        detail = detail or f"{self.records} record{'s' * (self.records != 1)}"
        return f"{self.status.replace('_', ' '):<11} {self.site} {self.example or self.function}: {detail}"

    def exit_status(self) -> int:
        return int(self.status == "broken")


class LibTest(Records[Outcome]):
    """Run every `@example`, and say which passed, are broken, need a login, were blocked or were skipped.

    With no site, it tests your own and the project's modules. It exits with 1 if any example is broken,
    else with 7 if any needs a login or was blocked.
    """

    command = "lib test"
    writes = True
    prints_text = True
    default_timeout = 300
    own_timing = True
    site: Annotated[str | None, arg("A site.")] = None
    functions: Annotated[list[str], arg("Some of its functions.", "FUNCTION")] = []
    all: Annotated[bool, opt("Test every site, the built-in ones too.")] = False
    dry: Annotated[bool, opt("Check and list the examples, and run none.")] = False
    record: Annotated[bool, opt("Keep each example's traffic and result beside its module.")] = False
    replay: Annotated[bool, opt("Run from what was kept, offline, and compare the results.")] = False
    har: Annotated[
        str | None, opt("Answer requests from this file; with --record, this makes samples.", metavar="FILE")
    ] = None
    expect: Annotated[
        str | None, opt("With --record --har: make a sample that must end in this error.", metavar="CODE")
    ] = None
    no_login: Annotated[bool, opt("Skip the functions that need a login.")] = False
    junit: Annotated[str | None, opt("Write a JUnit report.", metavar="FILE")] = None


class LibFind(Request[Module]):
    """A site's module, ready to load."""

    command = "lib find"
    internal = True
    site: str


class Pace(Request[None]):
    """Wait for a site's next turn, or with `hold` put that turn off. Without `seconds`, its module says."""

    command = "pace"
    own_timing = True
    internal = True
    site: str
    seconds: float | None = None
    hold: float | None = None
