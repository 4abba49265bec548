"""An answer from a program that the caller wrote."""

import ast
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace

from tieout.answer.computed import computed
from tieout.answer.wording import clipped
from tieout.books.books import Books
from tieout.core.answer import Answer, Point
from tieout.core.errors import InputError, ProgramError
from tieout.core.ledger import Corpus, Entry
from tieout.core.quantity import Quantity
from tieout.language.literals import literals_in
from tieout.language.numbers import style_of
from tieout.program.constraints import check
from tieout.program.execute import Result, run
from tieout.program.figures import Style, spell
from tieout.program.influence import influential
from tieout.program.steps import common_scale
from tieout.program.syntax import parse
from tieout.verify.fhri import Components
from tieout.verify.gate import rated


def compute(program: str, question: str, corpus: Corpus, entries: Sequence[Entry]) -> Answer:
    if not isinstance(program, str):
        raise InputError("A program must be a string: pass its text.")
    # A fact's id starts with its file's hash, so only the files that it names are loaded.
    files = {node.id[1:11] for node in ast.walk(parse(program)) if isinstance(node, ast.Name)}
    books = [Books([corpus.ledger(entry.name)]) for entry in entries if entry.digest[:10] in files]
    literals, style = literals_in(question), style_of(question)
    result = run(program, ChainMap(*(each.facts for each in books)), literals)
    if not influential(result, literals):
        raise ProgramError("The result depends on no fact: refer to one by the id that `tieout facts` shows.")
    check(result)
    answer = computed(result, books, "", 1)
    listed = result.labelled.items()
    series = (Point(label=label, company=None, period=None, value=q.value, unit=q.unit) for label, q in listed)
    answer = replace(answer, text=clipped(f"{outcome(result, answer.steps, style)}."), series=tuple(series))
    components = Components(grounding=1, numeric=1, citation=1)
    return rated(answer, question, 1, components, "Computed from the cited figures, by the caller's own program.")


def outcome(result: Result, steps: Sequence[str], style: Style) -> str:
    """The value, and what it is in the filing's own labels: whoever wrote the program, this much is true."""
    entries = "; ".join(f"{label}, {spelled(quantity, result, style)}" for label, quantity in result.labelled.items())
    match result.value:
        case bool() as truth:
            return f"{'Yes' if truth else 'No'}. The test is {steps[-1].rpartition(': ')[0]}"
        case Quantity() as quantity:
            return f"{spelled(quantity, result, style)}: {steps[-1].partition(' = ')[0]}"
        case tuple() as labels:
            return f"{' and '.join(labels) or 'None of them'}{f', of these: {entries}' if entries else ''}"
    return entries


def spelled(quantity: Quantity, result: Result, style: Style) -> str:
    scale = common_scale(result) if style.scale is None else style.scale
    is_small = style.scale is None and abs(quantity.value) * 10 < 10**scale
    return spell(quantity, Style(0 if is_small else scale, style.decimals))
