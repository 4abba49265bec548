"""The first layers of all-MiniLM-L6-v2, and a recurrent decoder that writes operations and points at words."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from tieout.language.actions import ACTIONS, FIRST
from tieout.language.text import SHAPES

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, WIDTH, HEADS, DECODER_WIDTH, DROPOUT = 4, 384, 12, 224, 0.1


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], prefix: str) -> None:
        super().__init__()

        def loaded(module: nn.Module, *names: str) -> nn.Module:
            parts = {kind: [weights[f"{prefix}.{name}.{kind}"] for name in names] for kind in ("weight", "bias")}
            module.load_state_dict({kind: torch.cat(each) for kind, each in parts.items()})
            return module

        self.project = loaded(nn.Linear(WIDTH, 3 * WIDTH), *(f"attention.self.{n}" for n in ("query", "key", "value")))
        self.mix = loaded(nn.Linear(WIDTH, WIDTH), "attention.output.dense")
        self.mixed = loaded(nn.LayerNorm(WIDTH, 1e-12), "attention.output.LayerNorm")
        self.widen = loaded(nn.Linear(WIDTH, 4 * WIDTH), "intermediate.dense")
        self.narrow = loaded(nn.Linear(4 * WIDTH, WIDTH), "output.dense")
        self.narrowed = loaded(nn.LayerNorm(WIDTH, 1e-12), "output.LayerNorm")

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        heads = self.project(states).reshape(states.shape[0], -1, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
        # Written out, as the fused attention is slow to train on a processor.
        looks = (heads[0] @ heads[1].transpose(2, 3)).float() * (WIDTH // HEADS) ** -0.5
        attended = looks.masked_fill(~mask, -1e4).softmax(3) @ heads[2]
        states = self.mixed(states + self.mix(attended.transpose(1, 2).flatten(2)))
        onward = self.narrow(functional.gelu(self.widen(states)))
        return self.narrowed(states + functional.dropout(onward, DROPOUT, self.training))


class Encoder(nn.Module):
    """Gives each word a state, and the log-odds that it belongs in a span."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        self.pieces = nn.Embedding.from_pretrained(weights["embeddings.word_embeddings.weight"])
        places = (
            weights["embeddings.position_embeddings.weight"][:256]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.register_buffer("places", places)
        self.shapes, self.turns = nn.Embedding(SHAPES, WIDTH), nn.Embedding(2, WIDTH)
        nn.init.zeros_(self.shapes.weight), nn.init.zeros_(self.turns.weight)
        self.normal = nn.LayerNorm(WIDTH, 1e-12)
        self.normal.load_state_dict({kind: weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")})
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{number}") for number in range(LAYERS))
        self.memory = nn.Sequential(nn.Linear(WIDTH, DECODER_WIDTH), nn.LayerNorm(DECODER_WIDTH))
        self.telling = nn.Linear(DECODER_WIDTH, 1)

    def forward(self, pieces: Tensor, firsts: Tensor) -> tuple[Tensor, Tensor]:
        ids, shapes, turns = pieces.unbind(2)
        states = self.pieces(ids) + self.places[: ids.shape[1]] + self.shapes(shapes) + self.turns(turns)
        states = functional.dropout(self.normal(states), DROPOUT, self.training)
        for layer in self.layers:
            states = layer(states, (ids > 0)[:, None, None])
        memory = self.memory(states.gather(1, firsts[:, :, None].expand(-1, -1, WIDTH)))
        return memory, self.telling(memory)[:, :, 0]


class Decoder(nn.Module):
    """`tieout.language.parser` repeats this, a step at a time."""

    def __init__(self) -> None:
        super().__init__()
        width = DECODER_WIDTH
        self.actions, self.parents = nn.Embedding(len(ACTIONS), width), nn.Embedding(len(ACTIONS), width)
        self.lower, self.upper = nn.GRU(width, width, batch_first=True), nn.GRU(2 * width, width, batch_first=True)
        self.look, self.first, self.last = (nn.Linear(width, width) for _ in range(3))
        self.think, self.act = nn.Linear(2 * width, width), nn.Linear(width, FIRST)

    def forward(self, memory: Tensor, is_word: Tensor, steps: Tensor, parents: Tensor) -> Tensor:
        """After each step, the logits of the actions and then of the words."""
        actions, places = steps.unbind(2)
        pointed = memory.gather(1, places[:, :, None].expand(-1, -1, DECODER_WIDTH)) * (actions >= FIRST)[:, :, None]
        lower, _ = self.lower(self.actions(actions) + self.parents(parents) + pointed)
        words, is_absent = memory.transpose(1, 2), ~is_word[:, None]
        seen = (self.look(lower) @ words).masked_fill(is_absent, -1e4).softmax(2) @ memory
        upper, _ = self.upper(torch.cat([lower, seen], 2))
        thought = functional.dropout(self.think(torch.cat([upper, seen], 2)).tanh(), DROPOUT, self.training)
        is_copying = (actions == FIRST)[:, :, None]
        pointers = torch.where(is_copying, self.last(thought), self.first(thought)) @ words
        is_before = is_copying & (torch.arange(memory.shape[1]) < places[:, :, None])
        return torch.cat(
            [self.act(thought).masked_fill(is_copying, -1e4), pointers.masked_fill(is_before | is_absent, -1e4)], 2
        )
