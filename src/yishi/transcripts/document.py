"""An opened file, in the shapes that the formats look at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from yishi.transcripts.archive import Bundle
from yishi.transcripts.nodes import Node, parse
from yishi.transcripts.source import Hints

Row = tuple[int, list[str]]

HEAD_LINES = 200
_FENCE = re.compile(r"```\w*+(?=[\r\n])")
_JSON = re.compile(r"[\s\ufeff]*+(?:\{|\[\s*+(?:[{\[]|\]\s*+\Z))")


@dataclass
class Document:
    path: Path
    hints: Hints
    text: str = ""
    paragraphs: list[str] | None = None  # of a docx
    sheets: list[list[Row]] | None = None  # of an xlsx
    bundle: Bundle | None = None  # a zip or a folder of many files

    def __post_init__(self) -> None:
        # Copied from a page with its code fence. The fence's line stays, so that numbers are true.
        if (fence := _FENCE.match(self.text)) and self.text.count("```") == 2 and self.text.rstrip().endswith("```"):
            self.text = self.text[fence.end() :].rstrip().removesuffix("```")

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """Numbered as an editor does. The lines of one docx paragraph share its number."""
        if self.paragraphs is not None:
            return [(n, line) for n, paragraph in enumerate(self.paragraphs, 1) for line in paragraph.split("\n")]
        return list(enumerate(re.split(r"\r{0,2}\n|\r", self.text), 1))

    def filled(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in self.lines if line.strip())

    @cached_property
    def head(self) -> list[str]:
        """Enough of the first lines to tell the format by."""
        return [line[:1000] for _, line in islice(self.filled(), HEAD_LINES)]

    @cached_property
    def is_json(self) -> bool:
        return bool(_JSON.match(self.text))

    @cached_property
    def values(self) -> list[Any]:
        return parse(self.text, str(self.path)) if self.is_json else []

    @cached_property
    def nodes(self) -> list[Node]:
        return [value for value in self.values if isinstance(value, Node)]
