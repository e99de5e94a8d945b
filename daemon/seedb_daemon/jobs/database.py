"""The database that holds jobs: a SQLite file of this home, or a Postgres server that machines share."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.common.quoting import one_line
from seedb_daemon.jobs.items import FORMAT

T = TypeVar("T")
_POSTGRES_THREADS = 4
_SETUP_LOCK = 0x5EEDB

_schema = sa.MetaData()
formats = sa.Table("seedb_format", _schema, sa.Column("format", sa.Integer, primary_key=True))
jobs = sa.Table(
    "seedb_jobs",
    _schema,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    sa.Column("created", sa.Text, nullable=False),
    sa.Column("spec", sa.LargeBinary, nullable=False),
    # It ends once so many items are done.
    sa.Column("most", sa.BigInteger),
    sa.Column("added", sa.Integer, nullable=False, default=0),
    sa.Column("finished", sa.Integer, nullable=False, default=0),
    sa.Column("done", sa.Integer, nullable=False, default=0),
)
items = sa.Table(
    "seedb_items",
    _schema,
    sa.Column("job", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("level", sa.Integer, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    # Raised whenever the item changes hands, so that a worker that lost it can change it no more.
    sa.Column("turn", sa.Integer, nullable=False, default=0),
    sa.Column("worker", sa.Text),
    # Its place in the order of finishing.
    sa.Column("place", sa.Integer),
    sa.Column("input", sa.LargeBinary, nullable=False),
    sa.Column("output", sa.LargeBinary),
    sa.Index("seedb_items_by_key", "job", "key"),
    sa.Index("seedb_items_by_state", "job", "state", "level", "number"),
    sa.Index("seedb_items_by_place", "job", "place"),
)
workers = sa.Table(
    "seedb_workers",
    _schema,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("machine", sa.Text, nullable=False),
    # How many items it runs at a time.
    sa.Column("slots", sa.Integer, nullable=False),
    sa.Column("heartbeat", sa.Double, nullable=False),
)
hosts = sa.Table(
    "seedb_hosts",
    _schema,
    sa.Column("host", sa.Text, primary_key=True),
    # When the next request to it may start.
    sa.Column("opens", sa.Double, nullable=False),
)


class Database:
    def __init__(self, place: Path | str) -> None:
        self.is_shared = isinstance(place, str)
        if isinstance(place, str):
            self.url = _postgres_url(place)
            self.name = f"the job store at {self.url.host or 'the local socket'}"
            self._engine = sa.create_engine(self.url, pool_pre_ping=True, hide_parameters=True)
        else:
            files.private_folder(place.parent)
            place.touch(mode=0o600)
            self.url, self.name = sa.URL.create("sqlite", database=str(place)), str(place)
            self._engine = sa.create_engine(self.url, connect_args={"timeout": 60}, hide_parameters=True)
        self._threads = ThreadPoolExecutor(_POSTGRES_THREADS if self.is_shared else 1)

    async def prepare(self) -> None:
        await self.run(self._create_tables)

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        """`work(connection, *arguments)` as one transaction. Once begun, cancelling does not stop it."""

        def transact() -> T:
            with self._engine.begin() as connection:
                return work(connection, *arguments)

        return await self.in_thread(transact)

    async def in_thread(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        except SQLAlchemyError as fault:
            raise self.failure(str(getattr(fault, "orig", None) or fault)) from None

    def failure(self, cause: str) -> Error:
        message = f"{self.name} failed: {one_line(cause, 300)}"
        if self.is_shared:
            return Error(Code.NETWORK, message, "check the setting `jobs`, then run the command again")
        return Error(Code.DAEMON, message, "check the free space; if the file is damaged, move it away")

    def now(self) -> sa.ColumnElement[float]:
        """The time in seconds by the database's clock, since those of machines differ."""
        if self.is_shared:
            return sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)
        return sa.literal(time.time())

    def close(self) -> None:
        self._threads.submit(self._engine.dispose)
        self._threads.shutdown(wait=False)

    def _create_tables(self, connection: sa.Connection) -> None:
        if self.is_shared:
            # Several machines may be the first at once.
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_SETUP_LOCK)))
        else:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        formats.create(connection, checkfirst=True)
        if version := connection.scalar(sa.select(formats.c.format)):
            files.check_format(self.name, version, FORMAT, Code.DAEMON)
        else:
            connection.execute(formats.insert().values(format=FORMAT))
            _schema.create_all(connection)


def _postgres_url(address: str) -> sa.URL:
    try:
        url = sa.make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if not url or url.drivername not in ("postgres", "postgresql"):
        hint = "write it as postgresql://USER:PASSWORD@HOST/DATABASE, or remove it for a local store"
        raise Error(Code.USAGE, "the setting `jobs` is not a Postgres address", hint)
    return url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
