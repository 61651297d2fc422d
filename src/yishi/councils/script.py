"""A checked plan with its roles and references filled in. It is frozen at the start, and is all a resume needs."""

from collections.abc import Callable, Collection, Iterable
from typing import Literal

from pydantic import BaseModel

from yishi.core.actors import name_key
from yishi.core.words import Language
from yishi.language.plan import Member, Mode, Plan, Ref
from yishi.library.roles import FOREIGN_MODELS, LEAD, Role, Roles
from yishi.models.calls import DEFAULT


class Seat(BaseModel):
    name: str
    persona: str
    description: str = ""
    stance: str = ""
    model: str = DEFAULT
    temp: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None


class Job(BaseModel):
    mode: Mode
    seats: list[Seat]
    task: str
    rounds: int = 1
    closes: bool = False
    references: list[str] = []  # keys into `Script.references`


class Stage(BaseModel):
    sees: Literal["all", "previous"]
    jobs: list[Job]


class Script(BaseModel):
    format: Literal[1] = 1
    program: str
    language: Language
    brief: str
    brief_references: list[str]
    stages: list[Stage]
    lead: Seat
    routes: list[Seat]  # whom the router chooses among, if there are no stages
    references: dict[str, str]
    history_until: int  # the thread's last anchor at the start
    propose: bool


def freeze(
    program: str,
    plan: Plan,
    language: Language,
    roles: Roles,
    models: Collection[str],
    quoted: Callable[[Ref], str | None],
    *,
    history_until: int,
    propose: bool,
) -> Script:
    temporary: dict[str, str] = {}
    references: dict[str, str] = {}

    def from_library(role: Role) -> Seat:
        model = None if role.model in FOREIGN_MODELS and role.model not in models else role.model
        return Seat(name=role.name, persona=role.persona, description=role.description, model=model or DEFAULT)

    def seat(member: Member) -> Seat:
        key = name_key(member.name)
        if member.persona:
            temporary[key] = member.persona
        role = None if key in temporary else roles.find(member.name)
        base = from_library(role) if role else Seat(name=member.name, persona=temporary[key])
        return base.model_copy(update={"name": member.name, "stance": member.stance.text, **member.params})

    def keys(refs: Iterable[Ref]) -> list[str]:
        typed = {program[ref.span[0] : ref.span[1]]: ref for ref in refs}
        references.update({key: text for key, ref in typed.items() if key not in references and (text := quoted(ref))})
        return [key for key in typed if key in references]

    stages = [
        Stage(
            sees=step.sees,
            jobs=[
                Job(
                    mode=unit.mode,
                    seats=[seat(member) for member in unit.members],
                    task=unit.task.text,
                    rounds=unit.rounds,
                    closes=plan.closes(index),
                    references=keys(unit.refs),
                )
                for unit in step.units
            ],
        )
        for index, step in enumerate(plan.steps)
    ]
    brief_references = keys(plan.opening.refs)
    built_in_lead = roles.built_in[LEAD]
    return Script(
        program=program,
        language=language,
        brief=plan.brief,
        brief_references=brief_references,
        stages=stages,
        lead=from_library(roles.find(built_in_lead.name) or built_in_lead),
        routes=[] if stages else [from_library(role) for role in roles.all],
        references=references,
        history_until=history_until,
        propose=propose,
    )
