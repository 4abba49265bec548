"""The benchmarks reach into the product from outside, so they break when it is rearranged."""

import pytest

from benchmarks.ablations.parts import OF_ANSWERS
from benchmarks.latency.timed import STAGES


@pytest.mark.parametrize("ablation", OF_ANSWERS, ids=lambda each: each.name)
def test_a_plain_question_is_answered_under_each_ablations_patches(library, demo_10k, ablation):
    with ablation.applied():
        assert library.ask("What were net sales in 2024?", demo_10k, min_confidence=0).value == 1_284_600_000


def test_each_timed_stage_is_a_function_of_the_product():
    assert [name for stage in STAGES.values() for owner, name in stage if not hasattr(owner, name)] == []
