"""WebVTT (plain, Zoom's and Teams') and SRT."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from yishi.transcripts.document import Document
from yishi.transcripts.entries import LEAD, Entry, Log
from yishi.transcripts.names import spoken
from yishi.transcripts.stamps import seconds

_TIME = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"{LEAD}({_TIME})\s*+-->\s*+({_TIME})")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,60})?\s([^<>]{1,200})>")
_TAG = re.compile(r"</?(?:[cibuv]|ruby|rt|lang|font)(?:[.\s][^<>]{0,200})?>|<\d[\d:.]{1,14}>|\{\\[^{}]{1,60}\}")
_ASIDE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_ENDS = re.compile(r"[.!?。！？…][\"'”’」)）]?$")
_PAUSE = 2  # seconds, after which a cue starts afresh
_LONGEST = 400  # characters, since automatic captions have no full stops


@dataclass
class _Cue:
    start: float
    end: float
    lines: list[tuple[int, str]] = field(default_factory=list)


def fits(document: Document) -> bool:
    head = document.head
    return any(_TIMING.match(line) for line in (head if head and "WEBVTT" in head[0][:8] else head[:8]))


def read(document: Document) -> Log:
    entries: list[Entry] = []
    unfinished: dict[str, tuple[Entry, float]] = {}  # by speaker, as others may cut in
    # Automatic captions scroll: each cue repeats the line before.
    scrolls, previous = bool(re.search(r"<\d\d:[\d:.]{1,12}><c[.>]", document.text)), ""
    for cue in _cues(document):
        speaker = None
        for number, named, dashed, text in _pieces(cue):
            if scrolls and text == previous:
                continue
            previous, within = text, speaker is not None and named in ("", speaker) and not dashed
            if not named and not dashed and speaker is None and entries and not _ENDS.search(entries[-1].text[-2:]):
                named = entries[-1].sender
            speaker = named or ("" if dashed else speaker or "")
            entry, ended = unfinished.get(speaker, (None, 0))
            if entry and not dashed and len(entry.text) < _LONGEST and (within or _goes_on(entry, text, cue, ended)):
                entry.text += text if _is_wide(entry.text[-1]) and _is_wide(text[0]) else f" {text}"
            else:
                entries.append(entry := Entry(number, speaker, text, offset=cue.start))
            unfinished[speaker] = entry, cue.end
    return Log("meeting", entries)


def _cues(document: Document) -> Iterator[_Cue]:
    cue, closed = None, False
    for number, line in document.lines:
        if timing := _TIMING.match(line):
            if cue:
                if not closed and cue.lines and cue.lines[-1][1].isdigit():  # the next cue's number
                    cue.lines.pop()
                yield cue
            cue, closed = _Cue(seconds(timing[1]), seconds(timing[2])), False
        elif cue and not closed:
            # Automatic captions open with a line of one space.
            if line.strip():
                closed = not cue.lines and (bool(_ASIDE.match(line)) and document.lines[number - 2][1] == "")
                cue.lines += [] if closed else [(number, line.strip())]
            elif cue.lines or (not line and document.paragraphs is None):
                closed = True
    if cue:
        yield cue


def _pieces(cue: _Cue) -> Iterator[tuple[int, str, bool, str]]:
    """Each stretch of words: its line, who is named as saying it, and whether a dash marks a change of speaker."""
    voice = ""
    for at, (number, line) in enumerate(cue.lines):
        for index, part in enumerate(_VOICE.split(line)):
            if index % 2:
                voice = html.unescape(part).strip()
                continue
            text = html.unescape(_TAG.sub("", part)).strip()
            dashed = text.startswith(("- ", ">> "))
            name, text = voice, text.partition(" ")[2].strip() if dashed else text
            if not voice and (at == 0 or dashed):
                name, text = spoken(text)
            if text:
                yield number, name, dashed, text


def _goes_on(entry: Entry, text: str, cue: _Cue, ended: float) -> bool:
    if _ENDS.search(entry.text[-2:]) or cue.start - ended > _PAUSE or re.match(r"[A-Z]{4,12}:", text):
        return False
    # With no speaker and no comma to go by, a capital starts a sentence.
    return bool(entry.sender) or entry.text.endswith(",") or not text[0].isupper() or text.startswith(("I ", "I'"))


def _is_wide(character: str) -> bool:
    return character >= "\u2e80"
