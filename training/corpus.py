"""The labelled messages in `data/`, and real chatter from files that the caller names."""

import json
import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

DATA = Path(__file__).parent / "data"
MARKS = {"[[": "work", "{{": "who", "<<": "due", "((": "waits"}
_MARKED = re.compile(r"\[\[(.+?)\]\](?!\])|\{\{(.+?)\}\}|<<(.+?)>>|\(\((.+?)\)\)(?!\))", re.DOTALL)
_HELD_OUT = 16  # one conversation in this many
_BLOCK, _GAP = 1000, 40


@dataclass(frozen=True)
class Example:
    text: str
    label: str | None  # None for real chatter, of which we know only that it is no task and no approval
    replied: str | None = None
    previous: str | None = None  # the message before it, by someone else
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)
    held_out: bool = False


def labelled() -> Iterator[Example]:
    for path in sorted(DATA.glob("*.txt")):
        for block in re.split(r"(?m)^#", path.read_text("utf-8")):
            heading, *lines = block.splitlines() or [""]
            yield from _conversation([line for line in lines if line.strip()], heading)


def chatter(path: Path) -> Iterator[Example]:
    """JSON Lines with a `text`. Alternate blocks are held out, with a gap so that no conversation is on both sides."""
    texts = [json.loads(line)["text"] for line in path.read_text("utf-8").split("\n") if line.strip()]
    for number, text in enumerate(texts):
        if number % _BLOCK >= _GAP and text.strip():
            yield Example(text, None, previous=texts[number - 1], held_out=number // _BLOCK % 2 == 1)


def restyled(example: Example) -> Example:
    """The same words, punctuated by someone else, so that style alone cannot tell work from real chatter."""
    text, roll = example.text, random.random()
    if roll < 0.25:
        text = re.sub(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])", "，", text)
        text = text[:1].upper()[:1] + text[1:] + (("." if text.isascii() else "。") if text[-1:].isalnum() else "")
    elif roll < 0.5:
        text = text.replace("，", " ").rstrip("。.")
        text = text.lower() if text.isascii() else text
    return replace(example, text=text or example.text)


def _conversation(lines: list[str], heading: str) -> Iterator[Example]:
    texts: dict[str, str] = {}
    last_sender, last_text = "", None
    for line in lines:
        number, sender, label, reply, marked = line.split("|", 4)
        text, spans = _unmarked(marked.replace("\\n", "\n"))
        previous = last_text if sender != last_sender else None
        yield Example(text, label, texts.get(reply), previous, spans, zlib.crc32(heading.encode()) % _HELD_OUT == 0)
        texts[number], last_sender, last_text = text, sender, text


def _unmarked(marked: str) -> tuple[str, dict[str, tuple[int, int]]]:
    text, spans, at = "", {}, 0
    for match in _MARKED.finditer(marked):
        text += marked[at : match.start()]
        words, at = match[0][2:-2], match.end()
        spans[MARKS[match[0][:2]]] = (len(text), len(text) + len(words))
        text += words
    return text + marked[at:], spans
