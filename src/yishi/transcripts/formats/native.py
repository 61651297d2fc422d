"""The native messages in their less usual shapes: as a JSON array, spread over lines, or broken."""

import re

from yishi.core.errors import InputError
from yishi.transcripts.document import Document
from yishi.transcripts.entries import Entry, Log
from yishi.transcripts.jsonl import FIELDS, Line, is_native, json_lines
from yishi.transcripts.nodes import Node

_FIELD = re.compile(r"""["']?sender["']?\s?:\s?["']""")
_SUFFIXES = (".jsonl", ".ndjson")


def is_lines(document: Document) -> bool:
    """Whether it is meant as JSON Lines, even with a broken first line. Its owner needs that line, not a guess."""
    if is_native(document.text):
        return True
    head = [line.lstrip("\ufeff \t") for line in document.head]
    if not head or (document.is_json and head[0].startswith("[")):
        return False
    return sum(line.startswith("{") and bool(_FIELD.search(line)) for line in head) * 2 >= len(head) and not any(
        '"messages"' in line for line in head
    )


def fits(document: Document) -> bool:
    return document.path.suffix.lower() in _SUFFIXES or any(len(FIELDS & set(row)) > 1 for row in _rows(document.nodes))


def lines(document: Document) -> list[Line]:
    source = str(document.path)
    if is_lines(document) or not document.is_json:
        return list(json_lines(document.text, source))
    if len(document.nodes) < len(document.values):
        raise InputError("files.not-format", source=source, name="jsonl")
    return [Line(source, row.line, row) for row in _rows(document.nodes)]


def log(checked: list[Line]) -> Log:
    entries = [
        Entry(line.number, line.label("sender"), line.text(), line.time().isoformat(), bot=line.flag("bot"))
        for line in checked
    ]
    for entry, line in zip(entries, checked, strict=True):
        entry.chat = line.optional("chat") or ""
    return Log("chat", entries)


def _rows(nodes: list[Node]) -> list[Node]:
    return [row for node in nodes for row in node.nodes("messages") or [node]]
