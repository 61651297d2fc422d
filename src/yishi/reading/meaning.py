"""The interface every reader implements."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Protocol

from yishi.ledger.request import Level


class Act(StrEnum):
    NONE = "none"
    PROPOSES = "proposes"
    PROMISES = "promises"
    ASSIGNS = "assigns"
    DECIDES = "decides"
    REQUESTS = "requests"
    APPROVES = "approves"
    WITHDRAWS = "withdraws"
    STARTS = "starts"
    REPORTS = "reports"
    BLOCKS = "blocks"
    DELIVERS = "delivers"
    ACCEPTS = "accepts"
    REJECTS = "rejects"
    DROPS = "drops"
    RESCHEDULES = "reschedules"


@dataclass(frozen=True)
class Candidate:
    """A task that a message may be about."""

    id: int
    title: str
    senders_own: bool = False


@dataclass(frozen=True)
class Utterance:
    text: str
    sender: str
    day: date  # the message's own, in the workspace's zone
    replied: str | None = None
    replied_sender: str = ""
    about: tuple[Candidate, ...] = ()
    names: tuple[str, ...] = ()  # the chat's members


@dataclass(frozen=True)
class Reading:
    level: Level = Level.NONE
    act: Act = Act.NONE
    reason: str = "nothing"  # a key in the `reading` catalogue
    confirm: bool = False  # probably meant, but not certain enough to act on
    task: int | None = None
    title: str | None = None
    owner: str | None = None
    due: date | None = None
    depends_on: int | None = None
    remark: str = ""  # a model's own reason


class Unread(Exception):
    """The reader failed. The message counts as `none` for now, and is read again later."""


class Reader(Protocol):
    def read(self, utterance: Utterance) -> Reading: ...
