"""Trains the local reader. See README.md in this folder."""

import argparse
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from corpus import Example, chatter, labelled, restyled
from network import Network, Sieve
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn import functional

from yishi.models import base_model
from yishi.models.encoder import Tensors, Tokenizer
from yishi.reading.local.inputs import WORDING_BUCKETS, Input, as_input, sieve_features, wording_features
from yishi.reading.local.labels import LABELS, PARTS

NAMES = list(LABELS)
SAME_LEVEL = torch.tensor([[float(LABELS[a][0] is LABELS[b][0]) for a in NAMES] for b in NAMES])
IDLE = ("chat", "talks")  # these move nothing, so real chatter may be either
BATCH, BATCHES_A_STEP, SMOOTHING = 16, 2, 0.02
CHATTER_PER_EPOCH = 900
SIEVE_RECALL = 0.995
UNTAGGED = -100

T = TypeVar("T")
Pair = tuple[Input, Example]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chatter", type=Path, nargs="+", help="JSON Lines files of real chatter, each line with a text")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "src/yishi/reading/local")
    parser.add_argument("--epochs", type=int, default=6, help="0 leaves the adapter alone")
    parser.add_argument("--rate", type=float, default=1.3e-3)
    parser.add_argument("--start-from", type=Path, help="an adapter.npz to go on training")
    options = parser.parse_args()
    random.seed(1 if options.start_from else 0)
    torch.manual_seed(0)
    base_model.fetch()
    tokenizer, tensors = Tokenizer(base_model.folder()), Tensors(base_model.folder())
    examples = [*labelled(), *(example for path in options.chatter for example in chatter(path))]
    sieve, hard = train_sieve(tokenizer, tensors, examples)
    save(options.out / "sieve.npz", dict(sieve.named_parameters()))
    save(options.out / "wording.npz", train_wording(tokenizer, examples))
    network = Network(tensors)
    if options.start_from:
        network.restore(options.start_from)
    for _ in train_network(network, tokenizer, examples, hard, options.epochs, options.rate):
        save(options.out / "adapter.npz", network.export())


def save(path: Path, weights: Mapping[str, Tensor]) -> None:
    arrays = {name: value.detach().half().numpy() for name, value in weights.items()}
    np.savez_compressed(path, allow_pickle=False, **arrays)


def train_wording(tokenizer: Tokenizer, examples: list[Example]) -> dict[str, Tensor]:
    own = [example for example in examples if example.label and not example.held_out]
    rows = [wording_features(tokenizer, example.text, bool(example.replied)) for example in own]
    places = [(row, column) for row, features in enumerate(rows) for column in features]
    values = [value for features in rows for value in features.values()]
    inputs = sparse.csr_matrix((values, tuple(zip(*places, strict=True))), shape=(len(rows), WORDING_BUCKETS + 1))
    model = LogisticRegression(C=30, max_iter=100).fit(inputs, [NAMES.index(example.label) for example in own])
    return {"weight": torch.tensor(model.coef_.T), "bias": torch.tensor(model.intercept_)}


