"""Commands that fit seedb to an agent or a shell."""

from typing import Annotated, Literal

from msgspec import Meta

from seedb.common.errors import Error
from seedb.protocol.base import Done, Records, Request, Result, arg, opt

Port = Annotated[int, Meta(ge=0, le=65535)]
Shell = Annotated[Literal["bash", "zsh", "fish", "powershell"] | None, arg("Default: that of $SHELL.")]


class SkillInstalled(Result):
    paths: list[str]

    def render(self) -> str:
        return "\n".join(self.paths)


class SkillInstall(Request[SkillInstalled]):
    """Install or update the skill that teaches an agent to use seedb."""

    command = "skill install"
    local = True
    writes = True
    folder: Annotated[
        str | None, arg("A folder of skills. Default: ~/.claude/skills and ~/.agents/skills.", "DIR")
    ] = None


class SkillShow(Request[Done]):
    """Print the skill."""

    command = "skill show"
    local = True


class Mcp(Records[None]):
    """Serve the commands as MCP tools, on stdio or over HTTP.

    With `--browser NAME`, no tool can reach another browser.
    """

    command = "mcp"
    prints_text = True
    local = True
    http: Annotated[
        Port | None, opt("Serve HTTP on this loopback port; 0 picks a free one.", metavar="PORT")
    ] = None
    read_only: Annotated[bool, opt("Leave out all that acts, runs code or touches local files.")] = False
    all_tools: Annotated[bool, opt("Offer every command and option, and not only the usual ones.")] = False


class CheckResult(Result):
    check: str
    ok: bool
    message: str
    fix: str | None = None

    @classmethod
    def fine(cls, check: str, message: str) -> "CheckResult":
        return cls(check=check, ok=True, message=message)

    @classmethod
    def fault(cls, check: str, error: Error) -> "CheckResult":
        return cls(check=check, ok=False, message=error.message, fix=error.hint)

    def render(self) -> str:
        line = f"{'✓' if self.ok else '✗'} {self.check}: " + self.message.replace("\n", "\n    ")
        return line + (f"\n  → {self.fix}" if self.fix else "")

    def exit_status(self) -> int:
        return int(not self.ok)


class Doctor(Records[CheckResult]):
    """Check settings, daemon, policy, browser, extension, proxies and modules, with a fix for each fault."""

    command = "doctor"
    local = True
    prints_text = True


class DoctorChecks(Records[CheckResult]):
    """The daemon's part of `doctor`."""

    command = "examine"
    internal = True
    own_timing = True


class CompletionInstall(Request[Done]):
    """Set up completion of commands and options in your shell."""

    command = "completion install"
    aliases = ("--install-completion",)
    local = True
    writes = True
    shell: Shell = None


class CompletionShow(Request[Done]):
    """Print a shell's completion script."""

    command = "completion show"
    aliases = ("--show-completion",)
    local = True
    shell: Shell = None
