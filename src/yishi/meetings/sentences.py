"""A meeting's turns as sentences, and speech made readable."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from yishi.transcripts.source import Spoken

LONGEST = 400  # characters; speech recognisers can go on for pages without a full stop
_SPEECH = 250

_END = re.compile(
    r"(?<=[。！？；])(?![。！？”」）])|(?<=[.!?])(?<!\b[A-Z]\.)(?<!\bMr\.)(?<!\b[MD][rs]\.)\s+(?=[A-Z])|\n"
)
_PIECE = re.compile(rf".{{1,{LONGEST}}}$|.{{1,{LONGEST}}}[，,]|.{{1,{LONGEST}}}\s|.{{{LONGEST}}}")
_FILLER = re.compile(
    r"\b(?:[Uu][mh]+|[Ee]rm?|[Mm]m+(?:-hmm)?|[Hh]mm+|[Uu]h-huh)\b[,.]? ?|\b[Yy]ou know, |[嗯呃]+[，,]?"
)
_STUTTER = re.compile(r"\b((?:[a-z']+ ){1,3})\1+", re.IGNORECASE)
_OPENER = re.compile(
    r"^(?:(?:ok(?:ay)?|so|and|but|well|right|alright|yeah|yes|great|good|sure|then|also|fine)(?:[,.] ?| (?=\w\w?\w?\b))"
    r"|(?:好的?|行|对|可以|没问题|那么?|然后|还有|另外|对了|最后)[，,。]|那么?(?![个些边里天次种份块就])|[\s,，、。.])+",
    re.IGNORECASE,
)


def sentences(said: Iterable[Spoken]) -> list[Spoken]:
    """Each keeps its turn's line, and is a slice of its text."""
    return [
        replace(turn, text=piece.strip())
        for turn in said
        for sentence in _END.split(turn.text)
        for piece in _PIECE.findall(sentence)
        if piece.strip()
    ]


def without_fillers(text: str) -> str:
    return _STUTTER.sub(r"\1", _FILLER.sub("", text))


def readable(text: str) -> str:
    """Without ums, stutters and the words that only take the floor."""
    plain = _OPENER.sub("", without_fillers(" ".join(text.split()))).rstrip(" ,，；;")
    first = plain.split(" ", 1)[0]
    return (plain[0].upper() + plain[1:] if first.isalpha() and first.islower() else plain) or text


def is_verbatim(said: Sequence[Spoken]) -> bool:
    """Whether the transcript keeps every um, and so every false start and half-finished thought."""
    return 10 * sum(bool(_FILLER.search(turn.text)) for turn in said) > len(said)


def remarks(said: Iterable[Spoken], longest: int = _SPEECH) -> list[Spoken]:
    """Short turns whole, and speeches as sentences."""
    return [remark for turn in said for remark in (sentences([turn]) if len(turn.text) > longest else [turn])]
