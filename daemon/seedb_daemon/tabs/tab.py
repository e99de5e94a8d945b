"""One tab: its CDP sessions, and the parts that follow its events."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, ClassVar, TypeVar, cast

from pyee import EventEmitter

from seedb.common.errors import Code, Error
from seedb.common.settings import Settings
from seedb_daemon.browsers.browser import Browser, Target
from seedb_daemon.browsers.cdp import DocumentGone, FrameCrashed, Json, Session
from seedb_daemon.util.tasks import spawn

# Owners that are not agents: the person, and seedb itself for `read` and site functions.
USER, SEEDB = "user", "seedb"
_CLOSING_SECONDS = 0.5
_SETTING_UP_SECONDS = 1


def unknown_outcome(cause: Error, when: str) -> Error:
    message = f"{cause.message}, {when}, so its outcome is unknown"
    return Error(cause.code, message, "check what happened before repeating it")


class Part:
    """State that a feature keeps for each driven tab. Defining a subclass is enough to get one."""

    kinds: ClassVar[list[type["Part"]]] = []

    def __init_subclass__(cls) -> None:
        Part.kinds.append(cls)

    def __init__(self, tab: "Tab") -> None:
        self.tab = tab

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        """Send what a new session needs: the page's, or a frame's or worker's before that runs."""
        return []

    def needs_session(self) -> bool:
        """True if this part works between commands, as a route does. The tab then stays attached."""
        return False


P = TypeVar("P", bound=Part)


