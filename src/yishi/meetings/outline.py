"""The lines of a document, with their list marks and Markdown taken apart from their words."""

import re
from dataclasses import dataclass

from yishi.meetings.sentences import LONGEST
from yishi.transcripts.source import Spoken

_HEADING = re.compile(
    r"(#{1,6})\s+(?:[一二三四五六七八九十]{1,3} ?[、.．]\s*)?|[一二三四五六七八九十]{1,3} ?[、.．]\s*"
)
_BULLET = re.compile(r"[-—–]{2,}\s*|[-*+](?:\s+|(?=[^\x00-\x7f]))|[•·●▪◦]\s*")
_NUMBER = re.compile(r"[(（]?(\d{1,2})(?: ?[、)）]|[.．](?!\d)| - )\s*")
_BOX = re.compile(r"\[([ xX])\]\s*|([☐☑✅])\s*")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_BANNER = re.compile(r"\*\*[^*]+\*\*[:：]?|【[^】]+】[:：]?")
_BANNER_LEVEL = 7


@dataclass(frozen=True)
class Line:
    source: Spoken
    text: str
    indent: int = 0
    heading: int = 0  # its level
    mark: str = ""  # the style of its list mark
    number: int | None = None
    ticked: bool | None = None  # None without a check box
    cells: tuple[str, ...] = ()


def parse_line(source: Spoken) -> Line:
    raw = source.text[: 4 * LONGEST].rstrip()
    text, indent = raw.lstrip(), len(wide := raw.expandtabs(4)) - len(wide.lstrip())
    if text.startswith("|") or text.count(" | ") > 1 or text.count("\t") > 1:
        cells = text.strip("|").split("|") if "|" in text else text.split("\t")
        return Line(source, _words(text), cells=tuple(map(_words, cells)))
    heading, mark, number, ticked = _BANNER_LEVEL * bool(_BANNER.fullmatch(text)), "", None, None
    if found := _HEADING.match(text):
        heading, text = len(found[1] or "##"), text[found.end() :]
    elif found := _BULLET.match(text):
        mark, text = found[0].strip()[:2], text[found.end() :]
    if found := _NUMBER.match(text):
        mark, number, text = mark or re.sub(r"[\d ]", "", found[0]), int(found[1]), text[found.end() :]
    if found := _BOX.match(text):
        ticked, text = (found[1] or found[2]) not in " ☐", text[found.end() :]
    return Line(source, _words(text), indent, heading, mark, number, ticked)


def _words(text: str) -> str:
    return " ".join(_LINK.sub(r"\1", text).replace("**", "").split())
