"""Written minutes: a document with headings, lists or fields, kept line for line."""

import re

from yishi.transcripts.document import Document
from yishi.transcripts.entries import REACH, Entry, Log
from yishi.transcripts.names import is_field, labelled
from yishi.transcripts.stamps import CLOCK, DATE

_MARK = re.compile(
    r"\s*+(?:#{1,6}\s|[-*+]\s|[•·●▪◦]|\|.*\||\d{1,2}[.)](?!\d)|[(（]?[\d一二三四五六七八九十]{1,3}[、)）]|[=-]{3,}\s*+$|【.{1,12}】\s*+$)"
)
_HEADING = re.compile(r"\s*+#{1,2}\s(.+)")
_DATE_FIELD = r"(?:(?:meeting |会议|开会)?(?:date|data|time|when|日期|时间)\s?){1,2}\**[:：|]"
_BEGAN = re.compile(rf"(?i)[\s#*|-]*+(?:{_DATE_FIELD}[\s*]*+)?({DATE})(?:,?\s(?:at\s)?({CLOCK}))?")
_IN_TITLE = re.compile(rf"(?<![\w/.-])({DATE})(?!\d)", re.ASCII)


def fits(document: Document) -> bool:
    marks = sum(map(is_structure, document.head))
    return marks >= 2 or (marks == 1 and len(document.head) <= 5)


def read(document: Document) -> Log:
    heading = _HEADING.match(document.head[0]) if document.head else None
    title = heading[1].strip("#* ") if heading else ""
    entries = [Entry(number, text=line) for number, line in document.filled()]
    return Log("meeting", entries, "" if is_field(title) else title, began(document), written=True)


def is_structure(line: str) -> bool:
    return bool(_MARK.match(line[:REACH])) or is_field(labelled(line)[0] or line.strip(" \t*")[:40])


def began(document: Document) -> str:
    """The date at the top. It is only a likely one, so the user's word outranks it."""
    if document.hints.day:
        return ""
    for line in document.head[:10]:
        if (found := _BEGAN.match(line)) and (len(line) - found.end() < 30 or found.start(1)):
            return " ".join(filter(None, found.groups()))
    titled = document.head and (_HEADING.match(document.head[0]) or re.search("(?i)纪要|minutes", document.head[0]))
    found = _IN_TITLE.search(document.head[0]) if titled and not labelled(document.head[0])[0] else None
    return found[1] if found else ""
