"""Commands for watching agents, and for stopping them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from seedb.common.quoting import one_line
from seedb.protocol.base import Done, Records, Request, Result, TabRequest, arg, opt
from seedb.protocol.data import Saved

EventKind = Literal["browser", "tab", "command", "approval", "download", "job", "pause"]
# Stands for every agent, where one is named.
EVERY_AGENT = "*"
AgentName = Annotated[
    Annotated[str, Meta(min_length=1, max_length=200)] | None,
    arg("The agent. Default: every agent.", "AGENT"),
]


class Box(Struct):
    """A rectangle in CSS pixels, from the top left corner of the tab's viewport."""

    x: float
    y: float
    width: float
    height: float


class LiveEvent(Result, omit_defaults=True):
    """One thing that happened. docs/watching.md lists each kind's values of `event`, and its fields."""

    time: str
    kind: EventKind
    event: str
    # Shared by the events of one command, approval or download. For a job, its name.
    id: str | None = None
    agent: str | None = None
    browser: str | None = None
    tab: str | None = None
    url: str | None = None
    title: str | None = None
    command: str | None = None
    # The elements that a command aimed at, or a file's name. Never what was typed.
    details: list[str] = []
    box: Box | None = None
    outcome: str | None = None
    seconds: float | None = None
    counts: dict[str, int] = {}

    def render(self) -> str:
        counts = [f"{name}={count}" for name, count in self.counts.items()]
        what = [self.agent and f"{self.agent}:", self.command or self.id, ", ".join(self.details), *counts]
        where = [self.tab or self.browser, self.url, self.outcome and f"→ {self.outcome}"]
        return one_line(" ".join(filter(None, [self.time, self.kind, self.event, *what, *where])))


class Events(Records[LiveEvent]):
    """Print a record as each thing happens: to a browser, tab, command, approval, download, job or pause."""

    command = "events"
    watches = True
    default_timeout = 0
    limit: Annotated[int, opt("Stop after this many; 0 is never.", ge=0)] = 0
    kind: Annotated[list[EventKind], opt("Only events of this kind.")] = []


class Pause(Request[Done]):
    """Stop an agent from acting until the user resumes it. It can still look at its pages."""

    command = "pause"
    writes = True
    only_saves = True
    name: AgentName = None


class Resume(Request[Done]):
    """Let a paused agent act again. It needs a person at a terminal."""

    command = "resume"
    writes = True
    only_saves = True
    needs_terminal = True
    for_person = True
    name: AgentName = None


class PausedAgent(Result):
    # A name, or `*` for every agent but those in `but`.
    agent: str
    but: list[str] = []
    # The tab that the user has taken over, if that is the cause.
    tab: str | None = None

    def render(self) -> str:
        who = "every agent" if self.agent == EVERY_AGENT else self.agent
        who += f" but {', '.join(self.but)}" if self.but else ""
        return one_line(f"{who} is paused" + (f" while the user controls {self.tab}" if self.tab else ""))


class Paused(Records[PausedAgent]):
    """List the agents that are paused."""

    command = "paused"
    watches = True
    prints_text = True
    default_timeout = 300
    wait: Annotated[bool, opt("First wait until this agent may act again.")] = False


class Unlock(Request[Done]):
    """Give a dashboard's page your own rights: to approve, resume, take over and see past the policy.

    It needs a person at a terminal.
    """

    command = "unlock"
    writes = True
    only_saves = True
    needs_terminal = True
    for_person = True
    default_timeout = 0
    code: Annotated[str, arg("The code that the page shows.")]


class VideoStart(TabRequest[Done]):
    """Record the tab as a video, until `video stop`."""

    command = "video start"
    writes = True
    only_saves = True
    all_frames = True
    file: Annotated[str | None, arg("An .mp4 or, with ffmpeg, a .webm. Default: in the state folder.")] = None


class Video(Saved):
    seconds: float


class VideoStop(TabRequest[Video]):
    """End the tab's video, and print its path."""

    command = "video stop"
    writes = True
    only_saves = True
