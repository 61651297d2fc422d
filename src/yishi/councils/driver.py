"""Drives a council: replay the journal, make the calls that are missing, and return."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from yishi.core.actors import name_key
from yishi.councils import prompts
from yishi.councils.groups import fault, has_run_dry
from yishi.councils.prompts import Prompter
from yishi.councils.script import Job, Script, Seat, Stage
from yishi.models.calls import CallFailed, Calls, Prompt, Reply
from yishi.models.structured import json_in
from yishi.runs.journal import Journal
from yishi.runs.turn import Turn, as_turn

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """A turn's text so far. It may start again from nothing, if its call is retried or it is sent back."""

    path: str
    role: str
    step: int
    round: int
    rounds: int
    text: str
    anchor: int | None = None  # set once the turn is saved
    mark: str | None = None
    closing: bool = False


Watcher = Callable[[Progress], None]


@dataclass(frozen=True)
class _Place:
    job: Job
    step: int
    unit: int
    round: int = 1
    seat: int = 1
    closing: bool = False

    @property
    def path(self) -> str:
        within = "closing" if self.closing else f"round{self.round}/turn{self.seat}"
        return f"step{self.step}/unit{self.unit}/{within}"


class Council:
    def __init__(
        self,
        script: Script,
        journal: Journal,
        calls: Calls,
        history: list[Turn],
        briefs: dict[int, str],
        watch: Watcher,
    ) -> None:
        self._script, self._journal, self._calls = script, journal, calls
        self._history, self._briefs, self._watch = history, briefs, watch
        self.writing: dict[str, str] = {}

    async def run(self) -> None:
        said: list[Turn] = []
        for number, stage in enumerate(self._script.stages or [await self._route()], start=1):
            seen = self._seen(stage, said)
            jobs = (self._job(_Place(job, number, unit), seen) for unit, job in enumerate(stage.jobs, start=1))
            said += [turn for turns in await _all_or_first_failure(jobs) for turn in turns]

    async def call_once(self, path: str, prompt: Prompt) -> str:
        """A call that is no turn."""
        row = self._journal.rows.get(path) or self._journal.save(path, _saved(await self._calls.complete(prompt)))
        return str(row.data["text"])

    def _seen(self, stage: Stage, said: list[Turn]) -> list[str]:
        script, earlier = self._script, self._history + said
        if stage.sees == "previous":
            last = (earlier[-1].run_id, earlier[-1].step)
            return [prompts.spoken(turn) for turn in earlier if (turn.run_id, turn.step) == last]
        brief = [prompts.block("brief", script.brief)] if script.brief else []
        return [
            *prompts.transcript(self._history, self._briefs),
            *brief,
            *prompts.references(script, script.brief_references),
            *prompts.transcript(said, {}),
        ]

    async def _route(self) -> Stage:
        answer = await self.call_once("route", prompts.routing(self._script))
        chosen = name_key(str((json_in(answer) or {}).get("role", answer)).strip("@`\"'.。 "))
        seat = next((seat for seat in self._script.routes if name_key(seat.name) == chosen), self._script.lead)
        return Stage(sees="all", jobs=[Job(mode="ask", seats=[seat], task="")])

    async def _job(self, place: _Place, seen: list[str]) -> list[Turn]:
        job, prompter = place.job, Prompter(self._script, place.job, seen)
        if job.mode == "ask":
            return [await self._turn(place, job.seats[0], lambda _: prompter.ask(job.seats[0]))]
        turns: list[Turn] = []
        marks: list[list[str | None]] = []
        while len(marks) < job.rounds and not (job.mode == "consult" and has_run_dry(marks)):
            marks.append([])
            for index in range(len(job.seats)):
                turns.append(await self._group_turn(place, prompter, index, len(marks), turns))
                marks[-1].append(turns[-1].mark)
        if job.closes:
            last = _Place(job, place.step, place.unit, len(marks), len(job.seats) + 1, closing=True)
            turns.append(await self._turn(last, self._script.lead, lambda _: prompter.closing(turns)))
        return turns

    async def _group_turn(self, unit: _Place, prompter: Prompter, index: int, round_: int, turns: list[Turn]) -> Turn:
        place = _Place(unit.job, unit.step, unit.unit, round_, index + 1)
        return await self._turn(
            place, unit.job.seats[index], lambda why: prompter.group_turn(index, round_, turns, why), rivals=turns
        )

    async def _turn(
        self, place: _Place, seat: Seat, prompt: Callable[[str | None], Prompt], rivals: Sequence[Turn] | None = None
    ) -> Turn:
        """`rivals` are the turns that this one must add to, if it is a group member's."""

        def show(text: str, anchor: int | None = None, mark: str | None = None) -> None:
            rounds = place.job.rounds if place.job.mode != "ask" else 0
            self._watch(
                Progress(place.path, seat.name, place.step, place.round, rounds, text, anchor, mark, place.closing)
            )

        def stream(text: str) -> None:
            self.writing[place.path] = text
            show(text)

        async def attempt(why: str | None) -> tuple[Reply, str | None]:
            stream("")
            try:
                reply = await self._calls.complete(prompt(why), stream)
            except CallFailed as failure:
                raise CallFailed(f"@{seat.name}: {failure}") from None
            finally:
                del self.writing[place.path]
            if rivals is None:
                return reply, None if reply.text else "empty"
            return reply, fault(reply.text, (turn.text for turn in rivals))

        rows, draft = self._journal.rows, f"{place.path}/draft"
        if place.path not in rows:
            reply, mark = await attempt(rows[draft].data["fault"] if draft in rows else None)
            if mark and rivals is not None and place.job.mode == "debate" and draft not in rows:
                self._journal.save(draft, _saved(reply) | {"fault": mark})
                reply, mark = await attempt(mark)
            self._journal.save(place.path, _saved_turn(place, seat, reply, mark), is_turn=True)
        row = rows[place.path]
        turn = as_turn(self._journal.run_id, row.anchor or 0, row.data)
        show(turn.text, turn.anchor, turn.mark)
        return turn


def _saved(reply: Reply) -> dict[str, Any]:
    return {"text": reply.text, "usage": {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}}


def _saved_turn(place: _Place, seat: Seat, reply: Reply, mark: str | None) -> dict[str, Any]:
    where = {name: value for name, value in vars(place).items() if name != "job"}
    turn = {"role": seat.name, "text": reply.text, "task": place.job.task, **where}
    return {
        "turn": turn | {"mark": mark or ("truncated" if reply.truncated else None)},
        "usage": _saved(reply)["usage"],
    }


async def _all_or_first_failure(jobs: Iterable[Awaitable[T]]) -> list[T]:
    """A failed call lets its siblings finish and be saved. Anything else ends them at once."""

    async def patiently(job: Awaitable[T]) -> T | CallFailed:
        try:
            return await job
        except CallFailed as failure:
            return failure

    running = [asyncio.ensure_future(patiently(job)) for job in jobs]
    try:
        results = await asyncio.gather(*running)
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    if failures := [str(result) for result in results if isinstance(result, CallFailed)]:
        raise CallFailed("\n".join(failures))
    return [result for result in results if not isinstance(result, CallFailed)]