class Tab(EventEmitter):
    """Emits the CDP events of all its sessions as (params, session), and "used", "idle" and "closed".

    It emits "closing" just before seedb closes it, "opened" with each tab that its page opens, and
    "numbered" soon after `last_ref` has grown. On "rules changed", logs drop what the policy now denies.
    """

    def __init__(self, id: str, browser: Browser, target: Target, owner: str) -> None:
        super().__init__()
        self.id = id
        self.browser = browser
        self.target = target
        self.owner = owner
        self.opener: Tab | None = None
        self.sessions: list[Session] = []
        # Input takes turns; looking, waiting and closing take no lock.
        self.turn = asyncio.Lock()
        self.users = 0
        # The user has taken it over, from a dashboard. It emits "handed back" when that ends.
        self.taken = False
        # The policy's rule for an address: allow, ask, read or deny.
        self.rule_for: Callable[[str], str] = lambda url: "allow"
        # The settings of the latest command.
        self.settings = Settings()
        # Each is awaited with (call, frame, what) before input or code reaches a frame, and may refuse.
        self.guards: list[Callable[..., Awaitable[None]]] = []
        # A frame that any of these is false for stays out of snapshots, locators and text.
        self.frame_filters: list[Callable[[Any], bool]] = []
        # Each is awaited before seedb closes the tab, to save what only its session can give.
        self.before_closing: list[Callable[[], Awaitable[None]]] = []
        self.last_ref = 0
        self._numbering: asyncio.Handle | None = None
        self.crashed = False
        self._unprepared = False
        self.fault: Error | None = None
        self._attaching: asyncio.Task[None] | None = None
        self._parts: dict[type[Part], Part] = {}
        self._waiters: set[asyncio.Future[None]] = set()
        self._detached = Error(Code.NO_TAB, f"{id} is not attached", "run the command again")

    @property
    def session(self) -> Session:
        """The session of the top frame."""
        if not self.sessions:
            raise self.fault or self._detached
        return self.sessions[0]

    def part(self, kind: type[P]) -> P:
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return cast(P, self._parts[kind])

    def next_ref(self) -> int:
        self.last_ref += 1
        if not self._numbering:
            self._numbering = asyncio.get_running_loop().call_soon(self._numbered)
        return self.last_ref

    @property
    def title(self) -> str:
        """Chrome calls a page that has no title by its address, which says nothing new."""
        title = self.target.title
        return "" if self.target.url.rstrip("/").endswith(f"//{title}") else title

    @property
    def is_taken_over(self) -> bool:
        """True of a popup too, such as that of a login, while the user controls its opener."""
        return self.taken or bool(self.opener and self.opener.is_taken_over)

    @property
    def is_in_users_hands(self) -> bool:
        return self.is_taken_over or (self.owner == USER and not self.users)

    def check(self) -> None:
        if self.fault:
            raise self.fault.with_traceback(None)
        if self.crashed:
            raise self._crash()

    async def is_lost(self) -> bool:
        """Whether it has closed, crashed or been detached. Its session ends a moment before it closes."""
        if not (self.sessions or self.fault):
            closed = asyncio.Event()
            with self.listening("closed", closed.set), contextlib.suppress(TimeoutError):
                await asyncio.wait_for(closed.wait(), _CLOSING_SECONDS)
        return self.crashed or not self.sessions

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        self.users += 1
        self.emit("used")
        try:
            yield
        finally:
            self.users -= 1
            if not self.users:
                self.emit("idle")

    @contextlib.contextmanager
    def listening(self, event: str, listener: Callable[..., Any]) -> Iterator[None]:
        self.on(event, listener)
        try:
            yield
        finally:
            self.remove_listener(event, listener)

    async def attach(self, settings: Settings) -> None:
        self.settings = settings
        if not self._attaching:
            self._attaching = spawn(self._attach())
        await asyncio.shield(self._attaching)

    async def until(self, holds: Callable[[], object], seconds: float | None = None) -> bool:
        """Check after each of the tab's events until it holds. False if the seconds run out first."""
        loop = asyncio.get_running_loop()
        deadline = None if seconds is None else loop.time() + seconds
        while not holds():
            if self.fault or not self.sessions:
                raise self.fault or self._detached
            left = None if deadline is None else deadline - loop.time()
            if left is not None and left <= 0:
                return False
            self._waiters.add(woken := loop.create_future())
            try:
                await asyncio.wait([woken], timeout=left)
            finally:
                self._waiters.discard(woken)
        return True

    def wake(self) -> None:
        """Make `until` look again."""
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    def is_at_work(self) -> bool:
        """True while a command uses it, or something such as a route or a trace goes on in it."""
        return bool(self.users) or any(part.needs_session() for part in self._parts.values())

    def end(self, fault: Error) -> None:
        self.fault = fault
        if self.sessions:
            self.sessions[0].close(fault)
        self.wake()
        self.emit("closed")

    def _numbered(self) -> None:
        self._numbering = None
        self.emit("numbered")

    async def _attach(self) -> None:
        try:
            session = await self.browser.attach(self.target.key, own=self.owner != USER)
            ready = asyncio.gather(*self._adopt(session))
            if not (await asyncio.wait([ready], timeout=_SETTING_UP_SECONDS))[0]:
                # Only this makes Chrome tell of a crash that came before the session.
                session.send("Inspector.enable")
            await ready
        except Error:
            if not self.sessions:
                self._attaching = None
                raise
            # A navigation can overtake the set-up, whose commands hold for the next document as well.
            # A crash loses them.
            self._unprepared = self.crashed

    def _adopt(self, session: Session) -> list[Awaitable[Any]]:
        self.sessions.append(session)
        session.on("event", lambda method, params: self._relay(method, params, session))
        session.on("closed", lambda: self._drop(session))
        return self._prepare(session)

    def _prepare(self, session: Session) -> list[Awaitable[Any]]:
        ready = [reply for kind in Part.kinds for reply in self.part(kind).prepare(session)]
        children = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
        ready.append(session.send("Target.setAutoAttach", **children))
        return ready

    def _drop(self, session: Session) -> None:
        self.sessions.remove(session)
        if session.kind == "page":
            self._attaching = None
            self._detached = session.fault or self._detached
        self.emit("dropped", session)
        self.wake()

    def _relay(self, method: str, params: Json, session: Session) -> None:
        if method == "Target.attachedToTarget":
            child = session.child(params["sessionId"], params["targetInfo"]["type"])
            self._adopt(child)
            child.send("Runtime.runIfWaitingForDebugger")
        elif method == "Relay.reattached":
            # Chrome threw the extension out for a moment, and forgot all that the session had set up.
            session.fail_pending(DocumentGone())
            while session.children:
                session.children.pop().close(DocumentGone())
            self._prepare(session)
        elif method == "Inspector.targetCrashed" and session.kind in ("page", "iframe"):
            self.crashed |= session.kind == "page"
            session.crash = self._crash() if session.kind == "page" else FrameCrashed()
            session.fail_pending(session.crash)
            # Input to a frame travels by the page's session, and would never be acknowledged.
            self.session.fail_pending(session.crash, "Input.")
        elif method == "Inspector.targetReloadedAfterCrash":
            session.crash = None
            if session.kind == "page":
                self.crashed = False
                if self._unprepared:
                    self._unprepared = False
                    self._prepare(session)
        self.emit(method, params, session)
        self.wake()

    def _crash(self) -> Error:
        return Error(
            Code.NO_TAB, f"the page in {self.id} crashed", f"load it again: seedb reload -t {self.id}"
        )
