"""What a file holds, whatever its format: chats, or a meeting."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo
from typing import Literal

from yishi.core.message import Message


@dataclass(frozen=True)
class Hints:
    """What the user has said about a file, where its content leaves something open."""

    zone: tzinfo = UTC
    format: str | None = None
    kind: Literal["chat", "meeting"] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    day: date | None = None  # of a file that has no dates of its own


@dataclass(frozen=True)
class Spoken:
    """One turn of a transcript, or one line of written minutes."""

    line: int  # where its words start in the file, from 1; in a docx the paragraph, in a sheet the row
    speaker: str  # a label, not an identity; empty if there is none
    text: str


@dataclass(frozen=True)
class Meeting:
    name: str  # its own title if the file gives one, else the file's name
    address: str  # the file as a URI
    said: tuple[Spoken, ...]
    began: datetime | None = None
    written: bool = False  # a document such as minutes, with its headings and list marks kept in the text
    assumed: bool = False  # the day of `began` is not from the content, so nothing lasting may be keyed on it
    warnings: tuple[str, ...] = ()  # that the day is only a guess


@dataclass(frozen=True)
class Source:
    format: str
    chats: dict[str, list[Message]] = field(default_factory=dict)  # by name, each in order
    meeting: Meeting | None = None
    warnings: tuple[str, ...] = ()
