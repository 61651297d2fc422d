"""A run as plain JSON values. These shapes are public."""

from collections.abc import Iterable
from typing import TypedDict

from yishi.core.words import say
from yishi.runs.journal import Row, Status
from yishi.runs.registry import Run
from yishi.runs.turn import Turn, as_turn

PROPOSED = "propose/tasks"


class TurnView(TypedDict):
    anchor: int
    role: str
    step: int
    round: int
    text: str
    closing: bool
    mark: str | None


class UsageView(TypedDict):
    calls: int
    input_tokens: int
    output_tokens: int


class RunView(TypedDict):
    id: str
    thread: str
    status: str
    reason: str | None
    result: str | None
    turns: list[TurnView]
    usage: UsageView
    tasks: list[str]


def turns_of(run_id: int, rows: Iterable[Row]) -> list[Turn]:
    return sorted((as_turn(run_id, row.anchor, row.data) for row in rows if row.anchor), key=lambda turn: turn.order)


def conclusion(turns: list[Turn]) -> list[Turn]:
    """The last word of each unit in the last step."""
    return list({turn.unit: turn for turn in turns if turn.step == turns[-1].step}.values())


def run_view(run: Run, rows: dict[str, Row]) -> RunView:
    turns, usages = turns_of(run.id, rows.values()), [row.data["usage"] for row in rows.values() if "usage" in row.data]
    last = conclusion(turns)
    result = last[0].text if len(last) == 1 else "\n\n".join(f"@{turn.role}\n{turn.text}" for turn in last)
    done = run.status is Status.DONE
    return {
        "id": run.name,
        "thread": run.thread,
        "status": run.status.value,
        "reason": None if done else run.reason or say(f"run.reason-{run.status}"),
        "result": result if done else None,
        "turns": [
            TurnView(
                anchor=t.anchor, role=t.role, step=t.step, round=t.round, text=t.text, closing=t.closing, mark=t.mark
            )
            for t in turns
        ],
        "usage": {
            "calls": len(usages),
            "input_tokens": sum(usage["input_tokens"] for usage in usages),
            "output_tokens": sum(usage["output_tokens"] for usage in usages),
        },
        "tasks": rows[PROPOSED].data["tasks"] if PROPOSED in rows else [],
    }
