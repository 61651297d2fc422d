"""Due dates as colleagues write them, read against the day of the message."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

_DIGITS = {c: n for n, cs in enumerate(["零", "一", "二两", "三", "四", "五", "六", "七", "八", "九"]) for c in cs}
_ENGLISH = {w: n for n, w in enumerate("a one two three four five six seven eight nine ten".split())} | {"a": 1}  # noqa: SIM905
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_FRIDAY = 4

_N = r"(?<![\d.])(\d{1,3}|[一二两三四五六七八九十]{1,3})"
_COUNT = rf"(\d{{1,3}}|{'|'.join(_ENGLISH)})"
_WEEK = "(?:周|星期|礼拜)"
_MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_WEEKDAY = r"(mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:r|rs|rsday)?|fri(?:day)?|saturday|sunday)"
_YEAR = r"(?:,? (20\d\d))?"
# Words around a date that make it a deadline, and belong to it when it is cut out of a title.
_LEAD = re.compile(
    r"(?:\b(?:(?:due|deadline|ddl)(?: date)?:?(?: is)?(?: by| on)?|by|before|until|no later than)(?: the)? "
    r"|\b(?:eod|cob|on) |截止(?:到|时间|日期)?[是:：]? ?|最晚|最迟|(?<![现存实])在)+$",
    re.IGNORECASE | re.ASCII,
)
_TRAIL = re.compile(
    r"(?:[上下中]午|早上|晚上|下班|傍晚)?(?:[\d一二三四五六七八九十两]{1,3}(?:点半?|[:：]\d\d))?"
    r"(?: ?(?:morning|afternoon|evening|night|noon|eod|cob)\b)?"
    r"(?P<limit> ?[之以]?前(?!端|台)|[之以]?内(?!部|容|网)|截止)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Deadline:
    day: date
    start: int
    end: int
    firm: bool  # marked as a limit ("by", 前), not just a day that is mentioned


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    if text.lower() in _ENGLISH:
        return _ENGLISH[text.lower()]
    tens, ten, units = text.rpartition("十")
    return (_DIGITS[tens] if tens else 1) * 10 + (_DIGITS[units] if units else 0) if ten else _DIGITS[units]


def _month_end(today: date, ahead: int = 0) -> date:
    year, month = divmod(today.year * 12 + today.month - 1 + ahead, 12)
    return date(year, month + 1, calendar.monthrange(year, month + 1)[1])


def _in_year(today: date, year: str | None, month: int, day: int) -> date:
    if year:
        return date(int(year), month, day)
    # A date a few weeks back is a missed deadline, not next year's.
    earliest = today - timedelta(days=45)
    return date(earliest.year + ((month, day) < (earliest.month, earliest.day)), month, day)


def _in_month(today: date, day: int, ahead: int | None) -> date:
    return _month_end(today, int(day < today.day) if ahead is None else ahead).replace(day=day)


def _weekday(today: date, weekday: int, weeks: int | None) -> date:
    gap = weekday - today.weekday()
    return today + timedelta(days=gap % 7 if weeks is None else gap + 7 * weeks)


def _week_end(today: date, weeks: int) -> date:
    return max(today, _weekday(today, _FRIDAY, weeks))


def _working_days(today: date, count: int) -> date:
    while count:
        today += timedelta(days=1)
        count -= today.weekday() <= _FRIDAY
    return today


def _ahead(word: str | None) -> int | None:
    """How many weeks or months on 下下, 下, 本, "next" and "this" are."""
    return None if not word else word.count("下") + ("next" in word.lower())


def _month(name: str) -> int:
    return _MONTHS.index(name[:3].lower()) + 1


_Rule = Callable[[re.Match[str], date], date]
_RULES: dict[str, _Rule] = {
    r"(?<!\d)(20\d\d)[-/.](\d\d?)[-/.](\d\d?)(?!\d)": lambda m, t: date(int(m[1]), int(m[2]), int(m[3])),
    rf"(?:(\d{{4}}) ?年 ?)?{_N} ?月 ?{_N}(?: ?[号日]|(?=[前之\s，。]|$))": lambda m, t: _in_year(
        t, m[1], _number(m[2]), _number(m[3])
    ),
    rf"{_N}月[底末]": lambda m, t: _month_end(_in_year(t, None, _number(m[1]), 28)),
    rf"(?:(下下?|本|这)个?月)?{_N}[号日](?=[前之以交给发出完上下中早晚截\s，。,.！!]|$)": lambda m, t: _in_month(
        t, _number(m[2]), _ahead(m[1])
    ),
    r"(下下?|本|这)?个?月[底末]": lambda m, t: _month_end(t, _ahead(m[1]) or 0),
    r"年底|\bend of (?:the |this )?year\b": lambda m, t: date(t.year, 12, 31),
    rf"(?<![上每])(?<!上个)(下下?|本|这)?个?{_WEEK}([一二三四五六日天1-7])(?![定起直下些]\B|次)": lambda m, t: _weekday(
        t, 6 if m[2] in "日天" else _number(m[2]) - 1, _ahead(m[1])
    ),
    rf"(下下?|本|这)个?{_WEEK}(?![末会报])": lambda m, t: _week_end(t, _ahead(m[1]) or 0),
    r"今[天晚日]|\b(?:today|tonight|eod|cob|end of (?:the )?day)\b": lambda m, t: t,
    r"明[天早晚日]|\b(?:tomorrow|tmrw?)\b": lambda m, t: t + timedelta(days=1),
    r"(大)?后天|\b(?:the )?day after tomorrow\b": lambda m, t: t + timedelta(days=3 if m[1] else 2),
    rf"{_N} ?个工作日后?": lambda m, t: _working_days(t, _number(m[1])),
    rf"{_N} ?个?(天|{_WEEK})(?:[之以]?后|(?=[之以]?内))": lambda m, t: (
        t + timedelta(days=_number(m[1]) * (1 if m[2] == "天" else 7))
    ),
    rf"\b(?:with)?in {_COUNT} (?:business|working) days?\b": lambda m, t: _working_days(t, _number(m[1])),
    rf"\b(?:with)?in {_COUNT} (day|week)s?\b": lambda m, t: (
        t + timedelta(days=_number(m[1]) * (7 if m[2].lower() == "week" else 1))
    ),
    rf"\b{_MONTH} (?:the )?{_DAY}\b{_YEAR}": lambda m, t: _in_year(t, m[3], _month(m[1]), int(m[2])),
    rf"\b{_DAY} (?:of )?{_MONTH}{_YEAR}": lambda m, t: _in_year(t, m[3], _month(m[2]), int(m[1])),
    r"\bthe (\d{1,2})(?:st|nd|rd|th)\b(?! [a-z]{4})": lambda m, t: _in_month(t, int(m[1]), None),
    rf"(?<!last )(?<!every )\b(?:(next) |this )?{_WEEKDAY}\b(?!['’]s)": lambda m, t: _weekday(
        t, _WEEKDAYS.index(m[2][:3].lower()), _ahead(m[1])
    ),
    r"\b(?:end of (?:the )?(next |this )?week|(next|this) week|eow)\b": lambda m, t: _week_end(
        t, _ahead(m[1] or m[2]) or 0
    ),
    r"\b(?:end of (?:the )?(next |this )?month|eom)\b": lambda m, t: _month_end(t, _ahead(m[1]) or 0),
}
_PATTERNS = [(re.compile(pattern, re.IGNORECASE | re.ASCII), rule) for pattern, rule in _RULES.items()]
_ASCII_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")


def find_deadline(text: str, today: date, near: tuple[int, int] | None = None) -> Deadline | None:
    """Of several dates, one that overlaps the span `near`, else the last that is marked as a limit, else the last."""
    text, found = text.translate(_ASCII_DIGITS), []
    for pattern, rule in _PATTERNS:
        for match in pattern.finditer(text):
            try:
                found.append((match.start(), match.end(), rule(match, today)))
            except (ValueError, KeyError):  # 2月30号
                found.append((match.start(), match.end(), date.min))
    deadlines, covered = [], 0
    for start, end, day in sorted(found, key=lambda span: (span[0], -span[1])):
        if start >= covered and day != date.min:
            lead, trail = _LEAD.search(text, max(0, start - 30), start), _TRAIL.match(text, end)
            firm = bool(lead and lead[0].lower() not in ("on ", "在")) or bool(trail and trail["limit"])
            deadlines.append(Deadline(day, lead.start() if lead else start, trail.end() if trail else end, firm))
        covered = max(covered, end)
    deadlines = [d for d in deadlines if near and d.start < near[1] and near[0] < d.end] or deadlines
    return max(deadlines, key=lambda deadline: (deadline.firm, deadline.end), default=None)


def parse_deadline(text: str, today: date) -> date | None:
    """The date, if that is all the text is."""
    text = text.strip()
    deadline = find_deadline(text, today)
    return deadline.day if deadline and (deadline.start, deadline.end) == (0, len(text)) else None
