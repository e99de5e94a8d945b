"""Whole jobs in the database: making, counting, retrying and removing them."""

import itertools
import secrets
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec
import sqlalchemy as sa
from msgspec import Struct
from sqlalchemy.dialects import postgresql, sqlite

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.jobs import FailedItem, JobInfo
from seedb_daemon.jobs.database import Database, items, jobs, workers
from seedb_daemon.jobs.items import Input, NewItem, Output, Spec, State, no_such_job

IN_FLIGHT = (State.QUEUED, State.WRITING)
# Nothing on a site depends on an item in one of these states, so a later run may give it another input.
_REPLACEABLE = (State.NEW, State.QUEUED, State.FAILED, State.SKIPPED)
_BATCH = 500
_INTERRUPTED = Error(
    Code.INCOMPLETE,
    "it was interrupted when it may have written, so its outcome is unknown",
    "see what happened on the site; `seedb job retry NAME --unknown` runs it again",
)


class Job(Struct):
    id: str
    name: str
    created: str
    spec: Spec


class Store:
    """Each method that takes a connection is one transaction, for `Database.run`."""

    def __init__(self, database: Database, machine: str, own_workers: Collection[str]) -> None:
        self.database, self.machine = database, machine
        self._own_workers = own_workers

    def all(self, connection: sa.Connection) -> list[Job]:
        return list(map(_job_of, connection.execute(jobs.select().order_by(jobs.c.created.desc()))))

    def named(self, connection: sa.Connection, name: str) -> Job:
        if not (row := connection.execute(jobs.select().where(jobs.c.name == name)).first()):
            raise no_such_job(name)
        return _job_of(row)

    def lock(self, connection: sa.Connection, job: Job) -> sa.Row[Any]:
        """The job's row. Every change to a job starts here, so changes happen one after another."""
        if not connection.execute(jobs.update().where(jobs.c.id == job.id).values(done=jobs.c.done)).rowcount:
            raise no_such_job(job.name)
        return connection.execute(jobs.select().where(jobs.c.id == job.id)).one()

    def open(
        self,
        connection: sa.Connection,
        name: str,
        spec: Spec,
        most: int | None,
        given: Iterable[NewItem],
        ordered: bool,
    ) -> Job:
        """Make the job, or check that it is the same one, and bring its items up to date with `given`."""
        row = {"id": secrets.token_hex(8), "name": name, "spec": msgspec.json.encode(spec)}
        insert = (postgresql if self.database.is_shared else sqlite).insert(jobs).on_conflict_do_nothing()
        connection.execute(insert, {**row, "created": datetime.now(UTC).isoformat(timespec="milliseconds")})
        job = self.named(connection, name)
        if job.spec.identity != spec.identity:
            message = f"the job {name} is `{job.spec.title}`, and this command or its arguments differ"
            raise Error(Code.BAD_VALUE, message, f"choose another name, or start over: seedb job rm {name}")
        self.lock(connection, job)
        connection.execute(jobs.update().where(jobs.c.id == job.id).values(spec=row["spec"], most=most))
        if ordered:
            self._match_items(connection, job, given)
        else:
            self.add_unseen(connection, job, given)
        return msgspec.structs.replace(job, spec=spec)

    def add_unseen(
        self, connection: sa.Connection, job: Job, given: Iterable[NewItem], state: State = State.NEW
    ) -> int:
        """Add the items whose keys are new, up to the limit, and give their number. The job is locked."""
        before = count = connection.execute(sa.select(jobs.c.added).where(jobs.c.id == job.id)).scalar_one()
        for batch in _batches(given):
            unseen = {item.key: item for item in batch}
            known = sa.select(items.c.key).where(items.c.job == job.id, items.c.key.in_(unseen))
            for key in connection.scalars(known):
                del unseen[key]
            added = list(unseen.values())[: max(0, limits.JOB_ITEMS - count)]
            _insert(connection, job, enumerate(added, count + 1), state)
            count += len(added)
        if count != before:
            connection.execute(jobs.update().where(jobs.c.id == job.id).values(added=count))
        return int(count - before)

    def _match_items(self, connection: sa.Connection, job: Job, given: Iterable[NewItem]) -> None:
        """Items are known by their places. One that has run must be in its place, unchanged."""
        count, mine = 0, items.c.job == job.id
        for batch in _batches(given):
            numbered = dict(enumerate(batch, count + 1))
            span = items.c.number.between(count + 1, count + len(batch))
            stored = sa.select(items.c.number, items.c.key, items.c.state).where(mine, span)
            for number, key, state in connection.execute(stored.order_by(items.c.number)).all():
                item = numbered.pop(number)
                if key != item.key:
                    if state not in _REPLACEABLE:
                        raise _input_changed(job, number, "is now different")
                    changed = {"key": item.key, "input": msgspec.json.encode(item.input), **_afresh()}
                    connection.execute(items.update().where(mine, items.c.number == number).values(changed))
            _insert(connection, job, numbered.items(), State.NEW)
            count += len(batch)
        surplus = sa.and_(mine, items.c.number > count)
        ran = sa.select(sa.func.min(items.c.number)).where(surplus, items.c.state.not_in(_REPLACEABLE))
        if missing := connection.scalar(ran):
            raise _input_changed(job, missing, f"is missing, as there are now {count:,}")
        connection.execute(items.delete().where(surplus))
        connection.execute(jobs.update().where(jobs.c.id == job.id).values(added=count))

    def live_workers(self, connection: sa.Connection, job: Job) -> dict[str, int]:
        """The slots of each worker. Those of this machine need no heartbeat to be known dead or alive."""
        beats = workers.c.heartbeat > self.database.now() - limits.JOB_WORKER_SECONDS
        rows = sa.select(workers.c.id, workers.c.slots, workers.c.machine, beats).where(
            workers.c.job == job.id
        )
        return {
            id: slots
            for id, slots, machine, is_fresh in connection.execute(rows)
            if (id in self._own_workers if machine == self.machine else is_fresh)
        }

    def give_up_writes(self, connection: sa.Connection, job: Job) -> None:
        """Items whose workers went away while writing become `unknown`."""
        writing = sa.select(items.c.number, items.c.worker)
        writing = writing.where(items.c.job == job.id, items.c.state == State.WRITING)

        def abandoned() -> list[int]:
            rows = connection.execute(writing).all()
            live = self.live_workers(connection, job) if rows else {}
            return [number for number, worker in rows if worker not in live]

        if abandoned():
            self.lock(connection, job)
            error = {**_INTERRUPTED.to_dict(), "hint": _INTERRUPTED.hint.replace("NAME", job.name)}
            for number in abandoned():
                self.finish(connection, job, number, State.UNKNOWN, msgspec.json.encode(Output(error=error)))

    def finish(self, connection: sa.Connection, job: Job, number: int, state: State, output: bytes) -> None:
        """The job is locked."""
        counted = {"finished": jobs.c.finished + 1, "done": jobs.c.done + int(state is State.DONE)}
        connection.execute(jobs.update().where(jobs.c.id == job.id).values(counted))
        place = sa.select(jobs.c.finished).where(jobs.c.id == job.id).scalar_subquery()
        this = items.update().where(items.c.job == job.id, items.c.number == number)
        connection.execute(this.values(state=state, output=output, place=place))

    def counts(self, connection: sa.Connection, job: Job) -> Counter[str]:
        by_state = sa.select(items.c.state, sa.func.count()).where(items.c.job == job.id)
        return Counter(dict(connection.execute(by_state.group_by(items.c.state)).tuples().all()))

    def info(self, connection: sa.Connection, job: Job) -> JobInfo:
        self.give_up_writes(connection, job)
        counts, live = self.counts(connection, job), self.live_workers(connection, job)
        waiting = sum(counts[state] for state in (State.NEW, *IN_FLIGHT))
        if most := connection.scalar(sa.select(jobs.c.most).where(jobs.c.id == job.id)):
            waiting = max(0, min(waiting, most - counts[State.DONE]))
        status: Literal["running", "stopped"] = "running" if live else "stopped"
        return JobInfo(
            name=job.name,
            command=job.spec.title,
            status=status if waiting else "finished",
            done=counts[State.DONE],
            failed=counts[State.FAILED],
            unknown=counts[State.UNKNOWN],
            waiting=waiting,
            skipped=counts[State.SKIPPED],
            workers=len(live),
            created=datetime.fromisoformat(job.created).isoformat(timespec="seconds"),
        )

    def failures(self, connection: sa.Connection, job: Job, limit: int) -> list[FailedItem]:
        rows = items.select().where(items.c.job == job.id, items.c.state.in_([State.FAILED, State.UNKNOWN]))
        return [
            FailedItem(
                item=row.number,
                status=row.state,
                input=msgspec.json.decode(row.input, type=Input).value,
                error=msgspec.json.decode(row.output, type=Output).error or {},
            )
            for row in connection.execute(
                rows.order_by(items.c.state.desc(), items.c.number).limit(limit or None)
            )
        ]

    def values(self, connection: sa.Connection, job: Job) -> list[Any]:
        rows = sa.select(items.c.input).where(items.c.job == job.id).order_by(items.c.number)
        return [msgspec.json.decode(data, type=Input).value for data in connection.scalars(rows)]

    def retry(self, connection: sa.Connection, job: Job, unknown_too: bool) -> None:
        self.lock(connection, job)
        self.give_up_writes(connection, job)
        states = [State.FAILED, State.UNKNOWN] if unknown_too else [State.FAILED]
        connection.execute(
            items.update().where(items.c.job == job.id, items.c.state.in_(states)).values(_afresh())
        )

    def remove(self, connection: sa.Connection, job: Job) -> None:
        self.lock(connection, job)
        if self.live_workers(connection, job):
            raise Error(Code.BAD_VALUE, f"the job {job.name} is running", "stop its commands first")
        connection.execute(items.delete().where(items.c.job == job.id))
        connection.execute(workers.delete().where(workers.c.job == job.id))
        connection.execute(jobs.delete().where(jobs.c.id == job.id))


def _job_of(row: sa.Row[Any]) -> Job:
    return Job(row.id, row.name, row.created, msgspec.json.decode(row.spec, type=Spec))


def _afresh() -> dict[str, Any]:
    return {"state": State.NEW, "turn": items.c.turn + 1, "worker": None, "place": None, "output": None}


def _batches(given: Iterable[NewItem]) -> Iterable[list[NewItem]]:
    rest = iter(given)
    return iter(lambda: list(itertools.islice(rest, _BATCH)), [])


def _insert(connection: sa.Connection, job: Job, new: Iterable[tuple[int, NewItem]], state: State) -> None:
    common = {"job": job.id, "state": state}
    if rows := [
        {
            **common,
            "number": number,
            "key": one.key,
            "level": one.level,
            "input": msgspec.json.encode(one.input),
        }
        for number, one in new
    ]:
        connection.execute(items.insert(), rows)


def _input_changed(job: Job, number: int, how: str) -> Error:
    message = f"input {number:,} has run in the job {job.name} and {how}; nothing was run"
    hint = "give the same input, with any additions at its end; or choose another name for the job"
    return Error(Code.BAD_VALUE, message, hint)
