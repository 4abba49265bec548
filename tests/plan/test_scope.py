from tieout.core.ledger import Entry, Profile
from tieout.plan.scope import scoped

KETTLES, GLASS = (
    Entry(name=name, digest=name, profile=Profile(company=company), pages=None, facts=0)
    for name, company in (("kettles", "Harrowgate Kettle Corporation"), ("glass", "Quillon Glass Inc."))
)


def test_a_named_company_chooses_its_documents():
    assert scoped("Quillon's lease cost", [KETTLES, GLASS]) == ("its lease cost", [GLASS])


def test_no_company_leaves_them_all():
    assert scoped("lease cost", [KETTLES, GLASS]) == ("lease cost", [KETTLES, GLASS])


def test_a_name_alone_is_still_searched_for():
    assert scoped("Quillon", [KETTLES, GLASS]) == ("Quillon", [GLASS])
