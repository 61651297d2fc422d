"""A conversation copied out of a chat window, with its times or as bare `name: text`."""

import re
from collections.abc import Iterator

from yishi.core.words import say
from yishi.transcripts.document import Document
from yishi.transcripts.entries import LEAD, REACH, Entry, Log, leads, turns
from yishi.transcripts.formats import minutes
from yishi.transcripts.names import is_bot, is_field, labelled, spoken
from yishi.transcripts.stamps import DATE, DATED, STAMP, are_offsets, seconds

_NAME = r"(?P<name>(?![-*>#|「~]|\d{1,2}[.、)）:：]|\d{4}[-/年])[^:：，。！？\s][^:：，。！？\t]{0,49}?)"
_STAMP = rf"(?P<stamp>{STAMP})"
_HEADINGS = [
    re.compile(LEAD + shape)
    for shape in (
        rf"[\[【(（]?{_STAMP}[\]】)）]?\s*+(?:-\s)?{_NAME}\s?[:：](?!//)",
        rf"{_NAME}[,:：]?\s{{0,4}}[\[【(（]{_STAMP}[\]】)）]\s?(?:[:：]|$)",
        rf"{_NAME}(?:[,:：]|\s[-—–])?\s{{1,4}}{_STAMP}\s?(?:[:：](?!\d)|\s*+$)",
        rf"[\[【]?(?P<stamp>{DATED})[\]】]?\s++{_NAME}\s*+$",
    )
]
# A line of its own that dates the messages below it.
_DIVIDER = re.compile(rf"[\s\-—=\[【]*+({DATED}|{DATE})[\s\-—=\]】]*+$")
_ALONE = re.compile(rf"{LEAD}{STAMP}\s*+$")
_NOTICE = re.compile(
    r".{1,80}(?:撤回了一条消息|加入了?群聊|退出了?群聊|拍了拍.{1,40}| (?:joined|left) the (?:group|channel)\.?)$"
)


def fits(document: Document) -> bool:
    if _heading(document):
        return True
    labels = [label for line in document.head if (label := spoken(line)[0])]
    structure = sum(map(minutes.is_structure, document.head))
    if any(minutes.heads_actions(line) for line in document.head[:3]) and not spoken(document.head[0])[0]:
        return False  # there, `name: text` is an owner and their work
    if len(labels) * 2 > len(document.head):
        return True
    # Wrapped lines outnumber the turns, but speakers recur.
    return len(labels) * 5 >= len(document.head) and len(labels) > max(structure * 2, len(set(labels)))


def read(document: Document) -> Log:
    if heading := _heading(document):
        entries = _stamped(document, heading)
        if not are_offsets([entry.stamp for entry in entries]):
            return Log("chat", entries)
        for entry in entries:
            entry.offset, entry.stamp = seconds(entry.stamp), ""
    else:
        entries = _bare(document)
    warnings = [] if document.hints.kind else [say("files.taken-as-meeting", source=document.path)]
    return Log("meeting", entries, began=minutes.began(document), warnings=warnings)


def _heading(document: Document) -> re.Pattern[str] | None:
    head = [line for _, line in _joined(list(enumerate(document.head)))]
    best, most = None, 0
    for heading in _HEADINGS:
        names = [found["name"] for line in head if (found := heading.match(line[:REACH]))]
        count = sum(not is_field(name.strip()) for name in names)
        # A bare `name: text` may end in a time too, and an agenda starts its lines with one.
        rivals = sum(bool(labelled(line)[0] or minutes.is_structure(line)) for line in head if not heading.match(line))
        if count > most and count >= rivals and leads(head, heading):
            best, most = heading, count
    return best


def _joined(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Some apps put the name on one line and the time on the next."""
    at = 0
    while at < len(lines):
        number, line = lines[at]
        at += 1
        if 0 < len(line.strip()) <= 50 and at < len(lines) and _ALONE.match(lines[at][1][:REACH]):
            both = f"{line.strip()} {lines[at][1].strip()}"
            # Not if it is a message's last line, above the time of the next.
            if _HEADINGS[2].match(both) and labelled(line)[1] in ("", line.strip()):
                line, at = both, at + 1
        yield number, line


def _stamped(document: Document, heading: re.Pattern[str]) -> list[Entry]:
    entries: list[Entry] = []
    lines: list[tuple[int, str]] = []
    stacked = heading is _HEADINGS[2] and sum(bool(_ALONE.match(line)) for line in document.head) * 8 > len(
        document.head
    )
    dated = any(re.search(DATE, found["stamp"]) for line in document.head if (found := heading.match(line[:REACH])))
    stamps = [found["stamp"] for line in document.head if (found := heading.match(line[:REACH]))]
    if sum(bool(re.search(DATE, stamp)) for stamp in stamps) * 3 >= len(stamps) * 2 > 0 and not stacked:
        heading = re.compile(rf"(?=.*?{DATE}){heading.pattern}")  # one with no date was pasted into a message
    for number, line in _joined(document.lines) if stacked else document.lines:
        if not dated and (divider := _DIVIDER.match(line[:REACH])):
            entries += [*turns(lines, heading), Entry(number, stamp=divider[1])]
            lines = []
        elif not _is_notice(line):
            lines.append((number, line))
    entries += turns(lines, heading)
    for entry in entries:
        entry.bot = is_bot(entry.sender)
    return entries


def _bare(document: Document) -> list[Entry]:
    found: list[tuple[Entry, list[str]]] = []
    for number, line in document.filled():
        name, words = spoken(line)
        if _is_notice(line) or (not name and _DIVIDER.match(line[:REACH])):
            continue
        # In a meeting, ACTION: and its kin stand on their own.
        apart = document.hints.kind != "chat" and minutes.is_structure(line)
        if name or apart or not found or not found[-1][0].sender:
            found.append((Entry(number, name, bot=document.hints.kind == "chat" and is_bot(name)), []))
        entry, said = found[-1]
        entry.line = entry.line if said else number
        said += [words] if words else []
    for entry, said in found:
        entry.text = "\n".join(said)
    return [entry for entry, _ in found]


def _is_notice(line: str) -> bool:
    return len(line) < 160 and not re.search("[:：]", line) and bool(_NOTICE.match(line.strip()))
