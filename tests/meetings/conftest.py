from datetime import date

import pytest

from tests.support.team import MONDAY
from yishi.meetings.extractive import extract
from yishi.reading.rules import RuleReader
from yishi.transcripts.source import Meeting, Spoken
from yishi.workspace.home import Home


@pytest.fixture
def meeting():
    def of(text, *, name="weekly", written=False, began=MONDAY):
        """`name: words` on each line, or a document."""
        rows = [("", line) if written else line.strip().partition(": ")[::2] for line in text.strip("\n").splitlines()]
        said = tuple(Spoken(n, who, words) for n, (who, words) in enumerate(rows, 1) if words.strip())
        return Meeting(name, f"file:///{name}.txt", said, began, written)

    return of


@pytest.fixture
def minutes_of(meeting):
    return lambda text, reader=None, **how: extract(meeting(text, **how), reader or RuleReader(), date(2026, 3, 2))


@pytest.fixture
def outcomes(minutes_of):
    def of(text, **how):
        return [(i.kind, i.title, i.owner, i.due and f"{i.due:%m-%d}") for i in minutes_of(text, **how).items]

    return of


@pytest.fixture
def office(home, clock):
    opened = Home(home, clock)
    yield opened
    opened.close()
