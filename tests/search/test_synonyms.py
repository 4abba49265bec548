from collections import Counter

from tieout.search.acronyms import acronyms_in
from tieout.search.synonyms import concepts, synonym_pairs


def test_a_set_phrase_is_one_concept_with_its_printed_forms():
    top_line, kettles = concepts("the top line of kettles")
    assert ("net", "sale") in top_line.others
    assert (kettles.said, kettles.others) == (("kettl",), ())


def test_an_amount_loses_its_scale():
    assert [concept.said for concept in concepts("$40M $1.5bn")] == [("40",), ("1.5",)]


def test_an_acronym_must_abbreviate_the_name_before_it():
    found = acronyms_in(["We sell through Garden and Outdoor Living (“GOL”) in North Dakota (USD)."])
    assert found == {"gol": ["garden", "outdoor", "live"]}


def test_no_synonym_is_listed_twice():
    both_ways = set(synonym_pairs(["=="]))  # such a line gives most of its pairs from each side
    counts = Counter([*both_ways, *synonym_pairs(["=>", "~>"])])
    assert [pair for pair, count in counts.items() if count > 1] == []
