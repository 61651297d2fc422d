"""Which of a message's dates is its deadline."""

from dataclasses import dataclass
from datetime import date

from yishi.reading.deadlines import cues
from yishi.reading.deadlines.phrases import Phrase, find_phrases, precedes
from yishi.reading.deadlines.rule import Kind
from yishi.reading.deadlines.spelling import fold


@dataclass(frozen=True)
class Deadline:
    day: date
    start: int
    end: int
    firm: bool  # marked as a limit ("by", 前), not just a day that is mentioned


def _is_past(phrase: Phrase, text: str) -> bool:
    return not phrase.firm and bool(
        precedes(cues.PAST_BEFORE, text, phrase.start) or cues.PAST_AFTER.match(text, phrase.end)
    )


def _rank(phrase: Phrase, text: str) -> tuple[int, ...]:
    dropped = precedes(cues.DROPPED_BEFORE, text, phrase.start) or cues.DROPPED_AFTER.match(text, phrase.end)
    chosen = precedes(cues.CHOSEN, text, phrase.start)
    names_a_day = phrase.kind > (Kind.HOUR if phrase.firm else Kind.SHIFT)
    return not dropped, names_a_day, bool(chosen), phrase.firm, phrase.end


def find_deadline(text: str, today: date, near: tuple[int, int] | None = None) -> Deadline | None:
    """Of several dates: one that overlaps the span `near`, then the one moved to, then a limit, then the last."""
    text = fold(text)
    found = [phrase for phrase in find_phrases(text, today) if not _is_past(phrase, text)]
    # The caller's word that a deadline is there is cue enough for a wording that needs one.
    pointed = [phrase for phrase in found if near and phrase.start < near[1] and near[0] < phrase.end]
    phrases = [p for p in pointed if p.sure] or pointed or [p for p in found if p.sure]
    if not phrases:
        return None
    best = phrases[0] if len(phrases) == 1 else max(phrases, key=lambda phrase: _rank(phrase, text))
    return Deadline(best.day, best.start, best.end, best.firm)


def parse_deadline(text: str, today: date) -> date | None:
    """The date, if that is all the text is."""
    text = text.strip()
    deadline = find_deadline(text, today)
    return deadline.day if deadline and (deadline.start, deadline.end) == (0, len(text)) else None
