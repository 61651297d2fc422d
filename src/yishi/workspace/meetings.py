"""A meeting into minutes, and into the ledger."""

from collections.abc import Sequence

from yishi.core.clock import in_zone
from yishi.meetings.entering import enter
from yishi.meetings.extractive import extract
from yishi.meetings.markdown import as_markdown
from yishi.meetings.minutes import Minutes, MinutesView, minutes_view
from yishi.transcripts.source import Meeting
from yishi.workspace.home import Home
from yishi.workspace.readers import open_reader

__all__ = ["MinutesView", "as_markdown", "minutes", "track_meeting"]


def minutes(home: Home, meeting: Meeting, *, use_model: bool) -> MinutesView:
    return minutes_view(_minutes(home, meeting))


def track_meeting(home: Home, meeting: Meeting, approvers: Sequence[str] = ()) -> list[str]:
    """Returns warnings."""
    items = _minutes(home, meeting).items
    with home.ledger.write() as book:
        return enter(book, meeting, items, approvers)


def _minutes(home: Home, meeting: Meeting) -> Minutes:
    with open_reader(home) as reader:
        return extract(meeting, reader, in_zone(meeting.began or home.clock(), home.zone).date())
