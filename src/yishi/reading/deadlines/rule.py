"""What a row in a table of date wordings is."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from functools import cached_property

# From the match and the day of the message. None claims the words as no deadline, so 上周五 is not read as 周五.
Read = Callable[[re.Match[str], date], date | None]


class Kind(IntEnum):
    """Where two wordings name one date ("EOD Friday", "Friday the 2nd"), the higher kind decides."""

    HOUR = 0  # 三点前: today, unless the message names a day
    SHIFT = 1  # 下班前, EOD
    PERIOD = 2
    WEEKDAY = 3  # of no stated week
    DAY = 4
    DAY_OF_MONTH = 5  # of no stated month
    DATE = 6


@dataclass(frozen=True)
class Rule:
    kind: Kind
    source: str
    read: Read
    needs_cue: bool  # often something else (Q3, 10.16), unless the words around it make it a deadline

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source, re.ASCII)


def rules(kind: Kind, table: dict[str, Read], *, needs_cue: bool = False) -> list[Rule]:
    return [Rule(kind, source, read, needs_cue) for source, read in table.items()]
