"""A hosted model as the local one's second opinion."""

from collections.abc import Sequence
from dataclasses import replace

from yishi.ledger.request import Level
from yishi.reading.meaning import Reader, Reading, Utterance

UNSURE_BELOW = 0.55


class Escalating(Reader):
    """Only what the local reader is unsure of leaves the machine."""

    def __init__(self, local: Reader, hosted: Reader) -> None:
        self._local, self._hosted = local, hosted

    def prepare(self, coming: Sequence[tuple[str, str | None]]) -> None:
        self._local.prepare(coming)

    def read(self, utterance: Utterance) -> Reading:
        first = self._local.read(utterance)
        if first.certainty >= UNSURE_BELOW:
            return first
        second = self._hosted.read(utterance)
        # Where the local model saw no approval at all, one hosted answer is not enough to act on.
        if second.level is Level.AUTHORIZATION and first.act is not second.act:
            return replace(second, level=first.level, confirm=True)
        return second
