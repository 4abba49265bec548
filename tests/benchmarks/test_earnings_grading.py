from benchmarks.earnings import graded
from tests.support.releases import add_releases, release


def test_each_figure_and_range_is_graded_against_the_key(library, tmp_path):
    body = "For the third quarter, we expect sales of $80 to $84 million and EPS of $0.40 to $0.50."
    sheet = add_releases(library, tmp_path, {"q2": release(2, body)}).earnings("q2")
    guidance = [{"metric": "sales", "low": "80000000", "high": "84000000"}, {"metric": "tax", "low": "9", "high": "9"}]
    key = {"revenue": ["86400000"], "net_income": ["1"], "eps": ["0.46"], "adjusted_eps": None, "guidance": guidance}
    key["period_end"] = "2031-06-30"
    assert [grade for _, grade, _ in graded(sheet, key | {"period_end": "2031-03-31"})][:3] == ["wrong"] * 3
    assert [grade for _, grade, _ in graded(sheet, key)] == "right wrong right extra right missing extra".split()
    assert {grade for _, grade, _ in graded(None, key)} == {"missing"}
