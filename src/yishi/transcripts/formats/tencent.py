"""Tencent Meeting's transcript: `name(offset): text`."""

import re

from yishi.transcripts.document import Document
from yishi.transcripts.entries import LEAD, Log, leads, turns
from yishi.transcripts.stamps import OFFSET, is_stamp, seconds

_HEADING = re.compile(
    rf"{LEAD}(?:\*\*)?(?![-*>#]|\d\d?[.、)])(?P<name>[^:：。]{{1,60}}?)\s?[(（](?P<stamp>{OFFSET})[)）](?:\*\*)?\s?(?:[:：](?:\*\*)?|$)"
)
_FOOTER = re.compile(r"\W{0,5}(?:以上)?内容由\s?AI\s?生成")
_FILE_NAME = re.compile(r"(20\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d)-(.+?)(?:-[^-]*(?:文本|转写|纪要|逐字稿).*)?")


def fits(document: Document) -> bool:
    return leads(document.head, _HEADING)


def read(document: Document) -> Log:
    entries = turns((row for row in document.lines if not _FOOTER.match(row[1])), _HEADING)
    for entry in entries:
        entry.offset, entry.stamp = seconds(entry.stamp), ""
    log = Log("meeting", entries)
    if named := _FILE_NAME.fullmatch(document.path.stem):
        log.title, log.began = named[2], named[1] if is_stamp(named[1]) and not document.hints.day else ""
    return log
