"""The trainable twin of `yishi.models.encoder` and `yishi.reading.local.network`."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from yishi.models.encoder import HEADS, LAYERS, LINEARS, PAD, WIDTH, Tensors
from yishi.reading.local.inputs import BUCKETS, Input
from yishi.reading.local.labels import LABELS, PARTS

RANK, SCALE, DROPOUT = 16, 2.0, 0.1
UNTOUCHED = 2  # the lowest layers, left as they are to save training time


class Adapted(nn.Module):
    def __init__(self, tensors: Tensors, name: str) -> None:
        super().__init__()
        self.name = name
        self.weight, self.bias = (torch.from_numpy(tensors[f"{name}.{part}"]) for part in ("weight", "bias"))
        self.down = nn.Parameter(torch.randn(RANK, self.weight.shape[1]) / (3 * self.weight.shape[1]) ** 0.5)
        self.up = nn.Parameter(torch.zeros(self.weight.shape[0], RANK))

    def forward(self, state: Tensor) -> Tensor:
        frozen = functional.linear(state, self.weight, self.bias)
        return torch.addmm(frozen, state @ self.down.T, self.up.T, alpha=SCALE)


class Network(nn.Module):
    def __init__(self, tensors: Tensors) -> None:
        super().__init__()
        self.tensors = tensors
        self.fixed: dict[str, Tensor] = {}
        names = [[f"encoder.layer.{layer}.{linear}" for linear in LINEARS] for layer in range(LAYERS)]
        self.layers = nn.ModuleList(nn.ModuleList(Adapted(tensors, name) for name in layer) for layer in names)
        self.layers[:UNTOUCHED].requires_grad_(False)
        self.labels, self.parts = nn.Linear(WIDTH, len(LABELS)), nn.Linear(WIDTH, len(PARTS))

    def forward(self, inputs: list[Input]) -> tuple[Tensor, Tensor]:
        """Scores for each message's label, and for the part of each token after the first."""
        segments = [each.segments for each in inputs]
        count, length = len(inputs), max(len(first) + len(second) for first, second in segments)
        ids = [word for first, second in segments for word in (first + second + [PAD] * length)[:length]]
        place = torch.arange(length)
        own = place < torch.tensor([len(first) for first, _ in segments])[:, None]
        visible = (torch.tensor(ids).view(count, 1, 1, length) != PAD).to(torch.bool)
        state = torch.from_numpy(self.tensors.words(ids)).view(count, length, WIDTH)
        state = state + self._fixed("embeddings.position_embeddings.weight")[:length]
        state = state + self._fixed("embeddings.token_type_embeddings.weight")[(~own).long()]
        state = self._drop(self._norm("embeddings", state.view(-1, WIDTH)))
        for number, layer in enumerate(self.layers):
            *projections, merge, widen, narrow = layer.children()
            query, key, value = (part(state).view(count, length, HEADS, -1).transpose(1, 2) for part in projections)
            mixed = functional.scaled_dot_product_attention(query, key, value, visible)
            mixed = merge(mixed.transpose(1, 2).reshape(-1, WIDTH))
            state = self._norm(f"encoder.layer.{number}.attention.output", state + mixed)
            thought = narrow(functional.gelu(widen(state)))
            state = self._norm(f"encoder.layer.{number}.output", state + self._drop(thought))
        state = state.view(count, length, WIDTH)
        pooled = (state * own[..., None]).sum(1) / own.sum(1, keepdim=True)
        return self.labels(self._drop(pooled)), self.parts(state[:, 1:])

    def export(self) -> dict[str, Tensor]:
        return {name: value * (SCALE if name.endswith(".up") else 1) for name, value in self._trained().items()}

    def restore(self, path: Path) -> None:
        with np.load(path) as saved:
            for name, parameter in self._trained().items():
                parameter.data = torch.from_numpy(saved[name]).float() / (SCALE if name.endswith(".up") else 1)

    def _trained(self) -> dict[str, Tensor]:
        weights: dict[str, Tensor] = {n: value for n, value in self.named_parameters() if not n.startswith("layers")}
        for module in self.modules():
            if isinstance(module, Adapted) and module.up.requires_grad:
                weights |= {f"{module.name}.up": module.up, f"{module.name}.down": module.down}
        return weights

    def _fixed(self, name: str) -> Tensor:
        if name not in self.fixed:
            self.fixed[name] = torch.from_numpy(self.tensors[name])
        return self.fixed[name]

    def _norm(self, name: str, state: Tensor) -> Tensor:
        weight, bias = (self._fixed(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return functional.layer_norm(state, (WIDTH,), weight, bias, 1e-12)

    def _drop(self, state: Tensor) -> Tensor:
        return functional.dropout(state, DROPOUT, self.training)


class Sieve(nn.Module):
    """One score for how little a message looks like plain chatter."""

    def __init__(self) -> None:
        super().__init__()
        self.grams = nn.Parameter(torch.zeros(BUCKETS))
        self.hidden, self.out = nn.Linear(2 * WIDTH, 64), nn.Linear(64, 1)

    def forward(self, grams: list[Tensor], vectors: Tensor) -> Tensor:
        sizes = torch.tensor([len(each) for each in grams])
        hits = functional.dropout(self.grams[torch.cat(grams)], 0.3, self.training)
        summed = torch.zeros(len(grams)).index_add(0, torch.repeat_interleave(sizes), hits) / sizes.sqrt()
        hidden = self.hidden(functional.dropout(vectors, 0.2, self.training)).relu()
        scores: Tensor = summed + self.out(hidden)[:, 0]
        return scores
