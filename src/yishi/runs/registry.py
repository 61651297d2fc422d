"""Starting, finding, taking over and stopping runs."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from yishi.core.actors import Actor
from yishi.core.errors import InputError, YishiError
from yishi.ledger.task import numbered
from yishi.runs.journal import Status
from yishi.runs.lease import LEASE, is_held, this_driver
from yishi.store.schema import partials, runs, threads

_UNFINISHED = runs.c.status.in_((Status.RUNNING, Status.INTERRUPTED))


@dataclass(frozen=True)
class Run:
    id: int
    chat_id: int
    thread_id: int
    thread: str
    starter_id: int | None
    known_by: str
    frozen: dict[str, Any]
    status: Status  # a run whose driver has died is interrupted, whatever its row says
    reason: str
    epoch: int

    @property
    def name(self) -> str:
        return f"R-{self.id}"


def load_runs(db: Connection, now: datetime, *conditions: ColumnElement[bool]) -> list[Run]:
    found = []
    query = select(runs, threads.c.name, threads.c.chat_id).join(threads).where(*conditions).order_by(runs.c.id)
    for r in db.execute(query):
        orphaned = r.status == Status.RUNNING and not is_held(r.driver, r.lease_until, now)
        status = Status.INTERRUPTED if orphaned else Status(r.status)
        found.append(
            Run(r.id, r.chat_id, r.thread_id, r.name, r.starter_id, r.known_by, r.frozen, status, r.reason, r.epoch)
        )
    return found


def find_run(db: Connection, now: datetime, name: str) -> Run:
    for run in load_runs(db, now, runs.c.id == numbered(name, "R")):
        return run
    raise InputError("run.unknown", id=name)


def latest_interrupted(db: Connection, now: datetime) -> Run:
    for run in reversed(load_runs(db, now, _UNFINISHED)):
        if run.status is Status.INTERRUPTED:
            return run
    raise YishiError("run.nothing-to-resume")


def create_run(db: Connection, now: datetime, thread_id: int, kind: str, starter: Actor, frozen: dict[str, Any]) -> Run:
    row = {"thread_id": thread_id, "kind": kind, "frozen": frozen, "status": Status.INTERRUPTED, "created_at": now}
    row |= {"starter_id": starter.party.id if starter.party else None, "known_by": starter.known_by}
    run_id = db.execute(insert(runs).returning(runs.c.id), row).scalar_one()
    return take_over(db, now, find_run(db, now, str(run_id)))


def take_over(db: Connection, now: datetime, run: Run) -> Run:
    """Become the run's driver. The new epoch shuts out any earlier one that is only paused."""
    lease = {"status": Status.RUNNING, "reason": "", "driver": this_driver(), "lease_until": now + LEASE}
    same = (runs.c.id == run.id, runs.c.epoch == run.epoch)
    if (
        run.status is Status.RUNNING
        or not db.execute(update(runs).where(*same), lease | {"epoch": run.epoch + 1}).rowcount
    ):
        raise YishiError("run.driven-elsewhere", id=run.name)
    return find_run(db, now, run.name)


def stop_runs(db: Connection, only: Run | None) -> list[str]:
    stop = update(runs).where(_UNFINISHED, *([runs.c.id == only.id] if only else []))
    stopped = sorted(db.scalars(stop.values(status=Status.STOPPED, reason="", driver=None).returning(runs.c.id)))
    db.execute(delete(partials).where(partials.c.run_id.in_(stopped)))
    return [f"R-{run_id}" for run_id in stopped]
