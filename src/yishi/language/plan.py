"""A parsed program."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from yishi.core.words import say

MAX_CHARACTERS = 200_000
MAX_TURNS = 1_000
MAX_SHARED_TEXT = 5_000_000  # in all units' tasks together, which may each repeat one long text
DEFAULT_ROUNDS = 3
QUIET_ROUNDS = 5
MAX_ROUNDS = 50

Span = tuple[int, int]  # code points; the end is exclusive
Mode = Literal["ask", "consult", "debate"]


@dataclass(frozen=True)
class Fix:
    """Put `text` in place of the span."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Diagnostic:
    code: str
    start: int
    end: int
    args: Mapping[str, object] = field(default_factory=dict)
    fix: Fix | None = None
    severity: Literal["error", "warning"] = "error"
    variant: str = ""  # where one code has several wordings

    @property
    def message(self) -> str:
        return say(f"diagnostic.{self.variant or self.code}", **self.args)

    def to_json(self) -> dict[str, Any]:
        fix = vars(self.fix) if self.fix else None
        place = {"start": self.start, "end": self.end}
        return {"code": self.code, "severity": self.severity, **place, "message": self.message, "fix": fix}


@dataclass(frozen=True)
class Ref:
    """`#thread>>@role`, `#thread>>anchor`, or with neither a bare `#name`."""

    thread: str
    span: Span
    role: str | None = None
    anchor: str | None = None

    @property
    def bare(self) -> bool:
        return self.role is None and self.anchor is None


@dataclass(frozen=True)
class Prose:
    """Text for a model, and the references that stand in it."""

    text: str = ""
    refs: tuple[Ref, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.text.strip())

    def joined(self, separator: str, other: "Prose") -> "Prose":
        if not (self and other):
            return self or other
        return Prose(self.text + separator + other.text, self.refs + other.refs)


@dataclass(frozen=True)
class Mount:
    name: str
    span: Span


@dataclass(frozen=True)
class Member:
    name: str  # `#tag` stands for every role with that tag
    span: Span  # of `@name`, without its mounts
    persona: str = ""
    stance: Prose = Prose()
    knowledge: tuple[Mount, ...] = ()
    skills: tuple[Mount, ...] = ()
    params: Mapping[str, float | str] = field(default_factory=dict)
    model_span: Span = (0, 0)

    def to_json(self) -> dict[str, Any]:
        mounts = {"knowledge": [m.name for m in self.knowledge], "skills": [m.name for m in self.skills]}
        fields = {"persona": self.persona, "stance": self.stance.text, **mounts, "params": dict(self.params)}
        return {"name": self.name} | {key: value for key, value in fields.items() if value}


@dataclass(frozen=True)
class Unit:
    mode: Mode
    members: tuple[Member, ...]
    task: Prose = Prose()
    rounds: int = 1

    @property
    def refs(self) -> tuple[Ref, ...]:
        return self.task.refs + tuple(ref for member in self.members for ref in member.stance.refs)

    @property
    def span(self) -> Span:
        return self.members[0].span[0], self.members[-1].span[1]

    def turns(self, closes: bool) -> int:
        return len(self.members) * self.rounds + (closes and self.mode != "ask")

    def calls(self, closes: bool) -> int:
        """At worst, every debate turn is sent back once."""
        return self.turns(closes) + (self.turns(False) if self.mode == "debate" else 0)

    def to_json(self) -> dict[str, Any]:
        refs = [
            {"thread": ref.thread} | ({"role": ref.role} if ref.role else {"anchor": ref.anchor})
            for ref in self.refs
            if not ref.bare
        ]
        unit = {"mode": self.mode, "members": [member.to_json() for member in self.members], "task": self.task.text}
        return unit | ({"rounds": self.rounds} if self.mode != "ask" else {}) | ({"refs": refs} if refs else {})


@dataclass(frozen=True)
class Step:
    sees: Literal["all", "previous"]
    units: tuple[Unit, ...]


@dataclass(frozen=True)
class Plan:
    """A program's brief and steps, with every problem found in it."""

    opening: Prose = Prose()
    steps: tuple[Step, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def brief(self) -> str:
        return self.opening.text

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(d for d in self.diagnostics if d.severity == "error")

    @property
    def refs(self) -> list[Ref]:
        """Each reference once, though units that share a text share its references."""
        texts = [self.opening, *(p for u, _ in self.units() for p in (u.task, *(m.stance for m in u.members)))]
        distinct = {id(prose.refs): prose.refs for prose in texts}
        return list({ref.span: ref for refs in distinct.values() for ref in refs}.values())

    def closes(self, step: int) -> bool:
        """Whether groups in this step (counted from 0) end with a conclusion of their own."""
        return step + 1 == len(self.steps) or self.steps[step + 1].sees != "previous"

    def units(self) -> Iterator[tuple[Unit, bool]]:
        return ((unit, self.closes(index)) for index, step in enumerate(self.steps) for unit in step.units)

    @property
    def max_turns(self) -> int:
        return sum(unit.turns(closes) for unit, closes in self.units()) if self.steps else int(bool(self.opening))

    @property
    def max_calls(self) -> int:
        """Retries after a failure aside. A program with no call takes one for the router and one for the answer."""
        return sum(unit.calls(closes) for unit, closes in self.units()) if self.steps else 2 * self.max_turns

    def to_json(self) -> dict[str, Any]:
        return {
            "brief": self.brief,
            "steps": [
                {"sees": step.sees, "units": [unit.to_json() for unit in step.units], "closes": self.closes(index)}
                for index, step in enumerate(self.steps)
            ],
            "diagnostics": [diagnostic.to_json() for diagnostic in self.diagnostics],
            "max_turns": self.max_turns,
            "max_calls": self.max_calls,
        }
