"""What the resolver knows of a leaf's candidates. No feature names a company or a row."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log1p, log10

import numpy as np

from tieout.core.fact import Basis
from tieout.core.ledger import Fact
from tieout.ledger.lines import LINES
from tieout.models.trees import as_matrix
from tieout.models.vectors import text_vector
from tieout.resolve.asked import Asked, Candidate, figure_groups, unit_kind
from tieout.resolve.catalog import FIELDS, OWN_FIELDS, spellings
from tieout.resolve.likeness import Array, Phrase

Features = dict[str, float]
Columns = dict[str, Array]  # a value of each feature for each candidate
_BASES: tuple[Basis, ...] = (
    *("adjusted", "organic", "constant_currency", "pro_forma", "guidance", "continuing", "discontinued"),
    *("with_minorities", "previously_reported", "translated", "unknown"),
)
_DEPTHS = {"label": 1, "own": OWN_FIELDS, "headed": OWN_FIELDS + 1, "all": len(FIELDS)}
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
# Where several candidates give one figure, each is also credited with the best of these among them.
_POOLED = "promise", "what_in_own", "what_in_headed", "owner_in_own", "label_said", "like_own", "is_in_table"
# The model also sees how far a candidate is behind the best of its rivals in these.
COMPARED = (
    *("promise", "what_in_label", "what_in_own", "what_in_headed", "what_in_all", "owner_in_own", "owner_in_all"),
    *("label_said", "bare_said", "like_label", "like_own", "like_both", "echoes", "pairs", "what_in_clause", "size"),
    *("basis_in_own", "owner_said", "pooled_promise", "habit"),
    *("what_least_in_own", "what_least_in_headed", "owner_least_in_own", "core_in_label"),
)
# What follows these is set against a figure, and is not the figure: "profit before tax" is no tax.
_SET_AGAINST = re.compile(r"\b(?:(?P<out>before|excl\w*|ex|without|other than)|after|net of|less|incl\w*)\b", re.I)


def hints_of(text: str) -> Features:
    return {f"hints_{name}": bool(re.search(pattern, text, re.IGNORECASE)) for name, pattern in _HINTS.items()}


def columns_of(asked: Asked, candidates: Sequence[Candidate]) -> Columns:
    numbers, rows = [each.number for each in candidates], [_own(asked, each) for each in candidates]
    names = list({name: None for row in rows for name in row})
    columns = dict(zip(names, as_matrix(rows, names).T, strict=True)) | dict(_recall(asked, numbers))
    columns |= {name: np.full(len(rows), value, np.float32) for name, value in _shared(asked).items()}
    columns |= {"promise": asked.promise[numbers], "promise_behind": asked.promise.max() - asked.promise[numbers]}
    groups = np.array(figure_groups(candidates))
    is_same = groups[:, None] == groups
    columns |= {f"pooled_{name}": (is_same * columns[name]).max(axis=1) for name in _POOLED if name in columns}
    return columns | {"pool_size": is_same.sum(axis=1)}


def matrix_of(columns: Columns, names: Sequence[str]) -> Array:
    """A feature that no candidate has is 0."""
    matrix = np.zeros((len(columns["promise"]), len(names)), np.float32)
    for place, name in enumerate(names):
        if (column := columns.get(plain := name.removesuffix("_behind_best"))) is not None:
            matrix[:, place] = column if plain == name else column.max() - column
    return matrix


def _shared(asked: Asked) -> Features:
    """Those of the question alone."""
    wanted, whens, what, owner = asked.wanted, asked.timing.whens, asked.what, asked.owner
    unknown = [not asked.catalog.is_printed(term) for term in (*what.terms, *owner.terms)]
    return {
        **hints_of(wanted.text),
        **{f"{name}_terms": len(getattr(asked, name).terms) for name in ("what", "owner", "basis", "due")},
        **{f"wants_{sense}": 1 for sense in asked.senses.intersection((*_BASES, "reported", "restated"))},
        "what_weight": float(what.weights.sum()),
        "unknown_terms": sum(unknown),
        "wants_move": {None: 0, "change": 1, "growth": 2}[wanted.move],
        "is_plain": wanted.is_plain,
        "is_a_name": asked.name is not None,
        "is_dated": bool(whens),
        "names_length": any(when.clue.has_length for when in whens),
        "names_day": any(when.clue.month for when in whens),
        "is_ahead": asked.is_ahead,
        "best_promise": float(asked.promise.max()),
        "best_owner": float(owner.coverage(owner.found[:, FIELDS.index("owner")]).max()) if owner.terms else 0,
    }


def _recall(asked: Asked, numbers: list[int]) -> Iterator[tuple[str, Array]]:
    """How much of each phrase a wording has."""
    for name in ("what", "owner", "basis", "without", "due"):
        phrase: Phrase = getattr(asked, name)
        if not phrase.terms:
            continue
        found = phrase.found[:, :, numbers]
        for depth, size in _DEPTHS.items():
            strengths = found[:, :size].max(axis=1)
            yield f"{name}_in_{depth}", phrase.coverage(strengths)
            if name in ("what", "owner"):
                yield f"{name}_least_in_{depth}", strengths.min(axis=0)
                yield f"{name}_verbatim_in_{depth}", phrase.coverage(np.floor(strengths))
                yield f"{name}_lacking_in_{depth}", (phrase.weights[:, None] * (1 - strengths)).max(axis=0)
        if name == "what":
            yield "head_in_label", found[-1, 0]
            yield "head_in_own", found[-1, :OWN_FIELDS].max(axis=0)
            yield "what_in_column", phrase.coverage(found[:, FIELDS.index("column")])
        if name == "owner":
            yield "owner_in_owner", phrase.coverage(found[:, FIELDS.index("owner")])


def _own(asked: Asked, candidate: Candidate) -> Features:
    wording = asked.catalog.wordings[candidate.number]
    types = _types(asked, wording.fact) if wording.fact else _types_of_name(asked, wording.name or "")
    words = _precision(asked, wording.texts) | _cores(asked, wording.texts[0]) | _setting(asked, candidate)
    return words | _kind(asked, candidate) | types


def _precision(asked: Asked, texts: tuple[str, ...]) -> Features:
    """The words of a wording that nothing asked for are the strongest sign of another figure."""
    label, path, column, owner = texts[:OWN_FIELDS]
    fields = {"label": label, "bare": _bare(label), "path": path, "parent": path.rpartition(" ; ")[2]}
    found: Features = {}
    for field, text in (fields | {"column": column, "owner": owner}).items():
        found[f"{field}_said"], found[f"{field}_unsaid"], found[f"{field}_most_unsaid"] = asked.unsaid(text)
    own, terms = " ".join(texts[:OWN_FIELDS]), list(spellings(label))
    return found | {
        "label_terms": len(terms),
        "label_is_total": "total" in terms,
        "is_verbatim": terms == asked.what.terms,
        "pairs": len(asked.pairs.intersection(pairwise(spellings(own)))) / max(len(asked.pairs), 1),
        "like_label": float(text_vector(asked.wanted.what) @ text_vector(label)),
        "like_own": float(asked.vector @ text_vector(own)),
        "like_heading": float(asked.vector @ text_vector(texts[OWN_FIELDS])),
        "like_both": float(asked.vector @ text_vector(f"{own} {own} {texts[OWN_FIELDS][:80]}")),
    }


def _cores(asked: Asked, label: str) -> Features:
    """Whether the asker's words and the label's stand on the same side of a "before" or an "excluding"."""
    (core, rest, way), (own_core, own_rest, own_way) = _sides(asked.wanted.what), _sides(label)
    if not (way or own_way):
        return {"core_in_label": asked.what.found_in(label)}
    core_phrase, rest_phrase = asked.phrase(core), asked.phrase(rest)
    return {
        "core_in_label": core_phrase.found_in(own_core),
        "core_in_rest": core_phrase.found_in(own_rest),
        "rest_in_core": rest_phrase.found_in(own_core),
        "rest_in_rest": rest_phrase.found_in(own_rest) * way * own_way,
        "way": way,
        "label_way": own_way,
    }


@lru_cache(maxsize=20_000)
def _sides(text: str) -> tuple[str, str, int]:
    """With -1 where the second is left out of the first, 1 where it is taken into account, and 0 with no second."""
    joint = _SET_AGAINST.search(text, 1)
    return (text[: joint.start()], text[joint.end() :], -1 if joint["out"] else 1) if joint else (text, "", 0)


@lru_cache(maxsize=20_000)
def _bare(label: str) -> str:
    return re.sub(r"\([^()]*\)|,.*", "", label) or label


def _setting(asked: Asked, candidate: Candidate) -> Features:
    """The words closest to the very figure, which for a sentence say more than its label does."""
    fact = candidate.fact
    if asked.catalog.wordings[candidate.number].name:
        return {}
    if table := asked.catalog.books.tables.get(fact.source):
        title = table.title or " ".join(table.section[-1:])
        return {
            "what_in_title": asked.what.found_in(title),
            "owner_in_title": asked.owner.found_in(title),
            "title_said": asked.unsaid(title)[0],
            "depth": len(fact.path),
            "place_in_row": fact.position[1],
        }
    before, after, place, figures = asked.catalog.clause_of(fact)
    return {
        "what_in_clause": asked.what.found_in(f"{before} {after}"),
        "what_before": asked.what.found_in(" ".join(before.split()[-7:])),
        "what_after": asked.what.found_in(" ".join(after.split()[:3])),
        "owner_in_clause": asked.owner.found_in(f"{before} {after}"),
        "basis_in_clause": asked.basis.found_in(f"{before} {after}"),
        "clause_unsaid": asked.unsaid(before[-60:])[1],
        "place_in_sentence": place,
        "figures_in_sentence": figures,
    }


def _kind(asked: Asked, candidate: Candidate) -> Features:
    catalog, first, facts = asked.catalog, candidate.fact, candidate.result.facts
    books, wording, unit = catalog.books, catalog.wordings[candidate.number], unit_kind(candidate.result)
    table, report, value = books.tables.get(first.source), books.reports.get(first.document), candidate.value
    size = log10(abs(value) / (catalog.size if unit == "money" else 1)) if value else -9
    return {
        f"unit_{unit}": 1,
        f"in_{table.statement if table else 'sentence'}": 1,
        "is_in_table": table is not None,
        "is_name": wording.name is not None,
        "is_that_name": asked.name is not None and asked.name == (wording.name or first.line),
        "is_line": first.line is not None,
        "operands": len(facts),
        "trust": books.sources.trust(wording.fact or first),
        "echoes": log1p(catalog.echoes[abs(first.value)] if first.value else 0),
        "digits": len(first.value.normalize().as_tuple().digits) if first.value else 0,
        "size": size if unit == "money" else -9,
        "bare_size": size if unit != "money" else -9,
        "is_negative": value < 0,
        "periods": len(wording.row.by_span) if wording.row else 0,
        "is_balance": first.start is None,
        "reading": candidate.reading,
        "looseness": candidate.looseness,
        "quarters": candidate.span.quarters,
        "reported_after": report.last - candidate.span.last if report else 0,
        "age": books.latest.last - candidate.span.last if books.latest and not asked.timing.whens else 0,
    }


def _types(asked: Asked, fact: Fact) -> Features:
    wanted = asked.senses.intersection(_BASES)
    return {
        f"form_{fact.form}": 1,
        **{f"owner_{owner.kind}": 1 for owner in fact.owner},
        **{f"basis_{basis}": 1 for basis in fact.basis if basis not in wanted},
        "owners_over": len(fact.owner) - len(asked.wanted.owners),
        "bases_met": len(wanted.intersection(fact.basis)),
        "bases_lacking": len(wanted - {*fact.basis, "previously_reported"}),
        "bases_over": len({*fact.basis} - wanted),
    }


def _types_of_name(asked: Asked, name: str) -> Features:
    return {
        "form_level": 1,
        "is_metric": name not in LINES,
        "owners_over": -len(asked.wanted.owners),
        "bases_lacking": len(asked.senses.intersection(_BASES) - {"previously_reported"}),
    }
