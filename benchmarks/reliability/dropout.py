"""The paper's entropy: how far a text's embeddings stray over some passes of MiniLM with dropout on.

transformers needs an older tokenizers than tieout uses, so the weights are loaded into torch's own layers.
"""

import json

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer, Truncation
from torch import nn

from tieout.models.hub import find_file

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PASSES, TEMPERATURE, MOST_ENTROPY = 8, 0.1, 3.5
LONGEST_TEXT = 256  # tokens
_PARTS = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


class MiniLm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        config, tokenizer, weights = (
            find_file(MODEL, [file], "HF_HOME") for file in ("config.json", "tokenizer.json", "model.safetensors")
        )
        self._settings, self._weights = json.loads(config.read_text("utf-8")), load_file(weights)
        reader = Tokenizer.from_file(str(tokenizer))
        reader.padding, reader.truncation = None, Truncation(LONGEST_TEXT)
        self._tokenizer = reader.compile()
        layers = map(self._layer, range(self._settings["num_hidden_layers"]))
        self.layers = nn.Sequential(nn.Dropout(self._settings["hidden_dropout_prob"]), *layers)

    @torch.no_grad()
    def forward(self, text: str, passes: int) -> torch.Tensor:
        """An embedding for each pass. They differ, as dropout is on until `eval` is called."""
        ids = self._tokenizer.encode(text).ids
        words, places, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        scale, shift = (self._weights[f"embeddings.LayerNorm.{name}"] for name in ("weight", "bias"))
        summed = words[ids] + places[: len(ids)] + kinds[0]
        states = nn.functional.layer_norm(summed, scale.shape, scale, shift, self._settings["layer_norm_eps"])
        return nn.functional.normalize(self.layers(states.expand(passes, -1, -1)).mean(dim=1))

    def _layer(self, number: int) -> nn.Module:
        sizes = ("hidden_size", "num_attention_heads", "intermediate_size", "hidden_dropout_prob", "hidden_act")
        layer = nn.TransformerEncoderLayer(
            *(self._settings[name] for name in sizes), self._settings["layer_norm_eps"], batch_first=True
        )
        layer.dropout = nn.Identity()  # BERT has none between its two feed-forward steps
        state, prefix = {}, f"encoder.layer.{number}"
        for kind in ("weight", "bias"):
            state |= {f"{ours}.{kind}": self._weights[f"{prefix}.{theirs}.{kind}"] for ours, theirs in _PARTS.items()}
            parts = [self._weights[f"{prefix}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            state[f"self_attn.in_proj_{kind}"] = torch.cat(parts)
        layer.load_state_dict(state)
        return layer


def entropy_scores(texts: list[str]) -> list[float]:
    """Each from 0 to 1, where 1 is meant to be certain."""
    model = MiniLm()
    torch.manual_seed(0)
    return [_score(model(text, PASSES)) for text in texts]


def _score(embeddings: torch.Tensor) -> float:
    shares = (torch.cosine_similarity(embeddings, embeddings.mean(dim=0, keepdim=True)) / TEMPERATURE).softmax(dim=0)
    return 1 - float(torch.special.entr(shares).sum()) / MOST_ENTROPY
