"""Fit the pointer network, by the likelihood of any right derivation."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch

from tieout.models.vectors import static_vectors
from tieout.plan.excerpt.matching import CHANNELS
from tieout.plan.excerpt.network import PADDING, UNKNOWN, Choices, Inputs, Network
from tieout.plan.excerpt.shapes import MOST_SLOTS, ROLES, SHAPES
from training.excerpt.examples import Example

WORD, LABEL_WORD, TOKEN, OFFER, CUE, OPERAND, SLOT, GIST, JUDGE = 48, 16, 64, 8, 12, 64, 24, 96, 32
BATCH = 32
LEARNING_RATE = 4e-3
DECAY = 0.1
DROPOUT = 0.2
WORD_DROPOUT = 0.08

Weights = dict[str, np.ndarray]


def fit(epochs: Sequence[Sequence[Example]], start: Weights, seed: int) -> Weights:
    """Weights trained on from `start`, through each epoch's examples in turn."""
    torch.manual_seed(seed)
    shuffler = random.Random(seed)
    batches = [batch for examples in epochs for batch in _batches(examples, shuffler)]
    weights = {name: torch.tensor(weight, requires_grad=True) for name, weight in start.items()}
    network = Network(weights, torch, partial(torch.nn.functional.dropout, p=DROPOUT))
    optimiser = torch.optim.AdamW(weights.values(), LEARNING_RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, len(batches), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in batches:
        optimiser.zero_grad()
        loss(network, batch).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 2.0, foreach=True)
        optimiser.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def initial_weights(example: Example, vocabulary: Sequence[str], seed: int) -> Weights:
    torch.manual_seed(seed)
    token_traits, traits = example.inputs.token_traits.shape[-1], example.inputs.traits.shape[-1]
    layers = {
        "token": (WORD + token_traits, TOKEN),
        "context1": (5 * TOKEN, TOKEN),
        "context2": (5 * TOKEN, TOKEN),
        "gist": (2 * TOKEN + SLOT, GIST),
        "offer": (TOKEN, len(CHANNELS) * OFFER),
        "operand": (traits + len(CHANNELS) * OFFER + LABEL_WORD, OPERAND),
        "asked": (GIST, OPERAND),
        "rivals": (OPERAND, OPERAND),
        "compare": (OPERAND, OPERAND),
        "outlook": (GIST + OPERAND, GIST),
        "shapes": (GIST, len(SHAPES)),
        "aim": (GIST, OPERAND),
        "cues": (TOKEN, 2 * CUE),
        "progress": (OPERAND + 2 * CUE, OPERAND),
        "slot_in": (SLOT, OPERAND),
        "key": (OPERAND, OPERAND),
        "fit": (example.choices.relations.shape[-1] + 2 * CUE, OPERAND),
        "judge": (OPERAND, JUDGE),
        "slot_out": (SLOT + OPERAND, JUDGE),
    }
    weights = {name: torch.randn(shape) * 0.6 / shape[0] ** 0.5 for name, shape in layers.items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in layers.items()}
    weights |= {
        "words": _word_vectors(vocabulary),
        "label_words": 0.05 * torch.randn(len(vocabulary), LABEL_WORD),
        "last_shape": 0.2 * torch.randn(len(SHAPES) + 1, SLOT),
        "slot": 0.2 * torch.randn(len(SHAPES) * MOST_SLOTS, SLOT),
        "role": torch.randn(len(ROLES), SLOT),
    }
    return {name: weight.numpy() for name, weight in weights.items()}


def _word_vectors(vocabulary: Sequence[str]) -> torch.Tensor:
    """The main directions of the static vectors, so that rare words start near their synonyms."""
    vectors = torch.from_numpy(static_vectors().embed(vocabulary))
    directions = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False).U[:, :WORD]
    return (0.4 * directions / directions.std()).contiguous()


def _batches(examples: Sequence[Example], shuffler: random.Random) -> Iterator[list[Example]]:
    """Examples of about one size go together, which saves padding."""

    def size(example: Example) -> tuple[bool, float]:
        _, operands, tokens = example.inputs.named.shape
        return tokens + shuffler.uniform(-6, 6) > 30, operands + shuffler.uniform(-5, 5)

    ordered = sorted(examples, key=size)
    starts = list(range(0, len(ordered), BATCH))
    shuffler.shuffle(starts)
    return (ordered[start : start + BATCH] for start in starts)


def loss(network: Network, batch: Sequence[Example]) -> torch.Tensor:
    inputs = Inputs(*map(_padded, zip(*(example.inputs for example in batch), strict=True)))
    forgotten = (torch.rand(inputs.words.shape) < WORD_DROPOUT) & (inputs.words != PADDING)
    reading = network.read(inputs._replace(words=inputs.words.masked_fill(forgotten, UNKNOWN)))
    numbered = [example.choices._replace(question=example.choices.question + n) for n, example in enumerate(batch)]
    pointed = network.point(reading, Choices(*map(_padded, zip(*numbered, strict=True)))).log_softmax(-1)

    # Each derivation's terms are added up in a cell of a table with a row for each question.
    width = max(len(example.shapes) for example in batch)
    shapes, picks, first = [], [], 0
    for row, example in enumerate(batch):
        for cell, (shape, slots) in enumerate(zip(example.shapes, example.picks, strict=True), row * width):
            shapes.append((cell, row, shape))
            picks += [(cell, first + choice, place) for choice, place in slots]
        first += len(example.choices.slot)
    cells, rows, chosen = torch.tensor(shapes).T
    table = torch.full((len(batch) * width,), -1e9).index_put((cells,), reading.shapes.log_softmax(-1)[rows, chosen])
    cells, rows, chosen = torch.tensor(picks).T
    return -table.index_add(0, cells, pointed[rows, chosen]).reshape(-1, width).logsumexp(1).mean()


def _padded(arrays: Sequence[np.ndarray]) -> torch.Tensor:
    """The arrays one after another along their first axis, padded with zeros along the rest."""
    shape = [max(sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    joined, start = np.zeros((sum(map(len, arrays)), *shape[1:]), arrays[0].dtype), 0
    for array in arrays:
        joined[(slice(start, start + len(array)), *map(slice, array.shape[1:]))] = array
        start += len(array)
    tensor = torch.from_numpy(joined)
    return tensor.float() if tensor.is_floating_point() else tensor
