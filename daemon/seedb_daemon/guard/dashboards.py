"""The dashboards that are being served. No command may reach one, since its page can act as the user."""

import contextlib
import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from seedb.common.errors import Code, Error
from seedb.protocol.live import DashboardServing
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.util.hosts import host_of

_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]")
_WRAPPERS = re.compile(r"^((view-source|blob):)+", re.I)


class Dashboards(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.served: list[DashboardServing] = []

    @contextlib.contextmanager
    def serving(self, dashboard: DashboardServing) -> Iterator[None]:
        self.served.append(dashboard)
        try:
            yield
        finally:
            self.served.remove(dashboard)

    def includes(self, url: str | None) -> bool:
        if not (url and self.served and _LOOPBACK.fullmatch(host_of(url))):
            return False
        try:
            port = urlsplit(_WRAPPERS.sub("", url.strip()).replace("\\", "/")).port or 80
        except ValueError:
            return False
        return any(one.port == port for one in self.served)


def own_dashboard() -> Error:
    return Error(Code.DENIED, "that is seedb's own dashboard, which only the user may use", "leave it alone")
