import numpy as np
import pytest

from tieout.models.vectors import static_vectors


@pytest.mark.parametrize(
    ("asked", "near", "far"),
    [
        ("top line", "Revenue", "Line of credit"),
        ("borrowings", "Debt", "Inventories"),
        ("capex", "Purchases of property and equipment", "Purchases of investments"),
        ("R&D", "Research and development", "Depreciation"),
    ],
)
def test_jargon_is_near_what_filings_print(asked, near, far):
    query, *labels = static_vectors().embed([asked, near, far])
    assert query @ labels[0] > max(0.5, query @ labels[1])


def test_rows_have_unit_length_and_a_text_with_no_known_token_has_none():
    vectors = static_vectors().embed(["Net sales", "", "???"])
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 0, 0], atol=1e-5)


def test_no_texts_give_no_rows():
    assert len(static_vectors().embed([])) == 0


def test_half_a_surrogate_pair_is_passed_over():
    broken, whole = static_vectors().embed(["Net sales \ud83d", "Net sales"])
    assert broken @ whole > 0.99
