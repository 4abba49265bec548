import cProfile
import pstats
from itertools import islice, product

from tieout.books.books import Books
from tieout.store.derive import Original, ledger_of

WORDS = "amber coral flint jade onyx pearl quartz ruby slate topaz".split()


def sheet(*rows):
    return ledger_of(Original("sheet", "sheet.csv", "\n".join(["USD,FY2024,FY2023", *rows]).encode()))


def calls_to_load(count):
    labels = islice(product(WORDS, repeat=3), count)
    ledger = sheet(*(f"{' '.join(label)} fees,{1001 + 7 * row},{903 + 13 * row}" for row, label in enumerate(labels)))
    assert len(Books([ledger]).items) == count  # this also fills the caches of words
    with cProfile.Profile() as profile:
        assert Books([ledger]).items
    return pstats.Stats(profile).total_calls


def test_ten_times_the_rows_take_ten_times_the_calls_though_many_share_their_words():
    assert calls_to_load(1000) <= 10.5 * calls_to_load(100)
