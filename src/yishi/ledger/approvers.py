"""Who may approve in a chat. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from yishi.core.actors import Actor, KnownBy, Party
from yishi.ledger.gates import Rank
from yishi.ledger.task import Task


class Basis(Enum):
    """Where a chat's approvers come from: the first of these that names anyone."""

    CHAT = auto()
    WORKSPACE = auto()
    ADMINS = auto()  # live groups
    ANYONE = auto()  # files and the operator's own chat


@dataclass(frozen=True)
class Approvers:
    basis: Basis
    names: tuple[str, ...]
    people: tuple[Party | None, ...]  # None for a name in the settings that has not turned up yet

    @classmethod
    def of(cls, basis: Basis, people: Sequence[Party]) -> "Approvers":
        return cls(basis, tuple(person.name for person in people), tuple(people))

    def rank(self, actor: Actor) -> Rank:
        if actor.party is None or not actor.party.is_person:
            return Rank.MEMBER
        if self.basis is Basis.ANYONE:
            return Rank.ANYONE
        if actor.party not in self.people:
            return Rank.MEMBER
        # Anyone can write the boss's name in a file, so only naming them for that very chat lets it start an agent.
        unvouched = self.basis is Basis.WORKSPACE and actor.known_by is KnownBy.FILE
        return Rank.APPROVER if unvouched or self.basis is Basis.ADMINS else Rank.CONFIGURED

    def can_approve(self, task: Task) -> bool:
        if task.for_agent:
            return self.basis in (Basis.CHAT, Basis.WORKSPACE)
        return self.basis is Basis.ANYONE or any(person is None or person != task.owner for person in self.people)
