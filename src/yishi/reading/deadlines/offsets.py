"""Dates counted from another: "two weeks before Christmas", 国庆前三天."""

import re
from dataclasses import dataclass
from datetime import date

from yishi.reading.deadlines import chinese, english
from yishi.reading.deadlines.spelling import number

_BEFORE = re.compile(rf"\b(?:the (day|week)|{english.SPAN}) (before|ahead of|prior to|after|from) (?:the )?$", re.ASCII)
_AFTER = re.compile(rf"的?[之以]?(前|后){chinese.COUNT}个?(天|周|星期|礼拜|月|工作日)", re.ASCII)
_WINDOW = 48


@dataclass(frozen=True)
class Dated:
    day: date
    start: int
    end: int


def with_offset(text: str, anchor: Dated) -> Dated:
    if m := _AFTER.match(text, anchor.end):
        count = number(m[2]) * (-1 if m[1] == "前" else 1)
        return Dated(chinese.span(anchor.day, count, m[3]), anchor.start, m.end())
    if m := _BEFORE.search(text, max(0, anchor.start - _WINDOW), anchor.start):
        sign = 1 if m[4] in ("after", "from") else -1
        return Dated(english.span(anchor.day, m[2] or "a", m[1] or m[3], sign), m.start(), anchor.end)
    return anchor
