"""Written minutes: a document with headings, lists or fields, kept line for line."""

import re

from yishi.transcripts.document import Document
from yishi.transcripts.entries import REACH, Entry, Log
from yishi.transcripts.names import is_field, labelled
from yishi.transcripts.stamps import CLOCK, DATE, is_stamp

_MARK = re.compile(
    r"\s*+(?:#{1,6}\s|[-*+]\s|[•·●▪◦]|\|.*\||\d{1,2}[.)](?!\d)|[(（]?[\d一二三四五六七八九十]{1,3}[、)）]|[=-]{3,}\s*+$|【.{1,12}】\s*+$)"
)
_ACTIONS = re.compile(r"(?i)^[\W\d一二三四五六七八九十]*(?:待办(?:事项)?|行动项|后续行动|action items|next steps)\W*$")
_HEADING = re.compile(r"\s*+#{1,2}\s(.+)")
_DATE_FIELD = r"(?:(?:meeting |会议|开会)?(?:date|data|time|when|日期|时间)\s?){1,2}\**[:：|]"
_BEGAN = re.compile(rf"(?i)[\s#*|-]*+(?:{_DATE_FIELD}[\s*]*+)?({DATE})(?:,?\s(?:at\s)?({CLOCK}))?")
_SECTION = re.compile(r"\d\d?\.\d\d?\.\d\d?\.?")  # or a version
_IN_TITLE = re.compile(rf"(?<![\w/.-])({DATE})(?!\d)", re.ASCII)


def fits(document: Document) -> bool:
    marks = sum(map(is_structure, document.head))
    return marks >= 2 or any(map(heads_actions, document.head[:3])) or (marks == 1 and len(document.head) <= 5)


def read(document: Document) -> Log:
    heading = _HEADING.match(document.head[0]) if document.head else None
    title = heading[1].strip("#* ") if heading else ""
    entries = [Entry(number, text=line) for number, line in document.filled()]
    return Log("meeting", entries, "" if is_field(title) else title, began(document), written=True)


def heads_actions(line: str) -> bool:
    return bool(_ACTIONS.match(line[:REACH]))


def is_structure(line: str) -> bool:
    return bool(_MARK.match(line[:REACH])) or is_field(labelled(line)[0] or line.strip(" \t*")[:40])


def began(document: Document) -> str:
    """The date at the top. It is only a likely one, so the user's word outranks it."""
    if document.hints.day:
        return ""
    found = [
        at for line in document.head[:10] if (at := _BEGAN.match(line)) and (at.start(1) or len(line) < at.end() + 30)
    ]
    title = "".join(document.head[:1])
    if re.search("(?i)^#|纪要|minutes", title) and not labelled(title)[0]:
        found += _IN_TITLE.finditer(title)
    dates = (" ".join(filter(None, at.groups())) for at in found if not _SECTION.fullmatch(at[1]))
    return next(filter(is_stamp, dates), "")
