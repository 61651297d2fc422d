"""The remarks of a long English meeting that most sound like its outcomes. `training/meetings.py` makes the weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from yishi.meetings.features import Floats, describe, smoothed
from yishi.meetings.minutes import Kind
from yishi.transcripts.source import Spoken

WEIGHTS = Path(__file__).with_name("salience.npz")
KINDS: tuple[Kind, ...] = ("decision", "action")

_FROM_NEIGHBOURS, _LEVELLING = 0.15, 0.4
_USUAL = ((40, -1.3), (10, -1.3))  # by kind: the mean log odds of a typical meeting's best so many remarks
_REMARKS_PER_PICK, _ALWAYS_ALLOWED = 80, 8


@dataclass(frozen=True)
class Weights:
    rarity: Floats
    linear: Floats  # a row for each kind
    bias: Floats
    threshold: float


@cache
def shipped() -> Weights:
    with np.load(WEIGHTS) as stored:
        rarity, linear, bias = (stored[name].astype(float) for name in ("rarity", "linear", "bias"))
        return Weights(rarity, linear, bias, float(stored["threshold"]))


def chances(said: Sequence[Spoken], weights: Weights) -> Floats:
    """A row for each kind, a column for each remark."""
    features, rows = describe(said, weights.rarity), []
    for linear, bias, (best, usual) in zip(weights.linear, weights.bias, _USUAL, strict=True):
        own = np.bincount(features.rows, features.values * linear[features.columns], len(said)) + bias
        odds = own + _FROM_NEIGHBOURS * (smoothed(own, 2) - own)
        # Some teams sound decisive throughout and some never do, so each is partly judged against itself.
        odds -= _LEVELLING * (np.sort(odds)[-best:].mean() - usual)
        rows.append(1 / (1 + np.exp(-odds)))
    return np.array(rows)


def pick(by_kind: Floats, threshold: float) -> list[tuple[int, Kind]]:
    """In the order they were said. Neighbours may both be picked, since work is handed out in one breath."""
    either = by_kind.sum(axis=0)
    best = np.argsort(-either, kind="stable")[: _ALWAYS_ALLOWED + len(either) // _REMARKS_PER_PICK]
    return [(int(at), KINDS[by_kind[:, at].argmax()]) for at in sorted(best) if either[at] >= threshold]
