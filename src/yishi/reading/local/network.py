"""The trained parts: a sieve that lets plain chatter by unread, the adapted encoder with its two heads, and a
linear model of the wording, which tempers the encoder where that is sure of the wrong thing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from yishi.models.encoder import Encoder, Floats, Tensors, Token, Tokenizer, softmax
from yishi.reading.local.inputs import as_input, sieve_features, wording_features
from yishi.reading.local.labels import LABELS, PARTS

_FROM_ENCODER, _FROM_WORDING = 0.68, 0.55
_BELONGS = 0.35  # below a half, as a title a word too long is better than one cut short
_CLAUSE_ENDS = frozenset("，。；！？;!?")


@dataclass(frozen=True)
class Guess:
    chances: dict[str, float]  # by label
    spans: dict[str, tuple[int, int]]  # by part
    cut: bool = False

    @property
    def label(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)


class Network:
    def __init__(self, base: Path) -> None:
        self._tokenizer, self._tensors = Tokenizer(base), Tensors(base)
        self._sieve, self._adapter, self._wording = map(_trained, ("sieve", "adapter", "wording"))
        self._encoder = Encoder(self._tensors, self._adapter)

    def is_chatter(self, text: str) -> bool:
        (grams, vectors), sieve = sieve_features(self._tokenizer, self._tensors, text), self._sieve
        hidden = np.maximum(sieve["hidden.weight"] @ vectors + sieve["hidden.bias"], 0)
        score = sieve["grams"][grams].sum() / len(grams) ** 0.5 + sieve["out.weight"][0] @ hidden + sieve["out.bias"][0]
        return bool(score < 0)

    def guess(self, messages: Sequence[tuple[str, str | None]]) -> list[Guess]:
        """Each message comes with the text it replies to."""
        inputs, guesses = [as_input(self._tokenizer, text, replied) for text, replied in messages], []
        states = self._encoder.encode([each.segments for each in inputs])
        for (text, replied), each, state in zip(messages, inputs, states, strict=True):
            scores = _FROM_ENCODER * self._head("labels", state.mean(0)) + _FROM_WORDING * self._worded(text, replied)
            chances = dict(zip(LABELS, softmax(scores).tolist(), strict=True))
            guesses.append(
                Guess(chances, _spans(text, each.tokens, softmax(self._head("parts", state[1:-1]))), each.cut)
            )
        return guesses

    def _head(self, name: str, state: Floats) -> Floats:
        return state @ self._adapter[f"{name}.weight"].T + self._adapter[f"{name}.bias"]

    def _worded(self, text: str, replied: str | None) -> Floats:
        features = wording_features(self._tokenizer, text, bool(replied))
        values = np.array(list(features.values()), np.float32)
        return values @ self._wording["weight"][list(features)] + self._wording["bias"]


load_network = cache(Network)  # a process reads its 85 MB of layers once


def _trained(name: str) -> dict[str, Floats]:
    with np.load(Path(__file__).with_name(f"{name}.npz")) as arrays:
        return {key: arrays[key].astype(np.float32) for key in arrays.files}


def _spans(text: str, tokens: list[Token], chances: Floats) -> dict[str, tuple[int, int]]:
    """For each part, the run of tokens that is most surely it, within one clause."""
    spans = {}
    for column, part in enumerate(PARTS[1:], start=1):
        best, total, first = 0.0, 0.0, 0
        for index, chance in enumerate(chances[:, column].tolist()):
            if total <= 0 or tokens[index].start > tokens[index - 1].end:
                total, first = 0, index
            ends_clause = text[tokens[index].start : tokens[index].end].strip() in _CLAUSE_ENDS
            total = 0 if ends_clause and part != "due" else total + chance - _BELONGS
            if total > best:
                best, spans[part] = total, (tokens[first].start, tokens[index].end)
    return spans
