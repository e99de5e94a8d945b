"""The job stores that this daemon has open, and its workers."""

import asyncio
import importlib
import secrets
import socket
from pathlib import Path
from typing import TYPE_CHECKING

from seedb.common import files
from seedb.protocol.caller import Caller
from seedb.protocol.jobs import JobInfo
from seedb_daemon.core.daemon import Daemon, Service

if TYPE_CHECKING:
    from seedb_daemon.jobs.store import Store


class _Home(files.Stored):
    id: str


class Jobs(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.workers: set[str] = set()
        # A lock for each job, by its store and name, which the job's own command holds.
        self.running: dict[tuple[str | None, str], asyncio.Lock] = {}
        self._folder = daemon.places.state / "jobs"
        self._file = self._folder / "jobs.sqlite"
        self._stores: dict[Path | str, Store] = {}
        self._opening = asyncio.Lock()

    def has_store(self, caller: Caller) -> bool:
        return bool(caller.settings.jobs) or self._file.exists()

    async def store(self, caller: Caller) -> "Store":
        async with self._opening:
            place = caller.settings.jobs or self._file
            if place in self._stores and not self.has_store(caller):
                self._stores.pop(place).database.close()
            if place not in self._stores:
                self._stores[place] = await self._open(place)
            return self._stores[place]

    def home(self) -> str:
        """This home's id, by which it knows its own jobs in a shared store."""
        file = self._folder / "home.json"
        if not (home := files.load_or_set_aside(file, _Home)):
            files.save(file, home := _Home(id=secrets.token_hex(8)))
        return home.id

    async def close(self) -> None:
        for store in self._stores.values():
            store.database.close()

    async def _open(self, place: Path | str) -> "Store":
        # Their libraries take a second to load, and few daemons need them.
        await asyncio.to_thread(importlib.import_module, "seedb_daemon.jobs.store")
        from seedb_daemon.jobs.database import Database
        from seedb_daemon.jobs.store import Store

        database = await asyncio.to_thread(Database, place)
        try:
            await database.prepare()
        except BaseException:
            database.close()
            raise
        # A home may have been copied to other machines.
        return Store(database, f"{self.home()}@{socket.gethostname()}", self.workers)


def announce(daemon: Daemon, event: str, info: JobInfo) -> None:
    counts = {name: getattr(info, name) for name in ("done", "failed", "unknown", "waiting", "skipped")}
    daemon.events.emit("job", event, id=info.name, outcome=info.status, counts=counts)
