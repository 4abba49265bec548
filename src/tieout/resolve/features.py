"""What the resolver knows of a candidate. No feature names a company or a row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log1p

import numpy as np

from tieout.core.fact import Basis
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import currency_of
from tieout.language.periods import find_whens
from tieout.ledger.lines import LINES
from tieout.models.vectors import text_vector
from tieout.models.words import stem, words
from tieout.program.execute import Result
from tieout.resolve.catalog import FIELDS, OWN_FIELDS, Catalog, Wording, spellings
from tieout.resolve.likeness import Array, Glossary, Phrase
from tieout.resolve.measure import Measure, Wanted
from tieout.resolve.timing import Timing

Features = dict[str, float]
# How much a word counts in each field, for the shortlist.
_FIELD_WORTH = np.array([1, 0.9, 0.9, 0.9, 0.65, 0.45], np.float32)[:, None]
_BASES: tuple[Basis, ...] = (
    *("adjusted", "organic", "constant_currency", "pro_forma", "guidance", "continuing", "discontinued"),
    *("with_minorities", "previously_reported", "translated", "unknown"),
)
# What a question's wording says of the answer's unit and date. The model weighs each against the candidate's.
_HINTS = {
    "count": r"\bhow many\b|\bnumber of\b|\bcount\b|#",
    "amount": r"\bhow much\b|\$|dollars|\bin [mb]illions",
    "percent": r"%|percent|\bpct\b|\bshare of\b",
    "rate": r"\b(?:rates?|margins?|ratio|yield|coupon|mix|nim|ro[aei]c?)\b",
    "per_share": r"\bper (?:\w+ )?(?:share|unit)|\b[ed]ps\b|\bprice\b|\bbvps\b",
    "length": r"\bhow long\b|\b(?:term|life|lives|duration|days|years)\b",
    "balance": r"\bas (?:of|at)\b|\bend\b|\bf?ye\b|\bye ?\d|\bbalance\b|\bat [A-Z0-9]|\b(?:have|hold|owe)\b",
}


@dataclass(frozen=True, slots=True)
class Candidate:
    """A wording that has a figure for one reading of the period."""

    number: int
    measure: Measure
    span: Span
    result: Result
    reading: int  # which of the period's
    looseness: int


def unit_kind(result: Result) -> str | None:
    unit: str | None = getattr(result.value, "unit", None)
    return "money" if unit and unit == currency_of(unit) else "per_share" if "/" in (unit or "") else unit


class Asked:
    """A leaf's phrases, against one catalog."""

    def __init__(self, wanted: Wanted, timing: Timing, catalog: Catalog, glossary: Glossary) -> None:
        self.wanted, self.timing, self.catalog = wanted, timing, catalog
        latest = catalog.books.latest
        years = {when.clue.year for when in timing.whens if when.clue.year}
        self.is_ahead = bool(latest and years and timing.lasts[0].last > latest.last)
        # A year to come may be one of a row's own words, as in a table of debt by the year in which it is due.
        what, due = wanted.what, " ".join(map(str, years)) if self.is_ahead else ""
        for start, end, when in find_whens(what)[-1:]:
            if latest and when.clue.year and Span.of(when.clue.year).last > latest.last:
                what, due = f"{what[:start]}{what[end:]}", str(when.clue.year)
        texts = what, " ".join(wanted.owners), " ".join(wanted.bases), wanted.without
        self.what, self.owner, self.basis, self.without, self.due = (
            Phrase(t, catalog, glossary) for t in (*texts, due)
        )
        self.senses = wanted.senses

    def accounts_for(self, text: str) -> list[float]:
        """How well any of its phrases accounts for each term of a text."""
        phrases = (self.what, self.owner, self.basis, self.due)
        said = (each.accounts_for(text) for each in phrases if each.terms or each is self.what)
        return list(map(max, zip(*said, strict=True)))

    @cached_property
    def other_words(self) -> set[str]:
        """Those of the question that are in no phrase."""
        said = {*self.what.terms, *self.owner.terms, *self.basis.terms}
        return {word for word in words(self.wanted.text) if word.isalpha() and stem(word) not in said}

    @cached_property
    def promise(self) -> Array:
        """A first score of every wording."""
        phrases = [each for each in (self.what, self.owner, self.basis, self.due) if each.terms]
        if not phrases:
            return np.zeros(len(self.catalog.wordings), np.float32)
        weights = np.concatenate([each.weights * (0.5 if each is self.basis else 1) for each in phrases])
        found = np.concatenate([each.found for each in phrases])
        recall = weights @ (found * _FIELD_WORTH).max(axis=1) / weights.sum()
        precision = np.minimum(1, weights @ found[:, 0] / np.maximum(self.catalog.label_weights, 0.3))
        return np.asarray(recall + 0.35 * precision, np.float32)

    @cached_property
    def shared(self) -> Features:
        """Those of the question alone."""
        wanted, timing = self.wanted, self.timing
        unknown = [not self.catalog.is_printed(term) for term in (*self.what.terms, *self.owner.terms)]
        return {
            **{
                f"hints_{name}": bool(re.search(pattern, wanted.text, re.IGNORECASE))
                for name, pattern in _HINTS.items()
            },
            **{f"{name}_terms": len(getattr(self, name).terms) for name in ("what", "owner", "basis", "due")},
            "what_weight": float(self.what.weights.sum()),
            "unknown_terms": sum(unknown),
            "wants_move": {None: 0, "change": 1, "growth": 2}[wanted.move],
            "wants_guidance": "guidance" in self.senses,
            "is_dated": bool(timing.whens),
            "names_length": any(when.clue.has_length for when in timing.whens),
            "names_day": any(when.clue.month for when in timing.whens),
            "is_ahead": self.is_ahead,
            "best_promise": float(self.promise.max()),
        }

    def features(self, candidate: Candidate) -> Features:
        wording = self.catalog.wordings[candidate.number]
        return {
            **self.shared,
            **dict(self._recall(candidate.number)),
            **dict(self._precision(wording)),
            **dict(self._likeness(wording)),
            **self._kind(wording, candidate),
            **(self._types(wording.fact) if wording.fact else self._types_of_name(wording.name or "")),
            "promise": float(self.promise[candidate.number]),
            "promise_behind": float(self.promise.max() - self.promise[candidate.number]),
        }

    def _recall(self, number: int) -> Iterator[tuple[str, float]]:
        for name in ("what", "owner", "basis", "without", "due"):
            phrase: Phrase = getattr(self, name)
            if not phrase.terms:
                continue
            found = phrase.found[:, :, number]
            depths = {"label": 1, "own": OWN_FIELDS, "headed": OWN_FIELDS + 1, "all": len(FIELDS)}
            for depth, size in depths.items():
                strengths = found[:, :size].max(axis=1)
                yield f"{name}_in_{depth}", float(phrase.coverage(strengths))
                if name in ("what", "owner"):
                    yield f"{name}_least_in_{depth}", float(strengths.min())
                    yield f"{name}_verbatim_in_{depth}", float(phrase.coverage(np.floor(strengths)))
                    yield f"{name}_lacking_in_{depth}", float((phrase.weights * (1 - strengths)).max())
            if name == "what":
                yield "head_in_label", float(found[-1, 0])
                yield "head_in_own", float(found[-1, :OWN_FIELDS].max())
            if name == "owner":
                yield "owner_in_owner", float(phrase.coverage(found[:, FIELDS.index("owner")]))

    def _precision(self, wording: Wording) -> Iterator[tuple[str, float]]:
        """The words of a wording that nothing asked for are the strongest sign of another figure."""
        label, path, column, owner = wording.texts[:OWN_FIELDS]
        bare = re.sub(r"\([^()]*\)|,.*", "", label) or label
        fields = {"label": label, "bare": bare, "path": path, "parent": path.rpartition(" ; ")[2], "column": column}
        for field, text in (fields | {"owner": owner}).items():
            weights = [self.catalog.weight(term) for term in spellings(text)]
            said = self.accounts_for(text)
            unsaid = [weight * (1 - strength) for weight, strength in zip(weights, said, strict=True)]
            yield f"{field}_said", 1 - sum(unsaid) / sum(weights) if weights else -1
            yield f"{field}_unsaid", sum(unsaid)
            yield f"{field}_most_unsaid", max(unsaid, default=0)
        yield "label_terms", len(spellings(label))
        yield "label_is_total", "total" in spellings(label)
        yield "is_verbatim", list(spellings(label)) == self.what.terms

    def _likeness(self, wording: Wording) -> Iterator[tuple[str, float]]:
        wanted, texts = self.wanted, wording.texts
        whole = text_vector(" ".join((*wanted.owners, *wanted.bases, wanted.what)))
        yield "like_label", float(text_vector(wanted.what) @ text_vector(texts[0]))
        yield "like_own", float(whole @ text_vector(" ".join(texts[:OWN_FIELDS])))
        yield "like_heading", float(whole @ text_vector(texts[OWN_FIELDS]))
        yield "like_both", float(whole @ text_vector(" ".join((*texts[:OWN_FIELDS] * 2, texts[OWN_FIELDS][:80]))))

    def _kind(self, wording: Wording, candidate: Candidate) -> Features:
        books, facts = self.catalog.books, list(candidate.result.facts.values())
        first = facts[0]
        table = books.tables.get(first.source)
        return {
            f"unit_{unit_kind(candidate.result)}": 1,
            f"in_{table.statement if table else 'sentence'}": 1,
            "is_name": wording.name is not None,
            "is_house": self.catalog.metrics.is_house(wording.name),
            "is_line": first.line is not None,
            "operands": len(facts),
            "trust": books.sources.trust(wording.fact or first),
            "echoes": log1p(self.catalog.echoes[abs(first.value)] if first.value else 0),
            "digits": len(first.value.normalize().as_tuple().digits) if first.value else 0,
            "periods": len(wording.row.by_span) if wording.row else 0,
            "is_balance": first.start is None,
            "reading": candidate.reading,
            "looseness": candidate.looseness,
            "quarters": candidate.span.quarters,
            "age": books.latest.last - candidate.span.last if books.latest and not self.timing.whens else 0,
        }

    def _types(self, fact: Fact) -> Features:
        wanted = self.senses.intersection(_BASES)
        return {
            f"form_{fact.form}": 1,
            **{f"owner_{owner.kind}": 1 for owner in fact.owner},
            **{f"basis_{basis}": 1 for basis in fact.basis if basis not in wanted},
            "owners_over": len(fact.owner) - len(self.wanted.owners),
            "bases_lacking": len(wanted - {*fact.basis}),
            "bases_over": len({*fact.basis} - wanted),
            "place_in_row": fact.position[1] if fact.origin == "table" else -1,
        }

    def _types_of_name(self, name: str) -> Features:
        return {
            "form_level": 1,
            "is_metric": name not in LINES,
            "owners_over": -len(self.wanted.owners),
            "bases_lacking": len(self.senses.intersection(_BASES) - {"previously_reported"}),
        }
