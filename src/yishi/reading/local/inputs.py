"""A message as the network takes it. Training and reading both come through here."""

import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from yishi.models.encoder import END, START, Floats, Tensors, Token, Tokenizer

MOST_TOKENS = 96
MOST_REPLIED = 40
BUCKETS, WORDING_BUCKETS = 1 << 17, 1 << 15


@dataclass(frozen=True)
class Input:
    tokens: list[Token]
    replied: list[int]
    cut: bool  # the middle of a long message was left out

    @property
    def segments(self) -> tuple[list[int], list[int]]:
        return [START, *(token.id for token in self.tokens), END], [*self.replied, END] if self.replied else []


def as_input(tokenizer: Tokenizer, text: str, replied: str | None) -> Input:
    tokens, answered = tokenizer.tokens(text), tokenizer.ids(replied or "")
    # A condition or a request tends to come last, so both ends are kept.
    cut = len(tokens) > MOST_TOKENS
    if cut:
        tokens = tokens[: MOST_TOKENS // 2] + tokens[-MOST_TOKENS // 2 :]
    if len(answered) > MOST_REPLIED:
        answered = answered[: MOST_REPLIED // 2] + answered[-MOST_REPLIED // 2 :]
    return Input(tokens, answered, cut)


def sieve_features(tokenizer: Tokenizer, tensors: Tensors, text: str) -> tuple[list[int], Floats]:
    """Hashed n-grams, and the mean and maximum of the tokens' word vectors."""
    ids, hashes = _grams(tokenizer, text)
    vectors = tensors.words(ids)
    return [each % BUCKETS for each in hashes], np.concatenate([vectors.mean(0), vectors.max(0)])


def wording_features(tokenizer: Tokenizer, text: str, is_reply: bool) -> dict[int, float]:
    """A sparse vector: the hashed n-grams at unit length, and last whether the message replies to something."""
    present = {each % WORDING_BUCKETS for each in _grams(tokenizer, text)[1]}
    return dict.fromkeys(present, len(present) ** -0.5) | {WORDING_BUCKETS: 0.3 * is_reply}


def _grams(tokenizer: Tokenizer, text: str) -> tuple[list[int], list[int]]:
    """The token ids; and hashes of them, of their pairs, and of runs of characters."""
    text = text.lower()
    ids, marked = [START, *tokenizer.ids(text)[:MOST_TOKENS], END], f"\n{text[: 4 * MOST_TOKENS]}\n"
    sizes = (3, 4) if text.isascii() else (1, 2, 3)
    grams = {marked[at : at + size] for size in sizes for at in range(len(marked) - size + 1)}
    grams |= {f"\t{a}" for a in ids} | {f"\t{a} {b}" for a, b in pairwise(ids)}
    return ids, sorted(zlib.crc32(gram.encode()) for gram in grams)
