"""The chat of a Zoom meeting, as a recording or "Save chat" writes it."""

import re
from collections.abc import Iterator

from yishi.core.words import say
from yishi.transcripts.document import Document
from yishi.transcripts.entries import LEAD, REACH, Entry, Log, leads, turns
from yishi.transcripts.names import is_bot
from yishi.transcripts.quotes import quoted
from yishi.transcripts.stamps import DATE

_STAMP = rf"{LEAD}(?P<stamp>(?:{DATE}\s)?\d\d?:\d\d:\d\d)"
_HEADING = re.compile(
    rf"{_STAMP}(?:\s++(?:From|来自|从|发件人)\s++| ?\t)(?P<name>[^\t:：]{{1,100}}?)"
    r"(?:\s{1,2}(?:[Tt]o|对|到|至|发给)\s[^:：]{1,100})?\s?(?:：|:(?!\S))"
)
_REPLY = re.compile(r'(?:Replying to|回复)\s?["“](.{0,300}?)["”]:?[ \t]*+(?:\n|\Z)', re.DOTALL)
_REACTION = re.compile(r'(?:Reacted to|Removed an? .{1,20} reaction from|已?对)\s?["“].{0,300}["”]', re.DOTALL)


def fits(document: Document) -> bool:
    return leads(document.head, _HEADING)


def read(document: Document) -> Log:
    log = Log("chat", [])
    log.entries = turns(_lines(document, log), _HEADING)
    earlier: dict[str, list[Entry]] = {}
    for entry in log.entries:
        entry.bot = is_bot(entry.sender)
        entry.text = text = entry.text.replace("\n\t", "\n")
        if (reaction := _REACTION.match(text)) and (text[0].isascii() or "回应" in text[reaction.end() :]):
            entry.text = ""
        elif reply := _REPLY.match(text):
            entry.text = f"{quoted(reply[1])}\n{text[reply.end() :].strip()}"
            # Zoom quotes only the start of the message.
            start = reply[1].removesuffix("...").removesuffix("…")
            same = [e for e in earlier.get(start[:10], [])[-20:] if start in e.text]
            entry.reply_to = same[-1].id if same else ""
            text = text[reply.end() :].strip()
        entry.id = f"{entry.stamp} {entry.sender}"
        if entry.text:
            earlier.setdefault(text[:10], []).append(entry)
    return log


def _lines(document: Document, log: Log) -> Iterator[tuple[int, str]]:
    """Zoom ends a message with CRLF and a line within one with LF, so nobody can type a message of another's."""
    ends = re.findall(r"\r{0,2}\n|\r", document.text) if "\r\n" in document.text else []
    started = pasted = False
    for number, line in document.lines:
        inside = started and 1 < number <= len(ends) + 1 and ends[number - 2] == "\n"
        heading = bool(_HEADING.match(line[:REACH]))
        if inside and heading and not log.warnings:
            log.warnings.append(say("files.inside-message", source=document.path, line=number))
        started, pasted = started or heading, inside and (pasted or heading)
        yield number, f"> {line}" if pasted else line
