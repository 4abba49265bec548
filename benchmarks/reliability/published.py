"""FHRI's components and its test of contradiction, as its paper gives them."""

import re
from urllib.parse import urlsplit

from tieout.models.nli import DEFAULT_NLI, load_nli
from tieout.verify.fhri import Components
from training.corpus import Record

TOLERANCE = 0.1
SOURCE_BONUS, METRIC_BONUS, CAP_IF_INVALID = 0.1, 0.15, 0.2
UNCLEAR_DIRECTION, UNDATED = 0.5, 0.3
TRUSTED_LINK, FILING_LINK, OTHER_LINK = 0.4, 0.6, 0.1
SOFT_CONTRADICTION, HARD_CONTRADICTION = 0.15, 0.4
STOP_WORDS = frozenset("the a and or but in on at".split())
TRUSTED_HOSTS = frozenset("sec.gov finnhub.io federalreserve.gov bls.gov bloomberg.com reuters.com wsj.com".split())
_NUMBER = r"(\d[\d,]*(?:\.\d+)?)"
_CLAIMED = re.compile(rf"\${_NUMBER}|{_NUMBER}\s*%|P/E\s*(?:of|:)?\s*{_NUMBER}")
_MOVES = {
    1: re.compile(r"\b(?:increased|grew|rose|outperformed)\b", re.I),
    -1: re.compile(r"\b(?:decreased|fell|dropped|underperformed)\b", re.I),
}
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_NAME = re.compile(r"(?<=\w )[A-Z][A-Za-z]+")
_URL = re.compile(r"https?://[^\s<>\"]+")


def components(sample: Record, entropy: float) -> Components:
    """The right answer stands in for the paper's data providers. Where a sample has none, its passage does."""
    answer, passage = sample["answer"], sample["passage"]
    reference = sample.get("reference", passage)
    claimed = [_value("".join(groups)) for groups in _CLAIMED.findall(answer)]
    known = [_value(number) for number in re.findall(_NUMBER, _YEAR.sub("", reference))]
    is_valid = all(any(abs(value - each) <= TOLERANCE * each for each in known) for value in claimed)
    grounding = _grounding(answer, passage, SOURCE_BONUS + METRIC_BONUS * bool(claimed))
    return Components(
        grounding=grounding if is_valid else min(grounding, CAP_IF_INVALID),
        numeric=_direction(answer, reference) if is_valid else 0,
        temporal=_temporal(answer, sample["question"]),
        citation=_citation(answer),
        entropy=entropy,
    )


def contradicts(sample: Record) -> bool:
    """Whether NLI, either way round, sets it against an earlier answer. Less is needed where the question is one."""
    nli = load_nli(DEFAULT_NLI)
    return any(
        nli.classify(*pair).contradiction
        >= (SOFT_CONTRADICTION if turn["question"] == sample["question"] else HARD_CONTRADICTION)
        for turn in sample.get("history", [])
        for pair in ((turn["answer"], sample["answer"]), (sample["answer"], turn["answer"]))
    )


def _value(number: str) -> float:
    return float(number.replace(",", ""))


def _grounding(answer: str, passage: str, bonus: float) -> float:
    said, printed = (set(re.findall(r"\w+", text.lower())) - STOP_WORDS for text in (answer, passage))
    names = {name.lower() for name in _NAME.findall(answer)}
    strangers = len(names - printed) / (len(names) or 1)
    return min(1, (len(said & printed) / (len(said) or 1) + bonus) * (1 - strangers))


def _direction(answer: str, reference: str) -> float:
    said, true = ({sign for sign, words in _MOVES.items() if words.search(text)} for text in (answer, reference))
    if not said or said == true:
        return 1
    return 0 if len(said) == len(true) == 1 else UNCLEAR_DIRECTION


def _temporal(answer: str, question: str) -> float:
    """A drift of one year uses up all that an annual figure is allowed."""
    said, asked = (set(_YEAR.findall(text)) for text in (answer, question))
    return float(not asked or bool(said & asked)) if said else UNDATED


def _citation(answer: str) -> float:
    def credit(url: str) -> float:
        is_trusted = (urlsplit(url).hostname or "").removeprefix("www.") in TRUSTED_HOSTS
        return TRUSTED_LINK + FILING_LINK * bool(re.search("10-[KQ]", url, re.I)) if is_trusted else OTHER_LINK

    return min(1, sum(map(credit, _URL.findall(answer)[:3])))
