"""Minutes made of the meeting's own words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from yishi.core.words import language_of, say
from yishi.meetings import overview
from yishi.meetings.marks import mark_in
from yishi.meetings.minutes import Item, Kind, Minutes
from yishi.meetings.people import People
from yishi.meetings.sentences import is_verbatim, readable, remarks, sentences
from yishi.meetings.spoken import Listener
from yishi.meetings.work import merged, undated
from yishi.meetings.written import Written, read_written
from yishi.reading.meaning import Reader
from yishi.reading.wording import has_content
from yishi.transcripts.source import Meeting, Spoken

Guesser = Callable[[Sequence[Spoken]], list[tuple[int, Kind]]]

_LONG_REMARKS, _LONG_CHARACTERS = 100, 3_500  # past both, most of what sounds like a promise is thinking aloud
_MINUTED = 3  # marked lines, from which someone was evidently taking minutes


def _by_salience(said: Sequence[Spoken]) -> list[tuple[int, Kind]]:
    from yishi.meetings.salience import outcomes

    return outcomes(said, None)


def extract(meeting: Meeting, reader: Reader, day: date, guess: Guesser = _by_salience) -> Minutes:
    if meeting.written:
        written = read_written(meeting.said, day)
        # Nobody is "I" in a document, and what its author did not list counts only if it is unmistakable.
        heard = Listener(None, written.people, day).listen(sentences(written.prose))
        found = [*written.items, *(h.item for h in heard if h.firm and (h.item.owner or h.item.kind == "decision"))]
    else:
        written, found = Written(prose=list(meeting.said)), _spoken(meeting.said, reader, day, guess)
    items = merged(sorted(found, key=lambda item: item.lines[0]))
    notes = (say("minutes.guessed"),) if any(item.guessed for item in items) else ()
    return replace(overview.around(meeting, written, items), notes=notes)


def _spoken(said: Sequence[Spoken], reader: Reader, day: date, guess: Guesser) -> list[Item]:
    people, units = People(turn.speaker for turn in said), remarks(said)
    text = " ".join(turn.text for turn in said)
    is_long = len(units) > _LONG_REMARKS and len(text) > _LONG_CHARACTERS
    if not is_long or language_of(text) == "zh":
        heard = Listener(reader, people, day).listen(sentences(said))
        return [h.item for h in heard if h.firm or h.cued or not is_long]
    heard = Listener(None, people, day).listen(sentences(said))
    # In raw talk, "we decided" mostly recalls an earlier meeting, and is left to the ranking.
    raw = is_verbatim(units)
    firm = [h.item for h in heard if h.firm and not (raw and h.item.kind == "decision" and not mark_in(h.item.quote))]
    if sum(bool(mark_in(turn.text)) for turn in said) >= _MINUTED:
        return [item for item in firm if mark_in(item.quote) or item.due]
    cited, plain = {line for item in firm for line in item.lines}, {h.item.lines[0]: h.item for h in heard}
    picks = [(units[at], kind) for at, kind in guess(units) if has_content(units[at].text)]
    picked = {remark.line: (remark, kind) for remark, kind in picks if remark.line not in cited}
    return firm + [plain.get(line) or _guessed(*pick, people, day) for line, pick in picked.items()]


def _guessed(said: Spoken, kind: Kind, people: People, day: date) -> Item:
    text = readable(said.text)
    item = Item(kind, text, (said.line,), said.text, said.speaker, guessed=True)
    if kind == "decision":
        return item
    masked, due = undated(text, day)
    who = people.subject(masked)
    return replace(item, owner=who.name if who else None, due=due)
