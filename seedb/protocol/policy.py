"""Commands about what agents may do, and what they did."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec

from seedb.common.places import Places
from seedb.common.quoting import one_line
from seedb.protocol.base import Done, Records, Request, Result, arg, opt

# The HTTP methods that count as reading.
SAFE_VERBS = ("GET", "HEAD")
_METHOD_HEADERS = ("x-http-method-override", "x-http-method", "x-method-override")
Level = Literal["allow", "ask", "read", "deny"]
Id = Annotated[str, arg("The approval, from `approvals list`.")]


def is_write(verb: str, headers: Iterable[tuple[str, str]]) -> bool:
    """True unless the request only reads. Many servers take the method from a header, if there is one."""
    verbs = [verb, *(value for name, value in headers if name.strip().lower() in _METHOD_HEADERS)]
    return any(one.strip().upper() not in SAFE_VERBS for one in verbs)


def policy_file(places: Places) -> str:
    return str(places.config / "policy.toml")


class Rule(Result):
    site: str
    rule: Level
    # None for the default, which no file states.
    line: int | None = None

    def render(self) -> str:
        return f"{self.rule:<5} {self.site}"


class PolicyShow(Records[Rule]):
    """Show the rules of policy.toml: where agents may act, must ask, may only read, or are denied."""

    command = "policy show"
    prints_text = True
    site: Annotated[str | None, arg("Show only the rule that holds for this site.")] = None


class PolicyCheck(Request[None]):
    """Put a plain HTTP request of the SDK's, which the daemon does not make, to the policy."""

    command = "policy check"
    internal = True
    url: str
    verb: str
    headers: dict[str, str] = {}
    body: bytes = b""

    @property
    def acts(self) -> bool:
        return is_write(self.verb, self.headers.items())


class Approval(Result):
    id: str
    status: Literal["pending", "approved", "denied"]
    agent: str
    browser: str | None
    tab: str | None
    sites: list[str]
    page: str | None
    command: str
    arguments: dict[str, Any]
    # What the arguments stand for: elements, stdin and files.
    details: list[str]

    @property
    def told_of(self) -> str | None:
        """Its site may have been denied since it was asked. A chat also asks for steps that have no site."""
        return self.page or (f"https://{self.sites[0]}" if self.sites else None)

    def render(self) -> str:
        wish = f"{self.id} ({self.status}): the agent {self.agent} wants to {self.command}"
        wish += f" on {', '.join(self.sites)}" if self.sites else ""
        lines = [f"{name}: {msgspec.json.encode(value).decode()}" for name, value in self.arguments.items()]
        lines += self.details
        place = [self.tab, self.page, self.browser and f"in the browser {self.browser}"]
        return "\n  ".join(map(one_line, filter(None, [wish, *lines, " ".join(filter(None, place))])))


class ApprovalsList(Records[Approval]):
    """List what agents have asked to do on `ask` sites, and have not done yet."""

    command = "approvals list"
    aliases = ("approvals",)
    watches = True
    prints_text = True


class ApprovalsApprove(Request[Done]):
    """Let an agent do what it asked, once. It shows what that is, and needs a person at a terminal."""

    command = "approvals approve"
    writes = True
    needs_terminal = True
    for_person = True
    default_timeout = 0
    id: Id


class ApprovalsDeny(Request[Done]):
    """Refuse what an agent asked to do."""

    command = "approvals deny"
    writes = True
    id: Id


class ApprovalsWithdraw(Request[None]):
    """Take back the caller's own question, which nobody will answer or use now."""

    command = "approvals withdraw"
    internal = True
    id: str


class AuditEntry(Result):
    time: str
    agent: str
    command: str
    # `done`, `withheld` (done, but it led to a denied site), `repeat` (by `--once`), `cancelled`,
    # `unknown` (the daemon was killed meanwhile), or an error's code.
    outcome: str
    # With no query, and long ids masked.
    url: str | None = None
    browser: str | None = None
    tab: str | None = None
    details: list[str] = []
    approval: str | None = None

    @property
    def told_of(self) -> None:
        """None, so that the audit lists refusals on denied sites too."""

    def render(self) -> str:
        approval = self.approval and f"(approval {self.approval})"
        what = [self.command, ", ".join(self.details), self.tab, self.url, f"→ {self.outcome}", approval]
        return one_line(" ".join(filter(None, [self.time, f"{self.agent}:", *what])))


class Audit(Records[AuditEntry]):
    """List what agents did or were refused, and where, oldest first. Nothing that they typed is kept."""

    command = "audit"
    site: Annotated[str | None, opt("Only this site and its subdomains.")] = None
    by: Annotated[str | None, opt("Only this agent.", metavar="AGENT")] = None
    limit: Annotated[int, opt("The most entries, counted from the end; 0 is all.", ge=0)] = 50
