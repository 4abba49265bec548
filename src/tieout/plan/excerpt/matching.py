"""Which of a question's tokens each operand answers to, and in which way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tieout.models.vectors import Vectors, text_vector
from tieout.plan.excerpt.operands import FIELDS, Operand, printed
from tieout.plan.excerpt.wording import Question, stems, tokens, word_class

CHANNELS = (*FIELDS, "phrase", "meaning", "whole label", "whole column", "year", "year before", "amount")
CHANNEL = {name: number for number, name in enumerate(CHANNELS)}
UNRELATED = 0.3  # the cosine up to which two words have nothing in common


def match(question: Question, operands: Sequence[Operand]) -> Vectors:
    """From 0 to 1, for each channel, operand and token."""
    matches = np.zeros((len(CHANNELS), len(operands), len(question.tokens)), np.float32)
    for row, operand in enumerate(operands):
        for channel, position, strength in _exact(question, operand):
            matches[CHANNEL[channel], row, position] = strength
    labels: dict[str, list[int]] = defaultdict(list)
    columns: dict[str, list[int]] = defaultdict(list)
    for row, operand in enumerate(operands):
        if operand.label:
            labels[operand.facts[0].label].append(row)
        if operand.kind in ("cell", "column"):
            columns[operand.facts[0].qualifier].append(row)
    vectors = np.array([_word_vector(token) for token in question.tokens]) * np.array(question.stems, bool)[:, None]
    for label, rows in labels.items():
        matches[CHANNEL["phrase"], rows] = _phrases(question, stems(label))
        matches[CHANNEL["meaning"], rows] = _meanings(question, vectors, label)
    for channel, named in (("whole label", labels), ("whole column", columns)):
        for text, positions in _quoted(question, list(named)):
            matches[CHANNEL[channel]][np.ix_(named[text], positions)] = 1
    return matches


def _exact(question: Question, operand: Operand) -> Iterator[tuple[str, int, float]]:
    places = question.places
    for field, terms in operand.terms.items():
        yield from ((field, place, terms[term]) for term in places.keys() & terms.keys() for place in places[term])
    for year in operand.years:
        for channel, named in (("year", year), ("year before", year + 1)):
            yield from ((channel, place, 1) for place in places.get(str(named), ()))
    if operand.kind == "literal":
        yield "amount", operand.literals[0].position, 1
    elif len(operand.facts) == 1 and question.literals:
        digits = abs(printed(operand.facts[0]))
        yield from (("amount", given.position, 1) for given in question.literals if float(given.printed) == digits)


def _phrases(question: Question, label: Sequence[str]) -> Vectors:
    """Pairs of words that the label too has side by side."""
    pairs, found = set(pairwise(label)), np.zeros(len(question.tokens), np.float32)
    for left, right in pairwise(question.content):
        if (question.stems[left], question.stems[right]) in pairs:
            found[[left, right]] = 1
    return found


def _meanings(question: Question, vectors: Vectors, label: str) -> Vectors:
    """Words that mean nearly what one of the label's does, and jargon for it."""
    nearest = (_label_vectors(label) @ vectors.T).max(axis=0)
    found = np.maximum(nearest - UNRELATED, 0) / (1 - UNRELATED)
    for places, wording in question.synonyms:
        if wording.issubset(stems(label)):
            found[places] = 1
    return np.asarray(found)


def _quoted(question: Question, texts: Sequence[str]) -> list[tuple[str, list[int]]]:
    """The texts that the question has word for word, unless inside a longer one: "sales" in "cost of sales"."""
    said = tuple(question.stems[position] for position in question.content)
    spans = [
        (text, start, start + len(terms))
        for text in texts
        if (terms := stems(text)) and terms[0] in question.places
        for start in range(len(said))
        if said[start : start + len(terms)] == terms
    ]
    return [
        (text, list(question.content[start:end]))
        for text, start, end in spans
        if not any(left <= start and end <= right and right - left > end - start for _, left, right in spans)
    ]


@lru_cache(maxsize=512)
def _label_vectors(label: str) -> Vectors:
    return np.array([_word_vector(token) for token in tokens(label)])


def _word_vector(token: str) -> Vectors:
    return text_vector("" if word_class(token).startswith("<") else token)  # one year is not nearly another
