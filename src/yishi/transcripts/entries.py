"""What a format hands over: entries as the file wrote them, before times, names and keys are settled."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

# A heading stands within this many characters of its line's start; looking no further keeps long lines cheap.
REACH = 300
LEAD = r"[\s\u200e\u200f\ufeff]*+"


@dataclass(slots=True)
class Entry:
    """A message or a turn. One with no sender in a chat is a notice, of which only the date is used."""

    line: int
    sender: str = ""
    text: str = ""
    stamp: str = ""  # a date, a time of day, both, or an epoch
    offset: float | None = None  # seconds into a recording
    account: str = ""
    id: str = ""
    reply_to: str = ""
    chat: str = ""
    bot: bool = False
    recalled: bool = False
    member: str = ""  # its file within a zip or a folder


@dataclass
class Log:
    kind: Literal["chat", "meeting"]
    entries: list[Entry]
    title: str = ""
    began: str = ""
    written: bool = False
    lasting_ids: bool = False  # the platform's own, the same in every export
    warnings: list[str] = field(default_factory=list)


def turns(lines: Iterable[tuple[int, str]], heading: re.Pattern[str]) -> list[Entry]:
    """An entry for each line that starts with `heading` (groups: name, stamp), holding the words up to the next."""
    found: list[tuple[Entry, list[str]]] = []
    for number, line in lines:
        if match := heading.match(line[:REACH]):
            groups = match.groupdict("")
            found.append((Entry(number, groups.get("name", "").strip(), stamp=groups.get("stamp", "")), []))
            line = line[match.end() :].lstrip()
        if found and (found[-1][1] or line.strip()):
            entry, words = found[-1]
            entry.line = entry.line if words else number
            words.append(line.rstrip())
    for entry, words in found:
        entry.text = "\n".join(words).rstrip()
    return [entry for entry, _ in found]


def leads(head: list[str], heading: re.Pattern[str]) -> bool:
    """Whether such headings start early and go on, rather than turning up in some other text."""
    hits = [at for at, line in enumerate(head) if heading.match(line[:REACH])]
    if not hits or hits[0] > 10:
        return False
    if hits[0] == 0:
        return len(hits) * 25 >= len(head)
    return len(hits) >= 2 and len(hits) * 4 >= len(head)
