"""What `@name` means as an owner."""

from dataclasses import dataclass
from typing import Protocol

from yishi.core.actors import Kind, Party
from yishi.core.errors import InputError
from yishi.ledger.directory import Chat, Directory


@dataclass(frozen=True)
class Agent:
    kind: Kind
    name: str
    built_in: bool


class Agents(Protocol):
    def __call__(self, name: str) -> list[Agent]:
        """The roles and teams that answer to a name."""


def resolve_owner(name: str, chat: Chat, directory: Directory, agents: Agents) -> Party:
    name = name.strip().lstrip("@＠")
    prefix, _, rest = name.replace("：", ":").partition(":")
    if rest and prefix.lower() in (Kind.ROLE, Kind.TEAM):
        for agent in agents(rest):
            if agent.kind == prefix.lower():
                return directory.named(agent.name, agent.kind)
        raise InputError("input.unknown-agent", name=name)
    if person := directory.known_person(chat, name):
        return person
    for agent in agents(name):
        if not agent.built_in:
            return directory.named(agent.name, agent.kind)
    return directory.person(chat, name)
