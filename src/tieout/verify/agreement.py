"""How far a filing's sentence says what a statement says, as features that hold for any company."""

import calendar
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tieout.models.trees import Features
from tieout.models.vectors import Vectors, text_vector
from tieout.models.words import terms
from tieout.quote.wording import says
from tieout.verify.likeness import ALIKE, SYNONYM, alike, weight_of, word_vector
from tieout.verify.saying import Saying
from tieout.verify.senses import DONE, OPPOSITES, Gist, Sense, gist_of, role_after
from tieout.verify.witnesses import YEAR, Hearing, Witness

NEARLY_AS_GOOD = 0.05
LEAST_OWNER, MOST_OF_IT = 0.25, 0.6
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]\w*")
_MONTH = re.compile(rf"\b(?:{'|'.join(calendar.month_name[1:])})\b")
_ORDINAL = re.compile(r"\b(?:first|second|third|fourth)(?=(?: and \w+)?(?: fiscal)? quarter)", re.I)
_COUNT = re.compile(r"\b(?:two|three|four|five|six|seven|eight|nine|ten)(?= (?!months|years|quarters|of\b)[a-z])")
_CONTESTED = "reversed_item", "miscast", "counters", "denied", "undone"


@dataclass(frozen=True, slots=True)
class Match:
    """A word of the statement, with the sentence's likeliest words for it."""

    said: Sense
    weight: float
    likeness: float
    printed: tuple[Sense, ...]

    def all(self, test: Callable[[Sense, Sense], object]) -> bool:
        return bool(self.printed) and all(test(self.said, each) for each in self.printed)

    def any(self, test: Callable[[Sense, Sense], object]) -> bool:
        return any(test(self.said, each) for each in self.printed)


def agreements(saying: Saying, hearing: Hearing) -> list[dict[str, float]]:
    """For each witness, its own features, and how it stands among the others."""
    rows = [_features(saying, witness, hearing) for witness in hearing.witnesses]
    fits = [row["cover"] + 0.5 * row["subject"] + 0.2 * (row["ties"] > 0) + 0.2 * row["period"] for row in rows]
    for row, fit in zip(rows, fits, strict=True):
        rivals = [
            other for other, own in zip(rows, fits, strict=True) if own >= fit - NEARLY_AS_GOOD and other is not row
        ]
        row["behind"] = max(fits) - fit
        row["subject_behind"] = max(other["subject"] for other in rows) - row["subject"]
        row["ties_behind"] = max(other["ties_near"] for other in rows) - row["ties_near"]
        row["contested"] = max((other[name] for other in rivals for name in _CONTESTED), default=0)
        row["least_contested"] = min((max(other[name] for name in _CONTESTED) for other in rivals), default=1)
    return rows


def is_pertinent(row: Features) -> bool:
    """Subject, owner and period are constraints. A sentence that prints one of the statement's figures meets them."""
    is_of_another_time = row["period"] == -1 or (row["is_reason"] and row["filing"] == -1 and row["period"] <= 0)
    is_of_another_thing = row["is_reason"] and row["subject_behind"] >= ALIKE and row["subject_anywhere"] <= ALIKE
    return bool(row["ties"]) or not (is_of_another_time or is_of_another_thing or row["owner"] < LEAST_OWNER)


def is_complete(row: Features) -> bool:
    """No likeness makes up for a missing name, date, rank, move or item, or for a denial, a plan or an opposite."""
    is_lacking = (
        row["missing_names"] or row["other_date"] or row["unranked"] or row["move_untold"] or row["missing_item"] > 1
    )
    return not is_lacking and max(row["denied"], row["subject_denied"], row["undone"], row["opposite"]) < MOST_OF_IT


def _features(saying: Saying, witness: Witness, hearing: Hearing) -> dict[str, float]:
    own, earlier, later = _gist(witness), gist_of(witness.antecedent), gist_of(witness.sequel)
    rarity, claimed = (
        hearing.rarity,
        [each for each in saying.claimed if each.term not in hearing.company] or saying.claimed,
    )
    matches = _matches(claimed, own.senses, rarity)
    beside = _matches(claimed, (*earlier.senses, *later.senses, *gist_of(witness.heading).senses), rarity)
    found = _wording(saying, witness, matches, beside, rarity) | _bearing(saying, own, earlier, matches)
    return found | _aboutness(saying, witness, own, hearing) | witness.standing


def _gist(witness: Witness) -> Gist:
    """An item of a list has the role that its lead-in gives it."""
    is_item = witness.antecedent.endswith(":")
    return gist_of(witness.text, role_after(witness.antecedent) if is_item else "subject")


@lru_cache(maxsize=20_000)
def _vectors(words: tuple[str, ...]) -> Vectors:
    return np.stack([word_vector(word)[0] for word in words or [""]])[: len(words)]


