import pytest

from benchmarks.owners import is_name_of, marks
from tieout.core.fact import Owner
from tieout.ledger.owners.axes import Member


@pytest.mark.parametrize(
    ("member", "name", "is_right"),
    [
        ("x:MarineCanvasSegmentMember", "Marine Canvas", True),
        ("x:SailsandAwningsMember", "Sails & Awnings", True),
        ("x:OrchardNettingSystemsMember", "ONS", True),
        ("x:OrchardNettingSystemsMember", "Orch. Net. Sys.", True),
        ("country:US", "U.S.", True),
        ("us-gaap:NonUsMember", "International", True),
        ("us-gaap:NonUsMember", "United States", False),
        ("x:MarineCanvasMember", "Marine Engines", False),
        ("x:MarineCanvasMember", "", False),
    ],
)
def test_a_name_is_right_in_any_obvious_spelling(member, name, is_right):
    assert is_name_of(member, name) is is_right


def test_an_unknown_owner_is_right_only_for_a_part_and_never_names_it():
    unknown, europe = [Owner("unknown", "Europe")], [Member("place", "srt:EuropeMember")]
    assert marks([], unknown)["right"] == 0
    assert (marks(europe, unknown)["right"], marks(europe, unknown)["named"]) == (1, 0)


def test_a_cell_of_two_parts_is_named_only_with_both():
    members = [Member("place", "srt:EuropeMember"), Member("product", "x:LoomsMember")]
    counts = marks(members, [Owner("place", "Europe")])
    assert (counts["named"], counts["named_one"]) == (0, 1)
