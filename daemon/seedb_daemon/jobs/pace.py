"""The pace for each host, kept in the database for all the machines of a job."""

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from seedb_daemon.jobs.database import Database, hosts


class DatabasePace:
    """A `SharedPace`. The limiter of DBOS would count items, and one item can make many requests."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def reserve(self, site: str, seconds: float) -> float:
        now = self._database.now()
        return (
            await self._database.run(self._set, site, seconds, sa.func.greatest(hosts.c.opens, now) + seconds)
            - seconds
        )

    async def hold(self, site: str, seconds: float) -> None:
        later = sa.func.greatest(hosts.c.opens, self._database.now() + seconds)
        await self._database.run(self._set, site, seconds, later)

    def _set(
        self, connection: sa.Connection, site: str, seconds: float, opens: sa.ColumnElement[float]
    ) -> float:
        """Move the time at which the host opens, and give the seconds until then."""
        now = self._database.now()
        setting = postgresql.insert(hosts).values(host=site, opens=now + seconds)
        setting = setting.on_conflict_do_update(index_elements=[hosts.c.host], set_={"opens": opens})
        return float(connection.execute(setting.returning(hosts.c.opens - now)).scalar_one())
