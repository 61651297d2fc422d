"""Dates in figures, told apart from versions, prices, ratios, ranges and room numbers."""

import re
from contextlib import suppress
from datetime import date, timedelta

from yishi.reading.deadlines.days import in_year
from yishi.reading.deadlines.rule import Kind, Read, rules

_START = r"(?<![\d./$¥￥€£#:_a-z])(?<!\d-)"
_END = r"(?![\d%_a-z]|[./:-]\d)"
_UNIT = re.compile(
    r" ?(?:[元块万亿千倍个人件条页米吨斤折分秒天周年岁度寸次版楼层室房台]"
    r"|小时|公[里斤]|的(?!会)|[之以]?前的?版本|[之以]?内"
    r"|(?:of|x|percent|points?|pts|times|stars?|people|hours?|days?|weeks?|months?|seconds?|ms|minutes?|million"
    r"|inch(?:es)?|dollars|tests?|k|m|kg|gb|mb)\b)"
)
_MEASURED = re.compile(
    r"(?:版本号?|比例|比分|进度|得分|评分|[单报售总]价|价格|房间?|升级?到|降到|涨到|完成了?|通过了?"
    r"|\b(?:version|release|ver|v|python|ios|android|node|room|pages?|section|ratio|scored?|rated|passed|step|part"
    r"|up|down|off|grew|grows?|rose|fell|dropped|(?:in|de)creased?"
    r"|multipl(?:y|ied)|divided?)(?: is| it| by| to| on)?)[ :是]?$"
)
_LIMITED = re.compile(r"\d ?[之以]?前|截止|最[晚迟]")
_CHINESE = re.compile("[\u4e00-\u9fff]")
_AROUND = 40
_HORIZON = timedelta(days=270)  # beyond it, 3.11 with no year is likelier a figure than a date


def _is_chinese(m: re.Match[str]) -> bool:
    return bool(_CHINESE.search(m.string, max(0, m.start() - _AROUND), m.end() + _AROUND))


def _either_order(m: re.Match[str], today: date, first: int, second: int, year: int | None = None) -> date | None:
    """Month first in Chinese. In English, whichever reading comes sooner."""
    readings = []
    for month, day in ((first, second), (second, first)):
        with suppress(ValueError):
            readings.append(in_year(today, month, day, year))
    if _is_chinese(m):
        return next(iter(readings), None)
    return min(readings, key=lambda day: (day < today, abs(day - today)), default=None)


def _is_a_figure(m: re.Match[str]) -> bool:
    return bool(_UNIT.match(m.string, m.end()) or _MEASURED.search(m.string, max(0, m.start() - 20), m.start()))


def _slashed(m: re.Match[str], today: date) -> date | None:
    return None if _is_a_figure(m) or m[0] == "24/7" else _either_order(m, today, int(m[1]), int(m[2]))


def _is_clearly_a_date(m: re.Match[str]) -> bool:
    """Not so "by 1.5", "by 5.30" or 3.2可以发了."""
    if len(m[0]) >= 5 or m[0] == m.string:
        return True
    if not _is_chinese(m):
        return m[0][1] == "-" and int(m[2]) > 12
    return len(m[2]) == 2 or bool(_LIMITED.search(m.string, max(0, m.start() - 4), m.end() + 3))


def _dotted(m: re.Match[str], today: date) -> date | None:
    if _is_a_figure(m) or not _is_clearly_a_date(m):
        return None
    day = _either_order(m, today, int(m[1]), int(m[2]))
    return day if day and day - today <= _HORIZON else None


_SURE: dict[str, Read] = {
    r"(?<!\d)(20\d\d)[-/.](\d\d?)[-/.](\d\d?)(?!\d)[号日]?": lambda m, t: date(int(m[1]), int(m[2]), int(m[3])),
    rf"{_START}(\d\d?)[-/.](\d\d?)[-/.](20\d\d){_END}": lambda m, t: _either_order(
        m, t, int(m[1]), int(m[2]), int(m[3])
    ),
    rf"{_START}(\d\d?)/(\d\d?)/(\d\d){_END}": lambda m, t: _either_order(m, t, int(m[1]), int(m[2]), 2000 + int(m[3])),
    rf"{_START}(\d\d?)[/.](\d\d?) ?[号日]": lambda m, t: in_year(t, int(m[1]), int(m[2])),
    # Nobody writes a fraction in thirteenths and up, unless they are counting something.
    rf"{_START}(\d\d?)/(1[3-9]|2\d|3[01]){_END}(?! [a-z]+s\b)": _slashed,
    rf"{_START}(1[3-9]|2\d|3[01])/(\d\d?){_END}(?! [a-z]+s\b)": _slashed,
}
_CUED: dict[str, Read] = {
    rf"{_START}(?:\d\d?/\d\d?-)?(\d\d?)/(\d\d?){_END}": _slashed,
    rf"{_START}(?:\d\d?\.\d\d?-)?(\d\d?)[.-](\d\d?){_END}(?! ?[ap]m\b)": _dotted,
    rf"{_START}(20\d\d)([01]\d)([0-3]\d){_END}": lambda m, t: date(int(m[1]), int(m[2]), int(m[3])),
    rf"{_START}(0?[1-9]|1[0-2])([0-3]\d)(?= ?(?:[之以]?前|截止))": _dotted,
}

RULES = [*rules(Kind.DATE, _SURE), *rules(Kind.DATE, _CUED, needs_cue=True)]
