"""What every command's request and result types build on."""

from types import UnionType
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from seedb.common.errors import Error

R = TypeVar("R")


def arg(description: str, metavar: str | None = None, **constraints: Any) -> Meta:
    """Marks a field as a positional argument. A list takes all the words that are left."""
    return Meta(description=description, extra={"positional": True, "metavar": metavar}, **constraints)


def opt(
    description: str, *flags: str, metavar: str | None = None, last: bool = False, **constraints: Any
) -> Meta:
    """Marks a field as an option, `--field-name` unless `flags` has a long one. A list repeats.

    After the value of a `last` option, every word is an argument.
    """
    extra = {"flags": flags, "metavar": metavar, "last": last}
    return Meta(description=description, extra=extra, **constraints)


class Result(Struct, kw_only=True):
    """What a command gives back."""

    def render(self) -> str:
        """The `text` output."""
        return "\n".join(f"{key}: {value}" for key, value in self.plain().items() if value is not None)

    def plain(self) -> Any:
        """The value under `json` and the other data formats."""
        return msgspec.to_builtins(self)

    def exit_status(self) -> int:
        return 0

    @property
    def told_of(self) -> str | None:
        """The URL that this result is about. The policy withholds results from a denied site."""
        return getattr(self, "url", None)


class Done(Result):
    message: str

    def render(self) -> str:
        return self.message


class Request(Struct, Generic[R], kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One command, declared once: its docstring is the help, its fields the parameters, R the result."""

    command: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    # True if it sends input, runs code or changes something, in a browser or on disk.
    writes: ClassVar[bool] = False
    # True if all that it writes is a file on this machine.
    only_saves: ClassVar[bool] = False
    # True if it works on one tab: `--tab`, or the agent's current one.
    on_tab: ClassVar[bool] = False
    # True if it runs in the caller's process (seedb/cli/local) and starts no daemon.
    local: ClassVar[bool] = False
    # True if only programs send it. The command line, help and reference then leave it out.
    internal: ClassVar[bool] = False
    # Seconds, when the caller sets none. With `own_timing` the handler applies it to each step itself.
    default_timeout: ClassVar[float] = 30
    own_timing: ClassVar[bool] = False
    # True if unknown options, and `--`, stay among its arguments.
    passes_on: ClassVar[bool] = False
    # True if its default output is `text` rather than records.
    prints_text: ClassVar[bool] = True
    # True if it reads every frame of its tab, so that the policy must judge them all.
    all_frames: ClassVar[bool] = False
    # True if it needs to know whether stdin is a terminal (`Caller.terminal`).
    needs_terminal: ClassVar[bool] = False
    # It is a person's decision, so MCP refuses it, also as a part of another command.
    for_person: ClassVar[bool] = False
    # It is how a person watches or steps in. It keeps no browser or daemon running, makes no event, and
    # with the user's rights sees past the policy.
    watches: ClassVar[bool] = False
    # Its stdin and files hold secrets, so an approval shows only their size and digest.
    secret_input: ClassVar[bool] = False

    @property
    def reads_stdin(self) -> bool:
        """For approvals, which are bound to it: stdin is a part of what it does on a site."""
        return False

    @property
    def acts(self) -> bool:
        """For the policy: it could change something on a site, and not only on this machine."""
        return self.writes and not self.only_saves

    @property
    def address(self) -> str | None:
        """For the policy: the site that it names. Without one, each tab that it uses is judged."""
        return getattr(self, "url", None)

    @property
    def all_sites(self) -> bool:
        """For the policy: it can get at any site, whichever its tab shows."""
        return False

    @classmethod
    def from_command_line(cls, values: dict[str, Any], cwd: str) -> Self:
        """The request for parsed words. Override it for forms that only the command line has."""
        return msgspec.convert(values, cls)

    @classmethod
    def method(cls) -> str:
        return cls.command.replace(" ", ".")

    @classmethod
    def result_type(cls) -> Any:
        bases = (base for kind in cls.__mro__ for base in vars(kind).get("__orig_bases__", ()))
        return next(get_args(base)[0] for base in bases if not isinstance(get_args(base)[0], TypeVar))

    @classmethod
    def result_types(cls) -> tuple[Any, ...]:
        """The result's type, or each of a union."""
        kind = cls.result_type()
        return get_args(kind) if isinstance(kind, UnionType) else (kind,)


class TabRequest(Request[R]):
    on_tab = True


class Records(Request[R]):
    """A command that streams any number of R."""

    prints_text = False


class Note(Struct, tag="note"):
    """A remark for stderr."""

    text: str


class Progress(Struct, tag="progress"):
    """How far a long command is. Only a terminal shows it."""

    done: int
    total: int | None = None
    text: str = ""


class Failure(Struct, tag="failure"):
    """One record failed and the rest go on. The command exits with 1 unless it is `harmless`."""

    error: dict[str, Any]
    input: Any = None
    harmless: bool = False

    @classmethod
    def of(cls, error: Error, input: Any = None, harmless: bool = False) -> "Failure":
        return cls(error.to_dict(), input, harmless)


class Jsonl(Struct, tag="jsonl"):
    """Records that are already encoded, each ending in a newline: bulk data passes unparsed."""

    lines: str


class Output(Struct, tag="output"):
    """Text for stdout, such as a script prints. It goes to stderr if stdout was asked to hold data."""

    text: str


Event = Note | Output | Progress | Failure | Jsonl


class Channel(Protocol):
    """The caller's side of a running command."""

    async def emit(self, item: Any) -> None:
        """Take a record or an `Event`. It waits while the reader is behind."""

    def note(self, text: str) -> None:
        """Take a remark at once, from code that cannot wait."""

    async def read(self) -> bytes:
        """The next piece of stdin; empty at its end."""


class Collector:
    """A channel that keeps what it is given, and has `stdin` to offer."""

    def __init__(self, stdin: bytes = b"") -> None:
        self.items: list[Any] = []
        self._stdin = stdin

    async def emit(self, item: Any) -> None:
        self.items.append(item)

    def note(self, text: str) -> None:
        self.items.append(Note(text))

    async def read(self) -> bytes:
        piece, self._stdin = self._stdin, b""
        return piece