def train_sieve(tokenizer: Tokenizer, tensors: Tensors, examples: list[Example]) -> tuple[Sieve, list[Example]]:
    """The sieve, passing at a score of 0; and the training chatter, hardest first."""
    # Replies are never sifted, and talk may go either way.
    usable = [e for e in examples if e.label != "talks" and (e.label is None or e.replied is None or e.spans)]
    usable = [e for e in usable if e.label != "chat"]
    features = [sieve_features(tokenizer, tensors, restyled(example).text) for example in usable]
    grams, vectors = [torch.tensor(g) for g, _ in features], torch.from_numpy(np.stack([v for _, v in features]))
    wanted = torch.tensor([float(example.label is not None) for example in usable])

    def fit(rows: list[int]) -> Sieve:
        sieve = Sieve()
        groups = [{"params": [sieve.grams], "lr": 0.06}, {"params": list(sieve.parameters())[1:], "lr": 2e-3}]
        optimizer = torch.optim.AdamW(groups)
        for _ in range(8):
            for batch in _chunks(random.sample(rows, len(rows)), 128):
                scores = sieve([grams[row] for row in batch], vectors[batch])
                _step(optimizer, functional.binary_cross_entropy_with_logits(scores, wanted[batch]))
        return sieve.eval()

    def score(sieve: Sieve, rows: list[int]) -> Tensor:
        scores: Tensor = sieve([grams[row] for row in rows], vectors[rows]).detach()
        return scores

    # Each third is scored by a sieve that has not seen it, which sets the threshold and finds the hard chatter.
    rows, unseen = [row for row, e in enumerate(usable) if not e.held_out], torch.zeros(len(usable))
    for third in range(3):
        left_out = [row for row in rows if row // 200 % 3 == third]
        unseen[left_out] = score(fit([row for row in rows if row // 200 % 3 != third]), left_out)
    sieve = fit(rows)
    sieve.out.bias.data -= unseen[[row for row in rows if wanted[row]]].quantile(1 - SIEVE_RECALL)
    for name, side in (("work", 1), ("chatter", 0)):
        for script in (False, True):
            held = [r for r, e in enumerate(usable) if e.held_out and wanted[r] == side and e.text.isascii() == script]
            print(f"sieve passes {(score(sieve, held) > 0).float().mean():.1%} of held-out {name}, ascii={script}")
    return sieve, [usable[row] for row in sorted(rows, key=lambda row: -float(unseen[row])) if not wanted[row]]


def train_network(
    network: Network, tokenizer: Tokenizer, examples: list[Example], hard: list[Example], epochs: int, rate: float
) -> Iterator[None]:
    """Yields after each epoch."""
    own = [example for example in examples if example.label and not example.held_out]
    held = [(as_input(tokenizer, e.text, e.replied), e) for e in examples if e.label and e.held_out]
    optimizer, began = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.01), time.monotonic()
    for epoch in range(epochs):
        # Only chatter that gets through the sieve is ever met, so the hardest is drawn most.
        drawn = [hard[int(len(hard) * random.random() ** 2.5)] for _ in range(CHATTER_PER_EPOCH)]
        batches = _batches([(as_input(tokenizer, e.text, _context(e)), e) for e in map(restyled, own + drawn)])
        network.train()
        # Length says a lot about the label, so each step mixes batches of different lengths.
        for number, step in enumerate(_chunks(batches, BATCHES_A_STEP)):
            done = (epoch + number * BATCHES_A_STEP / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = rate * min(done / 0.05 + 0.01, (1 - done) / 0.95)
            _step(optimizer, torch.stack([_loss(network, batch) for batch in step]).mean())
        print(f"epoch {epoch + 1}, {time.monotonic() - began:.0f} s: {_measure(network.eval(), held)}", flush=True)
        yield


def _context(example: Example) -> str | None:
    """In use, a message may be read with the one before it, and a reply may have lost its link."""
    if example.replied is None:
        return example.previous if random.random() < 0.2 else None
    return None if "work" in example.spans and random.random() < 0.3 else example.replied


def _batches(pairs: list[Pair]) -> list[Sequence[Pair]]:
    """Of like length, as padding is most of the cost otherwise."""
    batches = list(_chunks(sorted(pairs, key=lambda p: len(p[0].tokens) + len(p[0].replied) + random.random()), BATCH))
    return random.sample(batches, len(batches))


def _chunks(items: list[T], size: int) -> Iterator[list[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _step(optimizer: torch.optim.Optimizer, loss: Tensor) -> None:
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_([p for group in optimizer.param_groups for p in group["params"]], 1.0)
    optimizer.step()


def _loss(network: Network, batch: Sequence[Pair]) -> Tensor:
    labels, parts = network([each for each, _ in batch])
    right = torch.tensor([[name == e.label or (not e.label and name in IDLE) for name in NAMES] for _, e in batch])
    logs = labels.log_softmax(-1)
    right_level = right.float() @ SAME_LEVEL > 0
    label_loss, level_loss = (
        -logs.masked_fill(~allowed, -1e4).logsumexp(-1).mean() for allowed in (right, right_level)
    )
    tags = torch.tensor([_tags(each, example, parts.shape[1]) for each, example in batch])
    part_loss = functional.cross_entropy(parts.transpose(1, 2), tags, reduction="sum") / (tags >= 0).sum().clamp(min=1)
    loss: Tensor = label_loss + 0.5 * level_loss - SMOOTHING * logs.mean() + 1.5 * part_loss
    return loss


def _tags(each: Input, example: Example, length: int) -> list[int]:
    if example.label in (None, "chat"):  # unmarked, whatever they mention
        return [UNTAGGED] * length
    tags = []
    for token in each.tokens:
        middle = (token.start + token.end) / 2
        inside = (part for part, (start, end) in example.spans.items() if start < middle <= end)
        tags.append(PARTS.index(next(inside, "other")) if token.end > token.start else UNTAGGED)
    return tags + [UNTAGGED] * (length - len(tags))


@torch.no_grad()
def _measure(network: Network, held: list[Pair]) -> str:
    found = []
    for batch in _batches(held):
        chances = network([each for each, _ in batch])[0].softmax(-1)
        found += [
            (NAMES[row.argmax()], float(row[-1]), e.label or "") for row, (_, e) in zip(chances, batch, strict=True)
        ]
    sure = [wanted == "approves" for _, approval, wanted in found if approval > 0.9]
    return (
        f"of {len(found)} held out, label {np.mean([got == wanted for got, _, wanted in found]):.1%},"
        f" level {np.mean([LABELS[got][0] == LABELS[wanted][0] for got, _, wanted in found]):.1%};"
        f" at p > 0.9, {sum(sure)} of {sum(wanted == 'approves' for *_, wanted in found)} approvals"
        f" and {sure.count(False)} false"
    )


if __name__ == "__main__":
    main()
