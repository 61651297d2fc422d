"""Minutes made of the meeting's own words."""

from datetime import date

from yishi.meetings.minutes import Item, Minutes
from yishi.reading.meaning import Act, Reader, Utterance
from yishi.transcripts.source import Meeting


def extract(meeting: Meeting, reader: Reader, day: date) -> Minutes:
    names, items = tuple({turn.speaker for turn in meeting.said if turn.speaker}), []
    for turn in meeting.said:
        reading = reader.read(Utterance(turn.text, turn.speaker, day, names=names))
        if reading.title and reading.act in (Act.PROMISES, Act.ASSIGNS, Act.DECIDES):
            cited = ((turn.line,), turn.text, turn.speaker, reading.title, reading.owner, reading.due)
            items.append(Item("decision" if reading.act is Act.DECIDES else "action", turn.text, *cited))
    return Minutes(meeting.name, "", "", (), tuple(items))