def _matches(said: Sequence[Sense], printed: Sequence[Sense], rarity: dict[str, float]) -> list[Match]:
    cosines = _vectors(tuple(each.word for each in said)) @ _vectors(tuple(each.word for each in printed)).T
    weights = [weight_of(each.word) * (0.3 + rarity[each.term]) for each in said]
    matches = []
    for sense, weight, row in zip(said, weights, (SYNONYM * cosines * (cosines >= ALIKE)).tolist(), strict=True):
        known = alike(sense.word) | dict.fromkeys(OPPOSITES.get(sense.term, ()), 0.0) | {sense.term: 1.0}
        likes = [known.get(each.term, cosine) for each, cosine in zip(printed, row, strict=True)]
        best = max(likes, default=0)
        closest = tuple(each for each, like in zip(printed, likes, strict=True) if best and like == best)
        matches.append(Match(sense, weight / (sum(weights) or 1), best, closest))
    return matches


def _cover(matches: Iterable[Match]) -> float:
    return sum(each.weight * each.likeness for each in matches)


def _wording(
    saying: Saying, witness: Witness, matches: Sequence[Match], beside: Sequence[Match], rarity: dict[str, float]
) -> dict[str, float]:
    """How much of the statement it has, and what it lacks."""
    given = set(terms(f"{saying.head} {saying.owner} {saying.question}"))
    reach = [
        max(
            own.likeness,
            SYNONYM * max(other.likeness, own.said.term in witness.around),
            ALIKE * (own.said.term in given),
        )
        for own, other in zip(matches, beside, strict=True)
    ]
    missing = [each for each, like in zip(matches, reach, strict=True) if not like]
    items: dict[int, list[tuple[float, float]]] = {}
    for each, like in zip(matches, reach, strict=True):
        items.setdefault(each.said.phrase, []).append((each.weight, like))
    names = {name.lower() for name in _NAME.findall(f"{saying.head[-2:]}{saying.words}")}
    printed = f"{witness.heading} {witness.antecedent} {witness.text}"
    return {
        "words": len(matches),
        "cover": _cover(matches),
        "cover_exact": _cover(each for each in matches if each.likeness == 1),
        "cover_around": sum(each.weight * like for each, like in zip(matches, reach, strict=True)),
        "matched": sum(each.likeness * rarity[each.said.term] for each in matches),
        "weakest_item": min(sum(w * like for w, like in item) / sum(w for w, _ in item) for item in items.values()),
        "missing": len(missing),
        "missing_item": max(len(item) * (not any(like for _, like in item)) for item in items.values()),
        "missing_share": sum(each.weight for each in missing),
        "missing_weightiest": max((weight_of(each.said.word) for each in missing), default=0),
        "missing_printed": sum(each.weight for each in missing if rarity[each.said.term] < 1),
        "missing_names": sum(e.said.word in names and like < ALIKE for e, like in zip(matches, reach, strict=True)),
        "scattered": len({each.printed[0].phrase for each in matches if each.printed}) - len(items),
        "likeness": float(text_vector(saying.words) @ text_vector(witness.text)),
        "length": len(witness.text),
        "other_date": float(any(_differs(each, saying.words, printed) for each in (_MONTH, _ORDINAL, YEAR, _COUNT))),
    }


def _differs(choice: re.Pattern[str], said: str, printed: str) -> bool:
    ours, theirs = ({word.lower() for word in choice.findall(text)} for text in (said, printed))
    return bool(ours and theirs and ours - theirs)


def _way(said: Sense, printed: Sense) -> int:
    """1 where they move alike, -1 where they move apart, and 0 where either does not say."""
    if said.direction and printed.direction:
        return said.direction * printed.direction
    return said.news * printed.news if said.tone or printed.tone else 0


def _push(sense: Sense, news: int) -> int:
    """1 where it helped its subject and -1 where it hurt, given the subject's own news."""
    return sense.effect or news * {"driver": 1, "offset": -1, "subject": 0}[sense.role] or sense.tone


def _reversed_item(matches: Sequence[Match]) -> float:
    """By how much the worst item of the statement's list moves against the sentence."""
    items: dict[int, list[Match]] = {}
    for each in matches:
        items.setdefault(each.said.phrase, []).append(each)

    def against(match: Match) -> float:
        ways = [
            _way(match.said, each) * (0.5 if match.said.is_shared or each.is_shared else 1) for each in match.printed
        ]
        return -match.weight * match.likeness * max(filter(None, ways), default=0)

    return max(0, *(sum(map(against, item)) / sum(each.weight for each in item) for item in items.values()))


