"""A council from start to finish, in the foreground: freeze it, hold its lease, and say how it ended."""

import asyncio
from collections.abc import Coroutine, Mapping
from contextlib import closing
from typing import Any

from yishi.core.background import BackgroundLoop
from yishi.councils import proposals
from yishi.councils.driver import Council, Watcher
from yishi.councils.script import Script
from yishi.councils.views import PROPOSED, conclusion, turns_of
from yishi.ledger.book import Book, Ledger
from yishi.models.calls import CallFailed, Endpoint
from yishi.runs.journal import Halted, Journal, Status
from yishi.runs.registry import Run
from yishi.runs.threads import briefs_in, turns_in

_POLL_SECONDS = 0.1  # how soon a stop is noticed
_POLLS_PER_HEARTBEAT = 10


def drive(ledger: Ledger, run: Run, endpoints: Mapping[str, Endpoint], watch: Watcher) -> None:
    """Returns when the run is done, stopped, or interrupted. The caller has taken its lease."""
    journal = Journal(ledger.database, ledger.clock, run.id, run.epoch)
    status, reason = Status.INTERRUPTED, ""
    try:
        from yishi.models.client import ChatCalls

        async def work() -> None:
            calls = ChatCalls(endpoints, ledger.settings.calls)
            try:
                script = Script.model_validate(run.frozen)
                with ledger.database.read() as db:
                    history = [turn for turn in turns_in(db, run.thread_id) if turn.anchor <= script.history_until]
                    council = Council(script, journal, calls, history, briefs_in(db, run.thread_id), watch)
                await _while_leased(journal, council, _perform(ledger, run, script, journal, council))
            finally:
                await calls.close()

        with closing(BackgroundLoop()) as loop:
            loop.run(work())
        status = Status.DONE
    except CallFailed as failure:
        reason = str(failure)
    except Halted:
        pass  # whoever halted it has set its status, and the release below then changes nothing
    finally:
        journal.release(status, reason)


async def _perform(ledger: Ledger, run: Run, script: Script, journal: Journal, council: Council) -> None:
    await council.run()
    last = [turn for turn in conclusion(turns_of(run.id, journal.rows.values())) if turn.text]
    if script.propose and last and PROPOSED not in journal.rows:
        found = proposals.proposals_in(await council.call_once("propose", proposals.extraction(script, last)), last)
        journal.save_with(PROPOSED, lambda db: {"tasks": proposals.open_tasks(Book(ledger, db), run, found)})


async def _while_leased(journal: Journal, council: Council, work: Coroutine[Any, Any, None]) -> None:
    task, polls = asyncio.create_task(work), 0
    try:
        while not (await asyncio.wait([task], timeout=_POLL_SECONDS))[0]:
            polls += 1
            if polls % _POLLS_PER_HEARTBEAT:
                journal.check()
            else:
                journal.heartbeat(council.writing)
        task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
