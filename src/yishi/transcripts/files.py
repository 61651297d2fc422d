"""The way in for every file."""

from pathlib import Path

from yishi.core.text import read_text
from yishi.transcripts.jsonl import read_chats
from yishi.transcripts.source import Hints, Meeting, Source, Spoken


def read_source(path: Path, hints: Hints) -> Source:
    return Source("jsonl", read_chats(path, hints.zone))


def read_meeting(path: Path, hints: Hints) -> Meeting:
    """Any file as a meeting, a chat export too."""
    lines = (line.partition(": ") for line in read_text(path).splitlines())
    said = [Spoken(number, who if colon else "", text or who) for number, (who, colon, text) in enumerate(lines, 1)]
    return Meeting(path.stem, path.resolve().as_uri(), tuple(turn for turn in said if turn.text))
