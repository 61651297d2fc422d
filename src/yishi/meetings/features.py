"""What is weighed about each remark of a long English meeting. Shared by training and by use."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from yishi.transcripts.source import Spoken

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

BUCKETS = 2**16
_FILLERS = frozenset(("um", "uh", "mm", "hmm", "mm-hmm", "uh-huh", "er", "ah", "oh"))
_ASSENT = ("yeah", "okay", "yes", "right", "yep", "alright")
_TOPICAL = 0.96  # the rarity from which a word is about something
_CUES = [
    re.compile(rf"\b(?:{cue})\b")
    for cue in (
        r"decided?|decisions?|agreed?|settled?|consensus|conclu\w+",
        "(?:go|going|went|stick|sticking|stay) (?:with|for)",
        r"we(?:'re| are)(?: \w+)? (?:gonna|going|having|using|not)",
        "we(?:'ll| will)",
        r"we (?:\w+ )?(?:want|wanna|need|have to|should|must|gotta)",
        "we (?:don't|won't|can't)|scrap|get rid|forget|drop|lose|leave out|rule out|bother|ditch",
        "let's",
        r"you(?:'re| are)(?: \w+)? (?:gonna|going)|you(?:'ll| will)",
        r"(?:work|working|look|looking|focus|focusing|concentrat\w+|thinking) (?:on|at|into|about|together)",
        "next (?:meeting|time|stage)|meet again|minutes|meantime|before then|individual|actions?|tasks?",
        r"recap|sum up|summar\w+|wrap|to sum|so far",
        r"euros?|pounds|dollars|price|costs?|budget|profit|sell\w*",
        "twelve|twenty|fifty|fifteen|million|hundred|percent",
        "designer|marketing|expert|manager|engineer",
        "maybe|might|could|perhaps|if|or",
        "^(?:okay |right |and |alright )*so",
        "i(?:'ll| will|'m gonna)",
        "(?:it's|it is|that's|it'll) (?:gonna|going|be)|will (?:be|have)",
        "they|people|users?",
        "i|my|me",
        "we|our|us",
        "was|were|had|did",
        "definitely|only|just|no|not",
        "i think|i'd say|i reckon|i guess",
        "(?:can|could) you|if you (?:can|could)|(?:need|want) you|you guys|you two|everyone",
    )
]


@dataclass(frozen=True)
class Features:
    """A sparse matrix with a row for each remark."""

    rows: Indices
    columns: Indices
    values: Floats
    width: int


def words_of(text: str) -> list[str]:
    return [word for word in re.findall("[a-z0-9'-]+", text.lower().replace("’", "'")) if word not in _FILLERS]


def buckets(words: Sequence[str]) -> list[int]:
    """Words and pairs of words, hashed so that the weights hold no text."""
    return sorted({_bucket(gram) for gram in (*words, *map(" ".join, pairwise(["^", *words])))})


def describe(said: Sequence[Spoken], rarity: Floats) -> Features:
    """`rarity` is by bucket, and zero for what training hardly saw."""
    words = [words_of(remark.text) for remark in said]
    stems = [dict.fromkeys((_bucket(word) for word in remark), 1.0) for remark in words]
    count, chair = len(said), _chair(said, words)
    late = 1 / (1 + np.exp(16 - 20 * np.arange(count) / count))
    blocks = [
        _block([dict.fromkeys(buckets(remark), 1.0) for remark in words], rarity, np.ones(count)),
        _block([_around(stems, at) for at in range(count)], rarity, np.full(count, 0.5)),
        _block(stems, rarity, 0.6 * chair),
        _block(stems, rarity, 0.6 * late),
    ]
    dense = np.hstack([0.2 * _setting(said, words, chair), 0.07 * _wording(words, rarity)])
    rows, columns = np.nonzero(dense)
    blocks.append((rows, columns, dense[rows, columns]))
    return Features(
        np.concatenate([block[0] for block in blocks]),
        np.concatenate([block[1] + at * BUCKETS for at, block in enumerate(blocks)]),
        np.concatenate([block[2] for block in blocks]),
        (len(blocks) - 1) * BUCKETS + dense.shape[1],
    )


def smoothed(values: Floats, spread: int) -> Floats:
    kernel = np.exp(-0.5 * (np.arange(-3 * spread, 3 * spread + 1) / spread) ** 2)
    inside = slice(3 * spread, 3 * spread + len(values))
    return np.asarray(np.convolve(values, kernel)[inside] / np.convolve(np.ones(len(values)), kernel)[inside])


def _bucket(gram: str) -> int:
    return zlib.crc32(gram.encode()) % BUCKETS


def _around(bags: Sequence[dict[int, float]], at: int) -> dict[int, float]:
    near: dict[int, float] = {}
    for other in range(max(at - 4, 0), min(at + 5, len(bags))):
        weight = 0.88 ** ((other - at) ** 2)
        for bucket in bags[other] if other != at else ():
            near[bucket] = near.get(bucket, 0) + weight
    return near


def _block(bags: Sequence[dict[int, float]], rarity: Floats, scale: Floats) -> tuple[Indices, Indices, Floats]:
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    columns = np.array([bucket for bag in bags for bucket in bag], dtype=np.intp)
    values = np.array([value for bag in bags for value in bag.values()]) * rarity[columns]
    # Damped, so that one word alone is not the strongest evidence of all.
    lengths = np.sqrt(np.bincount(rows, values**2, len(bags)) + 4)
    return rows, columns, values * (scale / lengths)[rows]


def _chair(said: Sequence[Spoken], words: Sequence[list[str]]) -> Floats:
    """The remarks of whoever does most to open and close the meeting."""
    spoken = Counter[str]()
    for at, remark in enumerate(said):
        if not 0.05 <= at / len(said) <= 0.9:
            spoken[remark.speaker] += len(words[at])
    chair = spoken.most_common(1)[0][0]
    return np.array([remark.speaker == chair for remark in said], dtype=float)


def _setting(said: Sequence[Spoken], words: Sequence[list[str]], chair: Floats) -> Floats:
    """Who is talking, how the talk is flowing, and how far along the meeting is."""
    count, lengths = len(said), np.array([len(remark) for remark in words], dtype=float)
    along, left = np.arange(count) / count, count - np.arange(count)
    changes = np.array([False, *(a.speaker != b.speaker for a, b in pairwise(said))], dtype=float)
    assent = np.array([0 < len(remark) < 3 and remark[0] in _ASSENT for remark in words], dtype=float)
    columns = [
        *(np.log1p(lengths) / 2, lengths < 3, chair, changes, ["?" in remark.text for remark in said]),
        *(smoothed(chair * lengths, 3) / (smoothed(lengths, 3) + 1), chair * (along > 0.8)),
        *(smoothed(changes, 4), smoothed(changes, 15), 2 * smoothed(assent, 4), smoothed(np.log1p(lengths), 2) / 2),
        np.full(count, np.log(count / 800)),
        *(np.exp(-0.5 * ((along - centre) / 0.08) ** 2) for centre in np.linspace(0, 1, 9)),
        *(np.exp(-2 * (left / distance - 1) ** 2) for distance in (10, 30, 70)),
    ]
    return np.array(columns, dtype=float).T


def _wording(words: Sequence[list[str]], rarity: Floats) -> Floats:
    """Cue phrases, and whether a remark raises, returns to or closes one of the meeting's own subjects."""
    uses = Counter(word for remark in words for word in set(remark))
    subjects = {w for w, n in uses.items() if n > 2 and len(w) > 3 and not 0 < rarity[_bucket(w)] < _TOPICAL}
    last = {word: at for at, remark in enumerate(words) for word in remark}
    first = {word: at for at, remark in reversed(list(enumerate(words))) for word in remark}
    rows = []
    for at, remark in enumerate(words):
        text, named = " ".join(remark), subjects.intersection(remark)
        weights = np.log([uses[word] for word in named] or [1])
        ages = [at - first[word] for word in named]
        subject = (0.4 * np.log1p(weights.sum()), 0.4 * weights.max(), any(last[word] - at < 8 for word in named))
        history = (any(age < 3 for age in ages), any(age > 100 for age in ages))
        rows.append([*(bool(cue.search(text)) for cue in _CUES), *subject, *history])
    own = np.array(rows, dtype=float).T
    return np.vstack([own, *([gain * smoothed(row, spread) for row in own] for gain, spread in ((2, 3), (3, 12)))]).T
