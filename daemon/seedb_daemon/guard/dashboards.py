"""The dashboards that are being served. No command may reach one, since its page can act as the user."""

import contextlib
import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from msgspec import Struct

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.protocol.live import DashboardServing
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.util.hosts import host_of

_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]")
_WRAPPERS = re.compile(r"^((view-source|blob):)+", re.I)


class _Server(Struct):
    port: int
    pid: int
    # When that process started, since a pid is used again.
    started: float


class _StoredServers(files.Stored):
    servers: list[_Server] = []


class Dashboards(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.served: list[DashboardServing] = []
        # On disk, so that a dashboard is not open to agents between a daemon's start and its reconnecting.
        self._file = daemon.places.state / "dashboards.json"
        self._servers: list[_Server] = []

    def __bool__(self) -> bool:
        return bool(self._servers)

    async def start(self) -> None:
        stored = files.load_or_set_aside(self._file, _StoredServers) or _StoredServers()
        self._servers = [one for one in stored.servers if _start_of(one.pid) == one.started]

    @contextlib.contextmanager
    def serving(self, dashboard: DashboardServing) -> Iterator[None]:
        port = dashboard.port
        self.served.append(dashboard)
        self._replace(port, _Server(port, dashboard.pid, _start_of(dashboard.pid) or 0))
        try:
            yield
        finally:
            self.served.remove(dashboard)
            if not self.daemon.stopping.is_set() and all(one.port != port for one in self.served):
                self._replace(port)

    def _replace(self, port: int, *servers: _Server) -> None:
        self._servers = [*(one for one in self._servers if one.port != port), *servers]
        with contextlib.suppress(OSError):
            files.save(self._file, _StoredServers(servers=self._servers))

    def includes(self, url: str | None) -> bool:
        if not (url and self._servers and _LOOPBACK.fullmatch(host_of(url))):
            return False
        try:
            port = urlsplit(_WRAPPERS.sub("", url.strip()).replace("\\", "/")).port or 80
        except ValueError:
            return False
        return any(one.port == port for one in self.served) or any(
            one.port == port and _start_of(one.pid) == one.started for one in self._servers
        )


def _start_of(pid: int) -> float | None:
    import psutil  # Few daemons need it.

    try:
        return psutil.Process(pid).create_time()
    except psutil.Error:
        return None


def own_dashboard() -> Error:
    return Error(Code.DENIED, "that is seedb's own dashboard, which only the user may use", "leave it alone")
