"""Commands about jobs: long commands whose progress is kept."""

from typing import Annotated, Any, Literal

from seedb.common.quoting import one_line
from seedb.protocol.base import Done, Records, Request, Result, arg, opt

Name = Annotated[str, arg("The job's name.", min_length=1)]


class JobInfo(Result):
    name: str
    # Such as `crawl https://docs.example/` or `read -`.
    command: str
    status: Literal["running", "stopped", "finished"]
    done: int
    failed: int
    # Items that may have written.
    unknown: int
    # Items that are yet to run, or are running.
    waiting: int
    # Items that gave nothing and are no failure, such as a broken link.
    skipped: int
    workers: int
    created: str

    def render(self) -> str:
        counts = (f"{getattr(self, name)} {name}" for name in ("done", "failed", "unknown", "waiting"))
        line = f"{self.name} ({one_line(self.command, 200)}): {self.status}; {', '.join(counts)}"
        return line + f", {self.skipped} skipped" * bool(self.skipped)


class FailedItem(Result):
    # Its place in the input, or in the order that a crawl found it, from 1.
    item: int
    status: Literal["failed", "unknown"]
    input: Any
    error: dict[str, Any]

    @property
    def told_of(self) -> str | None:
        return self.input if isinstance(self.input, str) and "://" in self.input else None

    def render(self) -> str:
        cause = one_line(f"[{self.error['code']}] {self.error['message']}", 300)
        return f"{self.item} {self.status}: {one_line(str(self.input), 200)}: {cause}"


class JobDetails(JobInfo):
    # The unknown ones first.
    failures: list[FailedItem]

    def render(self) -> str:
        lines = [super().render(), *(f"  {one.render()}" for one in self.failures)]
        if (left_out := self.failed + self.unknown - len(self.failures)) > 0:
            lines.append(f"  and {left_out} more: seedb job show {self.name} --limit 0")
        return "\n".join(lines)


class JobOutcome(JobDetails):
    def exit_status(self) -> int:
        return int(bool(self.failed or self.unknown))


class JobList(Records[JobInfo]):
    """List the jobs that --job has kept, newest first."""

    command = "job list"
    prints_text = True


class JobShow(Request[JobDetails]):
    """Count a job's items, and list those that failed or may have written."""

    command = "job show"
    name: Name
    limit: Annotated[int, opt("The most items to list; 0 is all.", ge=0)] = 20


class JobRetry(Request[JobOutcome]):
    """Run a job's failed items again, and any that still wait. The job's own command prints the records."""

    command = "job retry"
    writes = True
    own_timing = True
    name: Name
    unknown: Annotated[bool, opt("Also those that may have written. Check the site first.")] = False
    later: Annotated[bool, opt("Only mark them as waiting, for the job's next run.")] = False


class JobWork(Request[JobOutcome]):
    """Join a job with this machine's browser, logins and policy, until it ends.

    Machines share a job through the Postgres address in the setting `jobs`.
    """

    command = "job work"
    writes = True
    own_timing = True
    name: Name


class JobRemove(Request[Done]):
    """Delete a job and its stored records."""

    command = "job rm"
    writes = True
    only_saves = True
    default_timeout = 300
    name: Name
