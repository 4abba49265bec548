"""A small NLI model's real weights as an ONNX file. Its publisher's own export is not on every mirror."""

import json
import shutil
from pathlib import Path

import onnx
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"  # a RoBERTa
FILES = ["config.json", "tokenizer.json"]


def export_nli(folder: Path) -> Path:
    source = Path(snapshot_download(MODEL, allow_patterns=[*FILES, "model.safetensors"]))
    config = json.loads((source / "config.json").read_bytes())
    weights = {name.replace(".", "_"): array for name, array in load_file(source / "model.safetensors").items()}
    heads = config["num_attention_heads"]

    def dense(name, given):
        weights[f"{name}_weight"] = weights[f"{name}_weight"].T
        return f"{name}_product = MatMul({given}, {name}_weight) {name} = Add({name}_product, {name}_bias)"

    def normed(name, first, second):
        norm = f"LayerNormalization({name}_sum, {name}_LayerNorm_weight, {name}_LayerNorm_bias)"
        return f"{name}_sum = Add({first}, {second}) {name} = {norm}"

    states = "roberta_embeddings"
    weights["places"] = weights[f"{states}_position_embeddings_weight"][2:]
    weights["places"] = weights["places"] + weights[f"{states}_token_type_embeddings_weight"]
    steps = [
        f"words = Gather({states}_word_embeddings_weight, input_ids) length = Shape<start=1>(input_ids)",
        "start = Constant<value_ints=[0]>() first = Constant<value_int=0>() placed = Slice(places, start, length)",
        normed(states, "words", "placed"),
    ]
    for layer in (f"roberta_encoder_layer_{number}" for number in range(config["num_hidden_layers"])):
        parts = [f"{layer}_attention_self_{part}" for part in ("query", "key", "value")]
        steps += [
            *(dense(part, states) for part in parts),
            f"{layer}_mixed = Attention<q_num_heads={heads}, kv_num_heads={heads}>({', '.join(parts)})",
            dense(f"{layer}_attention_output_dense", f"{layer}_mixed"),
            normed(f"{layer}_attention_output", f"{layer}_attention_output_dense", states),
            dense(f"{layer}_intermediate_dense", f"{layer}_attention_output"),
            f"{layer}_active = Gelu({layer}_intermediate_dense)",
            dense(f"{layer}_output_dense", f"{layer}_active"),
            normed(states := f"{layer}_output", f"{layer}_output_dense", f"{layer}_attention_output"),
        ]
    steps += [f"opening = Gather<axis=1>({states}, first)", dense("classifier_dense", "opening")]
    steps += ["pooled = Tanh(classifier_dense)", dense("classifier_out_proj", "pooled")]
    text = "\n".join(steps)
    model = onnx.parser.parse_model(
        '<ir_version: 11, opset_import: ["" : 23]> '
        f"nli (int64[1, N] input_ids) => (float[1, 3] classifier_out_proj) {{ {text} }}"
    )
    used = {name for node in model.graph.node for name in node.input}
    model.graph.initializer.extend(onnx.numpy_helper.from_array(weights[name], name) for name in used & weights.keys())
    onnx.save(model, folder / "model.onnx")
    for name in FILES:
        shutil.copy(source / name, folder)
    return folder
