"""One worker's changes to the items of a job.

The queue delivers an item at least once. These transactions see that it finishes once, and writes once.
"""

from collections.abc import Callable

import msgspec
import sqlalchemy as sa

from seedb_daemon.jobs.database import items, workers
from seedb_daemon.jobs.items import FinishedItem, Input, Item, NewItem, Outcome, Output, State
from seedb_daemon.jobs.store import IN_FLIGHT, Job, Store

# Finished items are read this many at a time.
_PAGE = 16
# Queues the item of this number, as a part of the transaction.
Enqueue = Callable[[sa.Connection, int], None]


class Claim(Item):
    turn: int


class Ledger:
    """Each method is one transaction, for `Database.run`."""

    def __init__(self, store: Store, job: Job, worker: str) -> None:
        self._store, self._job, self._worker = store, job, worker
        self._mine = items.c.job == job.id

    def beat(self, connection: sa.Connection, slots: int) -> None:
        self._store.lock(connection, self._job)
        now = self._store.database.now()
        beating = workers.update().where(workers.c.id == self._worker).values(heartbeat=now)
        if not connection.execute(beating).rowcount:
            row = {"id": self._worker, "job": self._job.id, "machine": self._store.machine, "slots": slots}
            connection.execute(workers.insert().values(**row, heartbeat=now))
        self._store.give_up_writes(connection, self._job)

    def leave(self, connection: sa.Connection) -> None:
        self._store.lock(connection, self._job)
        connection.execute(workers.delete().where(workers.c.id == self._worker))
        self._store.give_up_writes(connection, self._job)

    def admit(self, connection: sa.Connection, window: int, enqueue: Enqueue) -> bool:
        """Hand the next items to the queue, until it holds `window` of them. False if none is left to run.

        They are held back because a limit or a level depends on how the earlier ones end.
        """
        job = self._store.lock(connection, self._job)
        levels = connection.scalars(
            sa.select(items.c.level).where(self._mine, items.c.state.in_(IN_FLIGHT))
        ).all()
        room = min(window, job.most - job.done if job.most else window) - len(levels)
        if room <= 0:
            return bool(levels)
        new = sa.select(items.c.number, items.c.level)
        new = new.where(self._mine, items.c.state == State.NEW).order_by(items.c.level, items.c.number)
        rows = connection.execute(new.limit(room)).all()
        lowest = min([*levels, *(row.level for row in rows)], default=0)
        if admitted := [row.number for row in rows if row.level == lowest]:
            chosen = items.update().where(self._mine, items.c.number.in_(admitted))
            connection.execute(chosen.values(state=State.QUEUED))
        for number in admitted:
            enqueue(connection, number)
        return bool(levels or rows)

    def queued(self, connection: sa.Connection) -> list[tuple[int, int]]:
        """The number and turn of each item that was handed to the queue."""
        rows = sa.select(items.c.number, items.c.turn).where(self._mine, items.c.state == State.QUEUED)
        return [(number, turn) for number, turn in connection.execute(rows)]

    def admit_again(self, connection: sa.Connection, queued: list[tuple[int, int]]) -> None:
        self._store.lock(connection, self._job)
        unchanged = sa.tuple_(items.c.number, items.c.turn).in_(queued), items.c.state == State.QUEUED
        connection.execute(
            items.update().where(self._mine, *unchanged).values(state=State.NEW, turn=items.c.turn + 1)
        )

    def claim(self, connection: sa.Connection, number: int) -> Claim | None:
        """Take an item that the queue delivered. None if it has finished, or may have written."""
        self._store.lock(connection, self._job)
        this = sa.and_(self._mine, items.c.number == number, items.c.state == State.QUEUED)
        if not (row := connection.execute(sa.select(items.c.input, items.c.turn).where(this)).first()):
            return None
        connection.execute(items.update().where(this).values(worker=self._worker, turn=row.turn + 1))
        return Claim(number, msgspec.json.decode(row.input, type=Input), row.turn + 1)

    def begin_writing(self, connection: sa.Connection, claim: Claim) -> bool:
        """False if the item is no longer this worker's."""
        self._store.lock(connection, self._job)
        marking = items.update().where(self._held(claim), items.c.state.in_(IN_FLIGHT))
        return bool(connection.execute(marking.values(state=State.WRITING)).rowcount)

    def take_back_writing(self, connection: sa.Connection, claim: Claim) -> None:
        """The item is known to have written nothing after all."""
        self._store.lock(connection, self._job)
        marked = items.update().where(self._held(claim), items.c.state == State.WRITING)
        connection.execute(marked.values(state=State.QUEUED))

    def finish(self, connection: sa.Connection, claim: Claim, outcome: Outcome, output: bytes) -> None:
        """A worker that was taken for dead may still replace `unknown` with what happened."""
        store, job, state = self._store, self._job, outcome.state
        store.lock(connection, job)
        unfinished = items.c.state.in_([*IN_FLIGHT, State.UNKNOWN])
        if connection.scalar(sa.select(items.c.number).where(self._held(claim), unfinished)):
            alias = [NewItem(outcome.alias, claim.input)] if outcome.alias else []
            if alias and not store.add_unseen(connection, job, alias, State.AUXILIARY):
                state, output = State.AUXILIARY, msgspec.json.encode(Output())
            store.finish(connection, job, claim.number, state, output)
        # Whoever holds the item: a worker reports a link only the first time that it sees it.
        if outcome.found:
            store.add_unseen(connection, job, outcome.found)

    def finished_after(
        self, connection: sa.Connection, position: int, ordered: bool
    ) -> list[tuple[int, FinishedItem]]:
        """The next finished items with their positions: by number up to a gap, or else as they finished."""
        column = items.c.number if ordered else items.c.place
        rows = items.select().where(self._mine, column > position).order_by(column).limit(_PAGE)
        found = []
        for row in connection.execute(rows).all():
            if row.place is None:
                break
            given = msgspec.json.decode(row.input, type=Input)
            item = FinishedItem(
                row.number, given, State(row.state), msgspec.json.decode(row.output, type=Output)
            )
            found.append((row.number if ordered else row.place, item))
        return found

    def _held(self, claim: Claim) -> sa.ColumnElement[bool]:
        ours = items.c.turn == claim.turn, items.c.worker == self._worker
        return sa.and_(self._mine, items.c.number == claim.number, *ours)
