"""Trains the parser: `python -m training.parser DATA`. With `--checkpoint`, a stopped run goes on where it was."""

import argparse
import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from tieout.language.actions import BEGIN, FIRST
from tieout.language.parser import DECODER, ENCODER
from tieout.language.text import Pieces
from training.corpus import ANSWERED, QUERIES
from training.parser.examples import Example, Variety, read_drafts, read_examples
from training.parser.formulas import composed
from training.parser.network import PRETRAINED, Decoder, Encoder

BATCH, PRETRAINED_RATE, FRESH_RATE, WARM_UP = 32, 2.5e-4, 1.5e-3, 0.04
PLAIN_SHOWN, COMPOSED = 0.35, 1400
FIGURES_SHOWN, SENTENCES_SHOWN = 0.7, 0.35
IGNORED = -100


def shown(examples: Sequence[Example], drafts: Sequence[Example], pieces: Pieces, seed: int) -> list[Example]:
    """Those of one pass. Plain ones are soon learnt and drafts are long, so each pass has only some of them."""
    chance = random.Random(seed)
    chosen = [each for each in examples if not each.is_plain or chance.random() < PLAIN_SHOWN]
    chosen += [each for each in drafts if chance.random() < (FIGURES_SHOWN if each.query.leaves else SENTENCES_SHOWN)]
    varied = map(Variety([*examples, *drafts], seed).of, [*chosen, *composed(examples, COMPOSED, seed)])
    return [each for each in varied if pieces.fitting(each.words) == each.words]


def batches(examples: Sequence[Example], pieces: Pieces, seed: int) -> list[list[Example]]:
    """Of like lengths, so that little of a batch is padding."""
    chance = random.Random(seed)
    ordered = sorted(examples, key=lambda each: sum(len(pieces.of(w.text)) for w in each.words) + 2 * chance.random())
    found = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return chance.sample(found, len(found))


def padded(rows: Iterator[Sequence], filler: float = 0) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)


def loss_of(batch: Sequence[Example], pieces: Pieces, encoder: Encoder, decoder: Decoder) -> Tensor:
    inputs, steps = [pieces.inputs(each.words) for each in batch], [each.steps for each in batch]
    firsts = padded(each[1] for each in inputs)
    with torch.autocast("cpu", torch.bfloat16):  # twice as fast, on a processor that has the instructions
        memory, telling = (each.float() for each in encoder(padded(each[0] for each in inputs), firsts))
    before = padded([(BEGIN, 0), *each[:-1]] for each in steps)
    logits = decoder(memory, firsts > 0, before, padded(each.parents for each in batch))
    wanted = padded(
        ([action if action < FIRST else FIRST + place for action, place in each] for each in steps), IGNORED
    )
    written = functional.cross_entropy(logits.flatten(0, 1), wanted.flatten(), reduction="sum")
    is_telling = padded(each.telling for each in batch).float()
    marked = functional.binary_cross_entropy_with_logits(telling, is_telling, (firsts > 0).float(), reduction="sum")
    return (written + 0.3 * marked) / len(batch)


def save(encoder: Encoder, decoder: Decoder, vocabulary: str) -> None:
    sample = torch.ones(1, 6, 3, dtype=torch.long), torch.ones(1, 3, dtype=torch.long)
    axes = {name: {1: f"{name}_length"} for name in ("pieces", "firsts")}
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder, "encoder.onnx")
        torch.onnx.export(encoder.eval(), sample, whole, input_names=list(axes), dynamic_axes=axes, dynamo=False)
        # Seven bits, as eight overflow on processors without VNNI.
        quantize_dynamic(whole, ENCODER, per_channel=True, reduce_range=True, op_types_to_quantize=["MatMul", "Gather"])
    weights = {name: each.numpy().astype(np.float16) for name, each in decoder.state_dict().items()}
    np.savez(DECODER, vocabulary=np.frombuffer(vocabulary.encode(), np.uint8), **weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--passes", type=int, default=18)
    parser.add_argument("--checkpoint", type=Path)
    options = parser.parse_args()
    torch.manual_seed(0)
    vocabulary = Path(hf_hub_download(PRETRAINED, "vocab.txt")).read_text("utf-8").rstrip("\n")
    pieces, model = Pieces(vocabulary.split("\n")), nn.ModuleList([Encoder(), Decoder()])
    pretrained = list(model[0].layers.parameters())
    fresh = [each for each in model.parameters() if each.requires_grad and not any(each is old for old in pretrained)]
    optimizer = torch.optim.AdamW([{"params": pretrained}, {"params": fresh}], fused=True)
    passed = 0
    if options.checkpoint and options.checkpoint.exists():
        passed, *states = torch.load(options.checkpoint)
        model.load_state_dict(states[0]), optimizer.load_state_dict(states[1])
    for number in range(passed, options.passes):
        files = sorted([*QUERIES.glob("*.jsonl"), *ANSWERED.glob("*.jsonl")])
        examples = read_examples([options.data / "train" / "queries.jsonl", *files])
        work = batches(shown(examples, read_drafts(), pieces, number), pieces, number)
        started, losses = time.time(), []
        model.train()
        for step, batch in enumerate(work):
            progress = (number + step / len(work)) / options.passes
            for group, rate in zip(optimizer.param_groups, (PRETRAINED_RATE, FRESH_RATE), strict=True):
                group["lr"] = rate * min((progress + 1e-3) / WARM_UP, 1 - progress)
            optimizer.zero_grad()
            (loss := loss_of(batch, pieces, *model)).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 5)
            optimizer.step()
            losses.append(loss.item())
        print(
            f"pass {number + 1}: {len(examples):,} examples, loss {np.mean(losses):.2f}, {time.time() - started:.0f} s",
            flush=True,
        )
        if options.checkpoint:
            torch.save([number + 1, model.state_dict(), optimizer.state_dict()], options.checkpoint)
        save(*model, vocabulary)


if __name__ == "__main__":
    main()
