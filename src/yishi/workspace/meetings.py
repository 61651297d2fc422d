"""A meeting into minutes, and into the ledger."""

from collections.abc import Sequence
from contextlib import closing
from copy import copy
from dataclasses import replace
from datetime import date

from yishi.core.clock import in_zone
from yishi.core.errors import InputError
from yishi.core.words import say
from yishi.meetings import prose
from yishi.meetings.entering import enter
from yishi.meetings.extractive import extract
from yishi.meetings.markdown import as_markdown
from yishi.meetings.minutes import Minutes, MinutesView, minutes_view
from yishi.models.calls import CallFailed, endpoints
from yishi.transcripts.source import Meeting
from yishi.workspace.home import Home
from yishi.workspace.readers import open_reader

__all__ = ["MinutesView", "as_markdown", "minutes", "track_meeting"]


def minutes(home: Home, meeting: Meeting, *, use_model: bool) -> MinutesView:
    found, failure = _minutes(home, meeting, use_model)
    method = [say("minutes.extractive")] if found.method == "extractive" else []
    return minutes_view(replace(found, notes=(*failure, *method, *found.notes)))


def track_meeting(home: Home, meeting: Meeting, approvers: Sequence[str] = ()) -> list[str]:
    """Returns warnings."""
    found, failure = _minutes(home, meeting, home.settings.reading.chat_model)
    with home.ledger.write() as book:
        warnings = enter(book, meeting, found.items, approvers)
    return [*failure, *(found.notes if found.method == "model" else ()), *warnings]


def _minutes(home: Home, meeting: Meeting, use_model: bool) -> tuple[Minutes, list[str]]:
    """With the reason, if a model was configured and did not write them."""
    day, failure = in_zone(meeting.began or home.clock(), home.zone).date(), []
    try:
        if use_model and meeting.said and (written := _by_model(home, meeting, day)):
            return written, []
    except (CallFailed, InputError) as error:
        failure = [say("minutes.model-failed", cause=str(error).rstrip(".。"))]
    with open_reader(_without_chat_model(home)) as reader:
        return extract(meeting, reader, day), failure


def _by_model(home: Home, meeting: Meeting, day: date) -> Minutes | None:
    try:
        configured = endpoints(home.settings)
    except InputError as error:
        if error.code == "no-model":
            return None
        raise

    from yishi.models.client import BlockingCalls

    with closing(BlockingCalls(configured, home.settings.calls)) as calls:
        return prose.write(meeting, calls.complete, day)


def _without_chat_model(home: Home) -> Home:
    """Extractive minutes send nothing anywhere, whatever reads the chats."""
    if not home.settings.reading.chat_model:
        return home
    local = copy(home)
    local.settings = replace(home.settings, reading=replace(home.settings.reading, chat_model=False))
    return local
