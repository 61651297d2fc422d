"""Every phrase in a message that names a day, with the words that belong to it."""

import re
from dataclasses import dataclass, replace
from datetime import date

from yishi.reading.deadlines import chinese, cues, english, numeric
from yishi.reading.deadlines.offsets import Dated, with_offset
from yishi.reading.deadlines.rule import Kind, Rule

_WINDOW = 48  # cues are looked for this far back, which keeps the search linear
_UNANCHORED = (Kind.WEEKDAY, Kind.DAY_OF_MONTH)
_LATIN, _FIGURE = re.compile("[a-z]{2}"), re.compile(r"\d")


@dataclass(frozen=True)
class Phrase:
    day: date
    start: int
    end: int
    firm: bool
    kind: Kind
    sure: bool  # a date, and not a figure or a name that looks like one


def precedes(cue: re.Pattern[str], text: str, at: int) -> re.Match[str] | None:
    return cue.search(text, max(0, at - _WINDOW), at)


def _read(rule: Rule, match: re.Match[str], today: date) -> Dated | None:
    try:
        day = rule.read(match, today)
        dated = Dated(day, *match.span()) if day else None
        return with_offset(match.string, dated) if dated and rule.kind > Kind.PERIOD else dated
    except (ValueError, KeyError, OverflowError):  # 2月30号, or a lunar festival in a year that is not listed
        return None


def _matches(text: str) -> list[tuple[Rule, re.Match[str]]]:
    """From the left, the longest first, then in the order of the tables."""
    tables = [
        *(() if text.isascii() else chinese.RULES),
        *(english.RULES if _LATIN.search(text) else ()),
        *(numeric.RULES if _FIGURE.search(text) else ()),
    ]
    found = [(rule, match) for rule in tables for match in rule.pattern.finditer(text)]
    return sorted(found, key=lambda pair: (pair[1].start(), -pair[1].end()))


def _widened(rule: Rule, dated: Dated, text: str, floor: int) -> Phrase:
    lead = cues.LEAD.search(text, max(floor, dated.start - _WINDOW), dated.start)
    trail = cues.TRAIL.match(text, dated.end)
    start, end = lead.start() if lead else dated.start, trail.end() if trail else dated.end
    firm = bool(cues.LIMIT.search(text, start, end) or (trail and trail["limit"]))
    sure = (
        not rule.needs_cue
        or firm
        or (start, end) == (0, len(text))
        or bool(cues.ACTED_ON.match(text, end))
        or bool(precedes(cues.INTRODUCED, text, dated.start) or precedes(cues.CHOSEN, text, start))
        or bool(cues.CLAUSE_END.match(text, end) and precedes(cues.PROMISED, text, start))
        or _is_a_day_of_the_month(dated, text, end)
    )
    return Phrase(dated.day, start, end, firm, rule.kind, sure)


def _is_a_day_of_the_month(dated: Dated, text: str, end: int) -> bool:
    """A low number before a noun is a label (3号窑); a high one, or one before a time or a pause, is a day."""
    is_numbered = text[dated.end - 1] in "号日"
    return is_numbered and (dated.day.day > 12 or end > dated.end or bool(cues.CLAUSE_END.match(text, end)))


def _joined(first: Phrase, second: Phrase, rule: Rule, match: re.Match[str]) -> Phrase | None:
    """One phrase, if the two are wordings of the same date or the ends of a range."""
    text = match.string
    if not first.sure and first.kind in (Kind.PERIOD, Kind.DAY) and second.start > first.end:  # 60 days by Friday
        return None
    gap = (text, first.end, max(first.end, second.start))
    if first.kind != second.kind and cues.SAME.fullmatch(*gap) and not _is_another_day(first, second, text):
        best = max(first, second, key=lambda phrase: phrase.kind)
    elif cues.RANGE.fullmatch(*gap) or (first.end == second.start and second.kind in (Kind.WEEKDAY, Kind.DAY)):
        if second.kind <= Kind.SHIFT:  # 明天两点到四点
            return replace(first, end=second.end, firm=first.firm or second.firm)
        best = second
        # 下周三到周五 ends in the week it starts in, but "move it from Friday to Wednesday" is no range.
        if second.kind in _UNANCHORED and not precedes(cues.MOVE, text, first.start):
            is_choice = second.day < first.day and first.kind is Kind.WEEKDAY and "or" in text[first.end : second.start]
            onward = _read(rule, match, first.day) or second
            best = first if is_choice else replace(second, day=onward.day)
    else:
        return None
    end = second.end
    if "(" in text[first.end : second.start] and text.startswith(")", end):
        trail = cues.TRAIL.match(text, end + 1)
        end = trail.end() if trail else end + 1
        second = replace(second, firm=second.firm or bool(trail and trail["limit"]))
    return replace(best, start=first.start, end=end, firm=first.firm or second.firm, sure=first.sure or second.sure)


def _is_another_day(first: Phrase, second: Phrase, text: str) -> bool:
    """As in "not tomorrow, Friday"."""
    is_a_label = first.kind is Kind.WEEKDAY and second.kind > Kind.DAY  # Friday, October 9
    is_listed = text.startswith(",", first.end) and min(first.kind, second.kind) > Kind.SHIFT
    return is_listed and first.day != second.day and not is_a_label


def find_phrases(text: str, today: date) -> list[Phrase]:
    phrases: list[Phrase] = []
    covered = 0
    for rule, match in _matches(text):
        last = phrases[-1] if phrases else None
        if match.start() < covered or (last and match.end() <= last.end):
            continue
        dated = _read(rule, match, today)
        if dated is None:
            covered = match.end()
            continue
        phrase = _widened(rule, dated, text, min(dated.start, max(covered, last.end if last else 0)))
        if last and (joined := _joined(last, phrase, rule, match)):
            phrases[-1] = joined
        else:
            phrases.append(phrase)
        if phrases[-1].sure:
            covered = match.end()
    return phrases
