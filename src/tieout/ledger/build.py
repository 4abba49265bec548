"""From a document to its ledger."""

from dataclasses import replace

from tieout.core.document import Document
from tieout.core.ledger import Ledger
from tieout.ledger.entities import entities_of
from tieout.ledger.graph import graph_of
from tieout.ledger.lines import assign_lines
from tieout.ledger.names import own_names
from tieout.ledger.profile import profile_of
from tieout.ledger.prose import prose_facts
from tieout.ledger.sentences import sentences_of
from tieout.ledger.tables.interpret import interpret_tables
from tieout.read.collector import collector_paused


@collector_paused()
def build_ledger(document: Document, name: str, digest: str) -> Ledger:
    profile = profile_of(document)
    read = interpret_tables(document, profile, name, digest)
    sentences = sentences_of(document, digest)
    stated = prose_facts(document, sentences, read.facts, profile, name, digest)
    facts = assign_lines([*read.facts, *stated], read.tables)
    nodes, links = graph_of(document, read.tables, facts, digest)
    return Ledger(
        name=name,
        digest=digest,
        profile=replace(profile, names=own_names(facts, sentences)),
        facts=tuple(facts),
        tables=tuple(read.tables),
        sentences=tuple(sentences),
        nodes=tuple(nodes),
        links=tuple(links),
        entities=tuple(entities_of(sentences, profile)),
        notices=(*document.notices, *read.notices),
    )