def _bearing(saying: Saying, own: Gist, earlier: Gist, matches: Sequence[Match]) -> dict[str, float]:
    """Whether it says the same of the things that both name."""

    def share(chosen: Callable[[Match], bool]) -> float:
        return _cover(filter(chosen, matches))

    said, printed = saying.gist.terms(), own.terms()
    unmatched = (each.said.term for each in matches if each.likeness < SYNONYM)
    is_stated = not any(each.mood for each in saying.claimed)
    # Where the statement's subject is itself an offset in the sentence, that offset's causes are its drivers.
    topic = {each.term for each in saying.subject}
    is_nested = len(topic & own.terms("offset")) > len(topic & (own.terms("subject") | earlier.terms("subject")))
    news = 0 if is_nested else (own.news if own.terms("subject") else earlier.news) or earlier.news or own.news

    def is_miscast(ours: Sense, theirs: Sense) -> bool:
        return {ours.role, theirs.role} == {"driver", "offset"} and not (is_nested or ours.effect)

    def pushes(ours: Sense, theirs: Sense) -> int:
        return _push(ours, saying.setting.news) * _push(theirs, news)

    moves = sum(each.weight for each in matches if each.said.direction or each.said.tone)
    moved = share(lambda each: each.any(lambda a, b: _way(a, b) > 0))
    concurs = share(lambda each: each.any(lambda a, b: pushes(a, b) > 0))
    is_cause = saying.is_reason or any(each.tone for each in saying.claimed)
    is_main_cause = is_cause and share(lambda each: each.any(lambda _, b: b.role == "driver")) >= ALIKE
    return {
        "is_reason": saying.is_reason,
        "is_offset": any(each.role == "offset" for each in saying.claimed),
        "moves": moves,
        "alike": moved,
        "concurs": concurs,
        "counters": share(lambda each: each.all(lambda a, b: pushes(a, b) < 0)),
        "reversed_item": _reversed_item(matches),
        "move_untold": moves > ALIKE and not (saying.is_reason or moved or concurs),
        "unranked": "ranked" in saying.gist.marks and "ranked" not in own.marks and not is_main_cause,
        "reversed": share(lambda each: each.any(lambda a, b: _way(a, b) < 0) > each.any(lambda a, b: _way(a, b) > 0)),
        "unmoved": share(lambda each: bool(each.said.news) and each.all(lambda a, b: not _way(a, b))),
        "cast": share(lambda each: each.any(lambda a, b: a.role == b.role != "subject")),
        "miscast": share(lambda each: each.all(is_miscast)),
        "offsetting": share(lambda each: each.all(lambda _, b: b.role == "offset")) * (not is_nested),
        "uncast": share(lambda each: each.all(lambda a, b: a.role != "subject" == b.role)),
        "explains": bool(own.terms("driver") or own.terms("offset")),
        "effect": saying.setting.direction
        * (own.direction or earlier.direction)
        * (saying.is_reason and not is_nested),
        "opposite": float(any((OPPOSITES.get(term, frozenset()) - said) & printed for term in unmatched)),
        "denied": share(lambda each: each.all(lambda a, b: a.is_denied != b.is_denied)),
        "both_deny": share(lambda each: each.any(lambda a, b: a.is_denied and b.is_denied)),
        "one_denies": ("negation" in saying.gist.marks) != ("negation" in own.marks),
        "undone": share(lambda each: each.all(lambda a, b: not a.mood and b.mood == "planned")),
        "supposed": share(lambda each: each.all(lambda a, b: not a.mood and b.mood == "supposed")),
        "foreseen": share(lambda each: each.all(lambda a, b: a.mood and not b.mood)),
        "said_done": is_stated and bool(DONE & said) and "planned" in own.marks,
    }


def _aboutness(saying: Saying, witness: Witness, own: Gist, hearing: Hearing) -> dict[str, float]:
    """Whether it speaks of the same thing, and of the same owner's."""
    rarity, subject = hearing.rarity, [each for each in own.senses if each.role == "subject"]
    leans = says("leaning", witness.text) or witness.antecedent.endswith(":") or len(subject) < 2
    earlier = [each for each in gist_of(witness.antecedent).senses if each.role == "subject"]
    above = gist_of(witness.heading).senses
    near = [*subject, *(earlier if leans else ()), *above]
    asked = {
        term for each in (*saying.subject, *saying.owners, *saying.claimed) for term in (each.term, *alike(each.word))
    }
    spoken_of = {each.term for each in (*subject, *(earlier if leans else ()))}
    topic = _matches([each for each in saying.subject if each.term not in hearing.company], near, rarity)
    context = gist_of(saying.head).terms() | gist_of(saying.before).terms()
    owned = _matches(
        [each for each in saying.owners if each.term not in hearing.company], (*own.senses, *earlier, *above), rarity
    )
    return {
        "subject": _cover(topic),
        "subject_denied": saying.is_reason * _cover(e for e in topic if e.all(lambda a, b: a.is_denied > b.is_denied)),
        "subject_anywhere": _cover(_matches(saying.subject, (*own.senses, *earlier, *above), rarity)),
        "subject_around": sum(each.term in witness.around for each in saying.subject) / max(len(saying.subject), 1),
        "context": len(context & witness.around) / max(len(context), 1),
        "subject_words": len(saying.subject),
        "subject_extra": len(spoken_of - asked),
        "has_figures": bool(saying.figures),
        "owner": sum(e.weight * max(e.likeness, ALIKE * (e.said.term in witness.around)) for e in owned)
        if owned
        else 1,
        "other_owner": sum(spoken_of.issuperset(part) for part in witness.strangers) > 0,
        "other_owner_above": sum({each.term for each in above}.issuperset(part) for part in witness.strangers) > 0,
    }
