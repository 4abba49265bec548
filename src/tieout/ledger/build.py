"""From a document to its ledger."""

from dataclasses import replace

from tieout.core.document import Document
from tieout.core.ledger import Ledger
from tieout.ledger.bases import with_bases
from tieout.ledger.entities import entities_of
from tieout.ledger.graph import graph_of
from tieout.ledger.lines import assign_lines
from tieout.ledger.names import own_names, with_subsidiaries
from tieout.ledger.owners import with_owners
from tieout.ledger.profile import profile_of
from tieout.ledger.prose import prose_facts
from tieout.ledger.sentences import sentences_of
from tieout.ledger.tables.interpret import interpret_tables
from tieout.read.collector import collector_paused
from tieout.read.ligatures import spelt_out, with_letters

NO_FIGURES = "No figures were found in it, so only its words can be searched and quoted."


@collector_paused()
def build_ledger(document: Document, name: str, digest: str) -> Ledger:
    profile = profile_of(document)
    read = interpret_tables(with_letters(document), profile, name, digest)
    sentences = sentences_of(document, digest)
    stated = prose_facts(document, sentences, read.facts, profile, name, digest)
    stated = [fact if fact.label.isascii() else replace(fact, label=spelt_out(fact.label)) for fact in stated]
    ledger = Ledger(
        name=name,
        digest=digest,
        profile=profile,
        facts=(*read.facts, *stated),
        tables=tuple(read.tables),
        sentences=tuple(sentences),
        entities=tuple(entities_of(sentences, profile)),
        notices=(*document.notices, *read.notices, *([] if read.facts or stated else [NO_FIGURES])),
    )
    for settle in (with_bases, with_owners, with_subsidiaries):
        ledger = settle(ledger)
    facts = assign_lines(ledger.facts, ledger.tables)
    nodes, links = graph_of(document, ledger.tables, facts, digest)
    profile = replace(ledger.profile, names=own_names(facts, sentences))
    return replace(ledger, profile=profile, facts=tuple(facts), nodes=tuple(nodes), links=tuple(links))
