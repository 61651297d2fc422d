"""The remarks of a long English meeting that most sound like its outcomes. `training/meetings.py` makes the weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from yishi.meetings.features import Floats, describe, smoothed
from yishi.meetings.minutes import Kind
from yishi.meetings.sentences import readable
from yishi.transcripts.source import Spoken

WEIGHTS = Path(__file__).with_name("salience.npz")
KINDS: tuple[Kind, ...] = ("decision", "action")

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

_FROM_NEIGHBOURS, _FROM_MEANING, _LEVELLING = 0.15, 0.22, 0.4
_FEWEST_WORDS = 4
_USUAL = ((40, -1.3), (10, -1.3))  # by kind: the mean log odds of a typical meeting's best so many remarks
_REMARKS_PER_PICK, _ALWAYS_ALLOWED = 80, 8


@dataclass(frozen=True)
class Weights:
    rarity: Floats
    linear: Floats  # a row for each kind
    bias: Floats
    meaning: Floats  # the same over `meanings`, with the bias last
    thresholds: tuple[float, float]  # without the encoder, and with it


@cache
def shipped() -> Weights:
    with np.load(WEIGHTS) as stored:
        rarity, linear, bias, meaning = (stored[name].astype(float) for name in ("rarity", "linear", "bias", "meaning"))
        return Weights(rarity, linear, bias, meaning, tuple(stored["thresholds"].tolist()))


def outcomes(said: Sequence[Spoken], embed: Embed | None) -> list[tuple[int, Kind]]:
    meant = meanings(said, embed) if embed else None
    return pick(chances(said, shipped(), meant), shipped().thresholds[embed is not None])


def meanings(said: Sequence[Spoken], embed: Embed) -> Floats:
    """A row for each remark: its sentence vector, its neighbourhood's, whether it is too short for one, and a 1."""
    texts = [readable(remark.text) for remark in said]
    is_long = np.array([len(text.split()) >= _FEWEST_WORDS for text in texts])
    embedded = embed([text for text, wanted in zip(texts, is_long, strict=True) if wanted])
    vectors = np.zeros((len(said), embedded.shape[1]))
    vectors[is_long] = embedded
    around = np.array([smoothed(column, 2) for column in vectors.T]).T
    return np.column_stack([vectors, 0.7 * around, ~is_long, np.ones(len(said))])


def chances(said: Sequence[Spoken], weights: Weights, meant: Floats | None) -> Floats:
    """A row for each kind, a column for each remark."""
    features, rows = describe(said, weights.rarity), []
    for linear, bias, meaning, (best, usual) in zip(weights.linear, weights.bias, weights.meaning, _USUAL, strict=True):
        own = np.bincount(features.rows, features.values * linear[features.columns], len(said)) + bias
        odds = own + _FROM_NEIGHBOURS * (smoothed(own, 2) - own)
        # Some teams sound decisive throughout and some never do, so each is partly judged against itself.
        odds -= _LEVELLING * (np.sort(odds)[-best:].mean() - usual)
        if meant is not None:
            odds += _FROM_MEANING * (meant @ meaning - odds)
        rows.append(1 / (1 + np.exp(-odds)))
    return np.array(rows)


def pick(by_kind: Floats, threshold: float) -> list[tuple[int, Kind]]:
    """In the order they were said. Neighbours may both be picked, since work is handed out in one breath."""
    either = by_kind.sum(axis=0)
    best = np.argsort(-either, kind="stable")[: _ALWAYS_ALLOWED + len(either) // _REMARKS_PER_PICK]
    return [(int(at), KINDS[by_kind[:, at].argmax()]) for at in sorted(best) if either[at] >= threshold]
