import pytest

from tests.support.shapes import grids
from tieout.core.errors import InputError
from tieout.read import read

MAIN = """<XBRL><html><body><ix:header><ix:resources><xbrli:context id="c"><xbrli:period><xbrli:instant>2024-06-30
</xbrli:instant></xbrli:period></xbrli:context></ix:resources></ix:header><p>See Exhibit 13.</p></body></html></XBRL>"""
REPORT = """<html><body><p><b>Balance Sheets</b></p><table><tr><td>Cash</td>
<td><ix:nonFraction name="us-gaap:Cash" contextRef="c" scale="3">75</ix:nonFraction></td></tr></table></body></html>"""
OLD = """<TABLE>
<CAPTION>
                    1997      1996
<S>               <C>       <C>
Sales              1,200     1,100
Costs                700       650
</TABLE>
<PAGE>
Sales rose.
"""


def submission(*documents):
    header = (
        "COMPANY CONFORMED NAME:\t\tWRENFIELD TOOLS INC\nCONFORMED PERIOD OF REPORT:\t20240630\nFISCAL YEAR END:\t0630"
    )
    parts = "".join(f"<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n" for kind, body in documents)
    return f"<SEC-DOCUMENT>\n<SEC-HEADER>\n{header}\n</SEC-HEADER>\n{parts}</SEC-DOCUMENT>".encode()


def test_an_exhibit_shares_the_main_documents_contexts():
    others = [("GRAPHIC", "begin 644 a.jpg"), ("XML", REPORT), ("EX-99", "<PDF>\nbegin 644 a.pdf")]
    document = read(submission(("10-K", MAIN), ("EX-13", REPORT), *others), "a.txt")
    [table] = [block for block in document.blocks if block.rows]
    [tag] = table.rows[0][1].tags
    assert (tag.value, str(tag.period.end)) == (75_000, "2024-06-30")
    assert (table.section, table.place.page) == (("Exhibit 13", "Balance Sheets"), 2)
    assert document.notices == ("Attachment 5 (EX-99) is not text, and was not read.",)


def test_an_old_filing_in_plain_text():
    document = read(submission(("10-K405", OLD)), "a.txt")
    assert grids(document) == [[["1997", "1996"], ["Sales", "1,200", "1,100"], ["Costs", "700", "650"]]]
    assert document.blocks[-1].place.page == 2
    assert document.cover == {
        "EntityRegistrantName": "WRENFIELD TOOLS INC",
        "DocumentPeriodEndDate": "2024-06-30",
        "CurrentFiscalYearEndDate": "--06-30",
    }


def test_a_submission_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match="stops before its end"):
        read(submission(("10-K", MAIN))[:-20], "a.txt")


def test_the_daily_feeds_header_names_the_filer():
    header = "<SUBMISSION>\n<TYPE>40-F\n<PERIOD>20241231\n<FILER>\n<CONFORMED-NAME>ORVANE MINING LTD\n<CIK>0009000003\n"
    cover = read(f"{header}<DOCUMENT>\n<TYPE>40-F\n<TEXT>\nA report.\n</TEXT>\n</DOCUMENT>".encode(), "a.txt").cover
    assert list(cover.values()) == ["ORVANE MINING LTD", "0009000003", "40-F", "2024-12-31"]
