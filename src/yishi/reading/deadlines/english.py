"""English wordings of a date. The text is already folded to lower case."""

import re
from collections.abc import Callable
from datetime import date

from yishi.reading.deadlines import days, holidays
from yishi.reading.deadlines.days import FRIDAY, LAST, MONDAY, SUNDAY, WEDNESDAY, after
from yishi.reading.deadlines.rule import Kind, Read, rules
from yishi.reading.deadlines.spelling import CARDINALS, ORDINALS, number

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

# What follows is not a thing being counted or named, as in "the 3rd floor".
_NO_NOUN = (
    r"(?! (?!(?:and|at|or|to|if|so|but|then|for|as|by|in|on|please|pls|latest|around|before|sharp|tops|from|eod|cob"
    r"|works|is|instead|though|now|not|ok|i|we|with|when|without|max|morning|afternoon|evening|night|noon)\b)[a-z])"
)
_MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?<!\bi )(?<!we )"
    r"(?<!you )may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_WEEKDAY = (
    r"(mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday|ensday)?|thu(?:r|rs|rsday)?|fri(?:day)?|saturday|sunday"
    rf"|(?:sat|sun)(?! (?:on|in|with|for|is|at the)\b)(?<!the sun){_NO_NOUN})\b"
)
_ORDINAL = rf"\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?(?:{ORDINALS})|thirtieth"
_DAY = rf"({_ORDINAL}|\d\d?|(?:twenty|thirty)(?:[- ](?:{CARDINALS}))?)\b"
_YEAR = r"(?:(?:, ?| in | |/)(20\d\d)\b)?"
_NUMBER = rf"\d{{1,3}}|(?:twenty|thirty|forty)(?:[- ](?:{CARDINALS}))?|{CARDINALS}|sixty|ninety"
# Of "2-3 days", the larger end.
_COUNT = rf"(?:(?:{_NUMBER})(?: ?- ?| to | or ))?(?:a )?({_NUMBER}|couple|few|several|another|an?\b)(?: of| more)? ?"
_UNIT = (
    r"((?:business|working|work|biz) ?days?|bd|(?:calendar )?days?|d|w(?:ee)?ks?"
    r"|fortnight|months?|years?|h(?:ou)?rs?|h|min(?:ute)?s?)\b"
)
SPAN = rf"{_COUNT}{_UNIT}(?:'?s?'? time)?"
_ROUGHLY = "(?:about |around |roughly |under |less than |like |~)?"
_TOMORROW = r"(?:tomm?orr?ow|tmrw?|tmw|tomoz|tomo|2moro|2morrow)\b"
_NEXT = "(next|nxt|following|this coming|coming|this|current)"
_WEEK = r"(?:week|wk)\b"
_NTH = "(first|second|third|fourth|1st|2nd|3rd|4th|last|final)"
_PART = (
    r"(?:the )?(?:very )?(early|start|beginning|top|mid|middle|first half|later?|end|close)(?: of| in)?[- ]?(?:the )?"
)
_EARLY, _MIDDLE = ("early", "start", "beginning", "top"), ("mid", "middle", "first half")
_HOLIDAY = rf"(?:the )?({'|'.join(holidays.ENGLISH)})(?!'s| eve| monday)(?: break| holidays?)?\b"
# In "two weeks before Christmas" the day itself is wanted, to count from.
_UNCOUNTED = "(?<!days )(?<!week )(?<!weeks )(?<!month )(?<!months )"
CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?(?:[ap]m\b|[ap]\.m\.|o'clock)|\d\d?:\d\d|(?:12 ?)?(?:noon\b|midday|midnight))"
SHIFT = (
    r"(?:eo[dbp]|co[bp]|(?:the )?(?:end|close|start) of (?:the )?(?:work(?:ing)? ?"
    r"|business )?(?:day|business|play|shift|work(?![a-z ]{0,4} ?(?:day|week)))"
    r"|day'?s end)\b"
)


def _ahead(word: str | None) -> int | None:
    return None if not word or "coming" in word else int(word in ("next", "nxt", "following"))


def _month(name: str) -> int:
    return _MONTHS.index(name[:3]) + 1


def _weekday(name: str) -> int:
    return _WEEKDAYS.index(name[:3])


def _year(text: str | None) -> int | None:
    return int(text) if text else None


def _part(word: str, early: int, middle: int, late: int) -> int:
    return early if word in _EARLY else middle if word in _MIDDLE else late


def _part_of_month(month: date, word: str) -> date:
    return days.part_of_month(month, _part(word, 5 if word == "early" else 1, 15, LAST))


def _part_of_quarter(end: date, word: str) -> date:
    return _part_of_month(days.month_end(end, _part(word, -2, -1, 0)), word)


def span(day: date, count: str, unit: str, sign: int = 1) -> date:
    n = number(count) * sign
    if unit.startswith(("b", "work")):
        return days.working_days(day, n)
    if unit.startswith(("month", "year")):
        return days.months_after(day, n * (12 if unit[0] == "y" else 1))
    return after(day, {"m": 0, "h": n // 24, "w": 7 * n, "f": 14 * n}.get(unit[0], n))


def _near_day(word: str, today: date) -> date:
    if word in ("today", "now"):
        return today
    return days.weekday(today, _weekday(word)) if word[:3] in _WEEKDAYS else after(today, 1)


def _weekday_and_day(m: re.Match[str], today: date) -> date:
    """As in "Friday the 13th": next month's, if only that one is a Friday."""
    first = days.in_month(today, number(m[2]))
    second = days.in_month(after(first, 1), first.day)
    return second if second.weekday() == _weekday(m[1]) != first.weekday() else first


def _period_end(today: date, unit: str, ahead: int) -> date:
    if unit == "year":
        return date(today.year + ahead, 12, 31)
    return days.month_end(today, ahead) if unit == "month" else days.quarter_end(today, ahead)


def _in_month(head: str, pick: Callable[..., date]) -> dict[str, Read]:
    """Rules for a part of a month, be it named or relative. `pick` gets the month and the groups of `head`."""
    return {
        rf"\b{head}{_MONTH}{_YEAR}": lambda m, t: pick(
            days.named_month(t, _month(m.groups()[-2]), _year(m.groups()[-1])), *m.groups()[:-2]
        ),
        rf"\b{head}(?:the )?(?:{_NEXT} )?month\b": lambda m, t: days.in_some_month(
            t, _ahead(m.groups()[-1]), lambda month: pick(month, *m.groups()[:-1])
        ),
    }


def _holiday(m: re.Match[str], today: date) -> date:
    holiday = holidays.named(m[2])
    if m[1] == "after":
        return holiday.back(today)
    return holiday.before(today) if m[1] in ("before", "ahead of") else holiday.next(today)


_NO_DEADLINE: dict[str, Read] = dict.fromkeys(
    [
        r"\b(?:(?:this )?past|last|previous|every|every other|each) "
        rf"(?:{_WEEK}(?:,? {_WEEKDAY})?|{_WEEKDAY}|weekend|{_MONTH})",
        rf"\b(?:{_WEEKDAY}|(?:the )?(?:{_ORDINAL})|{_PART})(?: of)? ?(?:last|every|each) (?:week|month|quarter|year)\b",
        rf"\b(?:(?:{CLOCK}|{SHIFT}) )?(?:yesterday|last night|every day)(?: (?:at |by )?(?:{CLOCK}|{SHIFT}))?",
        r"\b(?:black friday|good friday|cyber monday)\b",
    ],
    lambda m, t: None,
)
_DATES: dict[str, Read] = {
    rf"\b{_MONTH}\.?[ /-]?(?:the )?(?:\d\d?(?:st|nd|rd|th)? ?(?:-"
    rf"|to) ?)?{_DAY}(?![:%]|\.\d| ?[ap]m\b){_YEAR}": lambda m, t: days.in_year(
        t, _month(m[1]), number(m[2]), _year(m[3])
    ),
    rf"\b(?<![:.])(?:the )?(?:\d\d? ?- ?)?({_ORDINAL}|\d\d?)(?: day)?(?: of "
    rf"|\.? |[/-])?{_MONTH}(?<!\d may)(?:[, -] ?(20\d\d)\b)?": lambda m, t: days.in_year(
        t, _month(m[2]), number(m[1]), _year(m[3])
    ),
    rf"\b(20\d\d)[ /-]{_MONTH}[ /-]{_DAY}": lambda m, t: date(int(m[1]), _month(m[2]), number(m[3])),
    rf"\b(\d\d?) may\b{_YEAR}{_NO_NOUN}": lambda m, t: days.in_year(t, 5, int(m[1]), _year(m[2])),
    rf"\b(?:the )?({_ORDINAL}) (?:day )?(?:of )?(?:the )?(?:{_NEXT} )?month\b": lambda m, t: days.in_month(
        t, number(m[1]), _ahead(m[2])
    ),
    rf"\b{_NEXT} month,? (?:on )?the ({_ORDINAL})\b": lambda m, t: days.in_month(t, number(m[2]), _ahead(m[1])),
    rf"\b{_WEEKDAY},? (?:the )?({_ORDINAL}|1[3-9]|[23]\d)\b(?![:/.-]\d| (?:of )?{_MONTH}){_NO_NOUN}": _weekday_and_day,
    **_in_month(
        f"(?:the )?{_NTH} {_WEEKDAY} (?:of|in) ",
        lambda month, nth, day: days.nth_weekday(month, _weekday(day), number(nth)),
    ),
    **_in_month(
        f"(?:the )?{_NTH} (?:business|working) day (?:of|in) ",
        lambda month, nth: days.nth_working_day(month, number(nth)),
    ),
    **_in_month(
        "(?:the )?(first|last) day of ", lambda month, nth: days.part_of_month(month, 1 if nth == "first" else LAST)
    ),
    rf"\b(?:{_UNCOUNTED}(by|on|until|before|ahead of|after|in time for) |(?<=before )|(?<=after )){_HOLIDAY}": _holiday,
}
_DAYS: dict[str, Read] = {
    r"\b(?:today|tonight|tonite|tdy|2day|this (?:morning|afternoon|arvo|evening|night|pm))\b(?!'s)": lambda m, t: t,
    rf"\b(?:{_TOMORROW}(?!'s)|overnight\b{_NO_NOUN}|in the morning\b)": lambda m, t: after(t, 1),
    rf"\bthis time (?:next week|({_TOMORROW}))": lambda m, t: after(t, 1 if m[1] else 7),
    rf"\b(?:the )?day after {_TOMORROW}": lambda m, t: after(t, 2),
    r"\b(?:the )?next (?:business|working) day\b": lambda m, t: days.working_days(t, 1),
    rf"\b(?:the )?(next|nxt|following|this(?! coming)) (?:{_WEEK}(?:'s|,| on| by)? )?{_WEEKDAY}(?!'s)": lambda m, t: (
        days.weekday(t, _weekday(m[2]), _ahead(m[1]) or None)
    ),
    rf"\b(?:this |the )?coming {_WEEKDAY}": lambda m, t: days.weekday(after(t, 1), _weekday(m[1])),
    rf"\b{_WEEKDAY},? (?:of )?(?:the )?{_NEXT} {_WEEK}": lambda m, t: days.weekday(t, _weekday(m[1]), _ahead(m[2])),
    rf"\b(?:the )?{_WEEKDAY} (?:of )?(?:the )?(?:week )?after next\b": lambda m, t: days.weekday(t, _weekday(m[1]), 2),
    rf"\b(today|{_TOMORROW}|{_WEEKDAY}) (week|fortnight)\b(?! \d)": lambda m, t: span(_near_day(m[1], t), "a", m[3]),
    rf"\b(?:in )?{SPAN} (?:from |after |(?<=week )(?:on )?|(?<=weeks )(?:on )?)"
    rf"(?:this )?(now|today|{_TOMORROW}|{_WEEKDAY})": lambda m, t: span(_near_day(m[3], t), m[1], m[2]),
    r"\b(?:in|within|inside|give (?:me|us|it)|(?:over|in"
    rf"|within) the (?:next|coming)) {_ROUGHLY}{SPAN}(?! ago)": lambda m, t: span(t, m[1], m[2]),
    rf"\b{_WEEKDAY},? (?:in {_COUNT}weeks(?:'? time)?|{_COUNT}weeks from now)": lambda m, t: days.weekday(
        t, _weekday(m[1]), number(m[2] or m[3])
    ),
    r"\b(?:in|within) a (day|week|month) and a half\b": lambda m, t: after(
        t, {"day": 2, "week": 10, "month": 45}[m[1]]
    ),
    rf"\b(?:in|within) (?:a|the next) {_UNIT} or two\b": lambda m, t: span(t, "two", m[1]),
    rf"\b(?:in|within|over) the next {_UNIT}": lambda m, t: span(t, "a", m[1]),
    r"\b(?:in|within) (?:half an|the) hour\b|\bwithin the day\b": lambda m, t: t,
}
_PERIODS: dict[str, Read] = {
    rf"\b(?:the )?{_NEXT} {_WEEK}(?!'s)": lambda m, t: days.part_of_week(
        t, FRIDAY, int("coming" in m[1]) or _ahead(m[1])
    ),
    rf"\b{_PART}(?:{_NEXT} )?(?:work(?:ing)? )?{_WEEK}": lambda m, t: days.part_of_week(
        t, _part(m[1], MONDAY, WEDNESDAY, FRIDAY), _ahead(m[2])
    ),
    r"\b(?:eow|week'?s end|within the week|the week is (?:out|over))\b": lambda m, t: days.part_of_week(
        t, FRIDAY, None
    ),
    r"\beonw\b": lambda m, t: days.weekday(t, FRIDAY, 1),
    rf"\b(?:{_PART})?(?:the )?week after next\b": lambda m, t: days.weekday(
        t, _part(m[1], MONDAY, WEDNESDAY, FRIDAY), 2
    ),
    rf"\b(by|before|over) (?:the |{_NEXT} )weekend\b": lambda m, t: days.part_of_week(
        t, SUNDAY if m[1] == "over" else FRIDAY, _ahead(m[2])
    ),
    rf"\b(?:{_NEXT}|(?:at|on|end of) the) weekend\b": lambda m, t: days.weekday(t, SUNDAY, _ahead(m[1])),
    rf"\b(?:the )?week (?:of|commencing|starting|beginning) {_MONTH}\.? {_DAY}": lambda m, t: days.weekday(
        days.in_year(t, _month(m[1]), number(m[2])), FRIDAY
    ),
    rf"\b(?:the )?week (?:of|commencing|starting|beginning) (?:the )?{_DAY}(?: (?:of )?{_MONTH})?": lambda m, t: (
        days.weekday(days.in_year(t, _month(m[2]), number(m[1])) if m[2] else days.in_month(t, number(m[1])), FRIDAY)
    ),
    **_in_month(_PART, _part_of_month),
    **_in_month(f"(?:the )?{_NTH} week (?:of|in) ", lambda month, nth: days.nth_weekday(month, FRIDAY, number(nth))),
    r"\b(?:eom|(?:the )?month(?:'s)?[- ]end|within the month|the month is (?:out|over))\b": lambda m, t: days.month_end(
        t
    ),
    rf"\b{_NEXT} (month|quarter|year(?<!this year))\b(?!'s)": lambda m, t: _period_end(t, m[2], _ahead(m[1]) or 0),
    rf"\b{_PART}(?:{_NEXT} )?(?:quarter|qtr)\b": lambda m, t: _part_of_quarter(
        days.quarter_end(t, _ahead(m[2]) or 0), m[1]
    ),
    rf"\b{_PART}(?:q([1-4])|(first|second|third|fourth|1st|2nd|3rd|4th) quarter)\b{_YEAR}": lambda m, t: (
        _part_of_quarter(days.named_month(t, 3 * number(m[2] or m[3]), _year(m[4])), m[1])
    ),
    r"\b(?:eoq|quarter(?:'s)?[- ]end)\b": lambda m, t: days.quarter_end(t),
    rf"\b{_PART}(?:(?:{_NEXT} )?year|(20\d\d))\b": lambda m, t: days.named_month(
        t, _part(m[1], 1, 6, 12), _year(m[3]) or (t.year + 1 if _ahead(m[2]) else None)
    ),
    r"\b(?:eoy|(?:the )?year(?:'s)?[- ]end|the year is (?:out|over))\b": lambda m, t: date(t.year, 12, 31),
    rf"\b(by|in|before|until|during) {_MONTH}(?![.-]? ?(?:the )?(?:{_ORDINAL}|\d\d?)\b){_YEAR}(?!'s)": lambda m, t: (
        days.month_end(days.named_month(t, _month(m[2]), _year(m[3])), -(m[1] == "before"))
    ),
    rf"\b(?:by|in|before|until|during|(?:the )?end of) (?:q([1-4])|h([12]))\b(?! ?[底末结]){_YEAR}": lambda m, t: (
        days.named_month(t, 3 * int(m[1]) if m[1] else 6 * int(m[2]), _year(m[3]))
    ),
}
_HOURS = [
    rf"\b{CLOCK}",
    rf"\b(?:lunch(?:time)?|dinner|evening|dark|close|closing)\b(?:{_NO_NOUN}|(?= {_WEEKDAY}| {_TOMORROW}| today))",
    # "By 5" is a time, but not in "up by 5" or "by 5 points".
    rf"(?<!up )(?<!down )(?<!off )(?<!ed )\b(?:by|before) (?:[2-9]|1[012])\b(?![%:]|[.,/-]\d)(?:{_NO_NOUN}|(?= today))",
]

RULES = [
    *rules(Kind.DATE, _NO_DEADLINE),
    *rules(Kind.DATE, _DATES),
    *rules(Kind.DAY, _DAYS),
    *rules(
        Kind.DAY,
        {
            # "By Friday's meeting", but not "Friday's notes".
            rf"\b(today|{_TOMORROW}|{_WEEKDAY})(?='s)": lambda m, t: _near_day(m[1], t),
            rf"\b{SPAN}(?: later)?{_NO_NOUN}(?<!\d[dh])": lambda m, t: span(t, m[1], m[2]),
            r"\b(?:the )?next day\b": lambda m, t: after(t, 1),
            r"\bsame day\b": lambda m, t: t,
        },
        needs_cue=True,
    ),
    *rules(
        Kind.DAY_OF_MONTH,
        {rf"\bthe (\d\d?(?:st|nd|rd|th))\b{_NO_NOUN}": lambda m, t: days.in_month(t, number(m[1]))},
    ),
    *rules(
        Kind.DAY_OF_MONTH,
        {
            rf"\b(?:the |(?=\d\d?[snrt]))({_ORDINAL}|[12]\d|3[01])\b(?![%:]|[.,/-]\d){_NO_NOUN}": lambda m, t: (
                days.in_month(t, number(m[1]))
            )
        },
        needs_cue=True,
    ),
    *rules(Kind.WEEKDAY, {rf"\b{_WEEKDAY}(?!'s)(?<!'mon)": lambda m, t: days.weekday(t, _weekday(m[1]))}),
    *rules(Kind.PERIOD, _PERIODS),
    *rules(
        Kind.PERIOD,
        {rf"\bq([1-4])\b{_YEAR}{_NO_NOUN}": lambda m, t: days.named_month(t, 3 * int(m[1]), _year(m[2]))},
        needs_cue=True,
    ),
    *rules(Kind.SHIFT, {rf"\b{SHIFT}": lambda m, t: t}),
    *rules(Kind.SHIFT, {rf"\bfirst thing\b{_NO_NOUN}": lambda m, t: days.working_days(t, 1)}),
    *rules(Kind.HOUR, dict.fromkeys(_HOURS, lambda m, t: t), needs_cue=True),
]
