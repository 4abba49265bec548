"""Turn a LightGBM model into the arrays that `tieout.models.trees` runs."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import lightgbm
import numpy as np

from tieout.models import WEIGHTS
from tieout.models.trees import Trees


def export(booster: lightgbm.Booster, names: Sequence[str]) -> Trees:
    """For models of numeric features with no missing values."""
    nodes: list[tuple[int, float, tuple[int, int], float]] = []

    def add(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            nodes.append((0, 0.0, (len(nodes), len(nodes)), node["leaf_value"]))
        else:
            children = add(node["left_child"]), add(node["right_child"])
            nodes.append((node["split_feature"], node["threshold"], children, 0.0))
        return len(nodes) - 1

    roots = [add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    feature, threshold, children, value = zip(*nodes, strict=True)
    return Trees(
        names=list(names),
        roots=np.array(roots, np.int32),
        feature=np.array(feature, np.int32),
        threshold=np.array(threshold, np.float32),
        children=np.array(children, np.int32),
        value=np.array(value, np.float32),
    )


def save(trees: Trees, name: str) -> None:
    np.savez_compressed(WEIGHTS / f"{name}.npz", **asdict(trees))
