"""A run's rows. Each is keyed by its path in the plan, so parallel units replay whatever order they finished in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from yishi.core.clock import Clock
from yishi.runs.lease import LEASE
from yishi.store.database import Database
from yishi.store.schema import journal, partials, runs, threads


class Status(StrEnum):
    RUNNING = "running"
    INTERRUPTED = "interrupted"  # can be resumed
    STOPPED = "stopped"
    DONE = "done"


class Halted(Exception):
    """The run was stopped, or another driver has it now. This one may write nothing more."""


@dataclass(frozen=True)
class Row:
    path: str
    anchor: int | None
    data: dict[str, Any]


def rows_of(db: Connection, run_id: int) -> dict[str, Row]:
    found = db.execute(select(journal).where(journal.c.run_id == run_id).order_by(journal.c.seq))
    return {row.path: Row(row.path, row.anchor, row.data) for row in found}


class Journal:
    """Held by the one driver whose epoch is the run's. Every write checks that it still is."""

    def __init__(self, database: Database, clock: Clock, run_id: int, epoch: int) -> None:
        self._database, self._clock, self.run_id = database, clock, run_id
        self._mine = (runs.c.id == run_id, runs.c.epoch == epoch, runs.c.status == Status.RUNNING)
        with database.read() as db:
            self.rows = rows_of(db, run_id)

    def save(self, path: str, data: dict[str, Any], *, is_turn: bool = False) -> Row:
        return self.save_with(path, lambda _: data, is_turn=is_turn)

    def save_with(self, path: str, effect: Callable[[Connection], dict[str, Any]], *, is_turn: bool = False) -> Row:
        """An effect on this same database commits with its row, so it happens exactly once."""
        with self._database.write() as db:
            advance = update(runs).where(*self._mine).values(last_seq=runs.c.last_seq + 1)
            run = db.execute(advance.returning(runs.c.last_seq, runs.c.thread_id)).first()
            if run is None:
                raise Halted
            anchor = None
            if is_turn:
                thread = update(threads).where(threads.c.id == run.thread_id)
                anchor = db.scalar(
                    thread.values(last_anchor=threads.c.last_anchor + 1).returning(threads.c.last_anchor)
                )
            row = Row(path, anchor, effect(db))
            db.execute(
                insert(journal), {"run_id": self.run_id, "seq": run.last_seq, "recorded_at": self._clock(), **vars(row)}
            )
            db.execute(delete(partials).where(partials.c.run_id == self.run_id, partials.c.path == path))
        self.rows[path] = row
        return row

    def check(self) -> None:
        with self._database.read() as db:
            if db.scalar(select(runs.c.id).where(*self._mine)) is None:
                raise Halted

    def heartbeat(self, writing: Mapping[str, str]) -> None:
        """Renew the lease, and show watchers the turns being written."""
        with self._database.write() as db:
            if not db.execute(update(runs).where(*self._mine).values(lease_until=self._clock() + LEASE)).rowcount:
                raise Halted
            db.execute(delete(partials).where(partials.c.run_id == self.run_id))
            if writing:
                db.execute(
                    insert(partials), [{"run_id": self.run_id, "path": p, "text": t} for p, t in writing.items()]
                )

    def release(self, status: Status, reason: str = "") -> None:
        with self._database.write() as db:
            if db.execute(update(runs).where(*self._mine).values(status=status, reason=reason, driver=None)).rowcount:
                db.execute(delete(partials).where(partials.c.run_id == self.run_id))
