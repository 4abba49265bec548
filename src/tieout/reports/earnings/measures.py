"""What a figure of a release measures, so that a result, its guidance and the guidance before can meet."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

from tieout.core.fact import Basis
from tieout.core.ledger import Fact
from tieout.core.quantity import currency_of
from tieout.ledger.bases.words import senses_of
from tieout.ledger.lines.labels import plain, ranks_of
from tieout.program.metrics import aliases_of

WORDS = tomllib.loads((files("tieout.reports.earnings") / "words.toml").read_text("utf-8"))
# The measures that most releases have, in the order of a sheet.
TITLES = {
    "revenue": "Revenue",
    "net_interest_income": "Net interest income",
    "credit_loss_provision": "Provision for credit losses",
    "gross_profit": "Gross profit",
    "gross_margin": "Gross margin",
    "operating_expenses": "Operating expenses",
    "operating_income": "Operating income",
    "operating_margin": "Operating margin",
    "ebitda": "EBITDA",
    "ebitda_margin": "EBITDA margin",
    "pretax_income": "Pretax income",
    "effective_tax_rate": "Tax rate",
    "net_income": "Net income",
    "eps_diluted": "EPS",
    "operating_cash_flow": "Operating cash flow",
    "capex": "Capital expenditure",
    "free_cash_flow": "Free cash flow",
}
_IN_PERCENT = {"gross_profit": "gross_margin", "operating_income": "operating_margin", "ebitda": "ebitda_margin"}
RATES = frozenset((*_IN_PERCENT.values(), "effective_tax_rate"))
_DEPARTURES: dict[Basis, str] = {
    "adjusted": "adjusted",
    "pro_forma": "pro forma",
    "organic": "organic",
    "constant_currency": "constant-currency",
}
_NEVER_REPORTED = ("ebitda", "ebitda_margin", "free_cash_flow")  # "adjusted" makes each another measure
_ASIDES = re.compile(
    r"\b(?:non ?(?:u s )?(?:gaap|ifrs)|(?:u s )?gaap|ifrs|as reported|reported|as adjusted|adjusted|adj|core"
    r"|underlying|normali[sz]ed|ongoing|distributable|pro forma|organic|constant currency|fx neutral|consolidated"
    r"|by (?:\w+ )?(?:segment|region|geography|product|business).*|(?:total )?segment(?! income$)|total company"
    r"|(?:to|from) (?:external|unaffiliated) customer"
    r"|(?:from )?continuing operation|outlook|guidance|range|percentage|measure|basis|estimated|projected|expected)\b"
)
_EXCLUDES = re.compile(r" (?:excluding|exclusive|excl|before (?!tax|interest)).*")
_OWNERS = re.compile(r" attributable to (?!.*noncontrolling)(?:(?!per share|basic|diluted)\w+ ?)+")
_OF_A_SHARE = re.compile(r"\b(?:basic|diluted|per(?: \w+){0,3} share|common|fully)\b")
_EARNINGS = re.compile(r"(?:(?:net |operating )*income ?)+")
_COINED = re.compile(r"(?i)(?:non-GAAP |diluted )*(?!pre|segment)[a-z]+ (?:diluted )?(?:earnings|eps)(?: per [\w ]+)?$")
_AND_PER_SHARE = re.compile(r"(?<=income) (?:diluted )?(?:net )?income per share.*")  # one row for both
_SAYS_NOTHING = frozenset("total amount actual as unaudited change y yoy fiscal year quarter ended in income".split())
_LOSS = re.compile(r"(?i)(?:^|\b(?:net|operating|adjusted|ebitda|gaap|diluted|pre-?tax) )loss\b(?! on| ratio)")
_GAIN = re.compile(r"income|earnings|profit|\beps\b|gain", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Measure:
    name: str  # its line, or else the plain words of its label
    line: str | None  # one of TITLES
    basis: tuple[Basis, ...]
    kind: str  # of its unit, or "growth"
    title: str = field(compare=False)


def measure_of(words: str, fact: Fact, *, is_growth: bool = False) -> Measure:
    """`words` name the fact, which says on what basis and in what unit it is."""
    kind = "growth" if is_growth else kind_of(fact.unit)
    name = standard_name(words, kind) or ("eps_diluted" if is_own_eps(words, fact) else None)
    basis = tuple(each for each in fact.basis if each in _DEPARTURES)
    if name is None:
        title = words[:1].upper() + words[1:]
        is_said = not is_growth or re.search("(?i)growth|change|increase", words)
        unsaid = [_DEPARTURES[each] for each in basis if each != "adjusted" and each not in senses_of(words)]
        title = " ".join((title, *["growth"] * (not is_said), *(f"({each})" for each in unsaid)))
        return Measure(bare(words), None, basis, kind, title)
    if name in _NEVER_REPORTED and not re.search(r"(?i)adj|exclu", words):
        basis = tuple(each for each in basis if each != "adjusted")
    return standard(name, basis, kind)


def is_own_eps(words: str, fact: Fact) -> bool:
    """Whether it is an adjusted EPS by a name that the company has coined, as "Economic EPS" is."""
    is_coined = _COINED.match(words) and not standard_name(words, "per_share")
    return bool(is_coined) and "adjusted" in fact.basis and kind_of(fact.unit) == "per_share"


def standard(name: str, basis: tuple[Basis, ...], kind: str) -> Measure:
    noun = TITLES[name] if TITLES[name][1].isupper() else TITLES[name].lower()
    title = " ".join((*(_DEPARTURES[each] for each in basis), noun, *["growth"] * (kind == "growth")))
    return Measure(name, name, basis, kind, title[0].upper() + title[1:])


def kind_of(unit: str | None) -> str:
    return ("per_share" if str(unit).endswith("/share") else "money") if currency_of(unit) else unit or "count"


@lru_cache(maxsize=4096)
def standard_name(words: str, kind: str) -> str | None:
    """The one of TITLES that the words name on any basis, and with nothing left over."""
    if (aside := re.search(r"\(([^()]{6,})\)", words)) and standard_name(aside[1], kind) in _NEVER_REPORTED:
        return standard_name(aside[1], kind)  # as in "adjusted loss (adjusted EBITDA)"
    rest = _EXCLUDES.sub("", bare(words))
    if kind == "per_share" or (kind == "growth" and "per share" in rest):
        return "eps_diluted" if _EARNINGS.fullmatch(" ".join(_OF_A_SHARE.sub("", rest).split())) else None
    rest = _AND_PER_SHARE.sub("", rest).replace("ebitda income", "ebitda")
    rest = re.sub(r" (?:y y |yoy )?growth$", "", rest) if kind == "growth" else rest
    name = _by_alias().get(rest) or next((each for each in ranks_of(rest, ()) if each in TITLES), None)
    if kind == "percent":
        return name if name in RATES else _IN_PERCENT.get(name or "") if "margin" in rest or "%" in words else None
    if name == "gross_margin":
        return "gross_profit"
    return name if kind in ("money", "growth") and name not in RATES and name != "eps_diluted" else None


def words_of(fact: Fact) -> str:
    """Its label; or, where that says only its basis or whose it is, the heading or column that says what it is."""
    owners = {bare(owner.name) for owner in fact.owner}
    for words in (fact.label, fact.qualifier, *reversed(fact.path)) if fact.origin == "table" else ():
        rest = bare(re.sub(r"\((?:[A-Z]+|\d)\)", "", words)).removeprefix("total").strip()
        if _OF_A_SHARE.sub("", rest).strip() not in ("", "low", "high", *owners):
            return words
    return fact.label


def is_the_whole(fact: Fact) -> bool:
    """Whether its words leave it the company's, for the period: its column does not say "LTM", or "Europe"."""
    rest = _OF_A_SHARE.sub("", bare(fact.qualifier))
    if re.match(r"(?i)segment\b", fact.label):
        return False
    return words_of(fact) == fact.qualifier or not set(rest.split()) - _SAYS_NOTHING


def has_exclusions(words: str) -> bool:
    return bool(_EXCLUDES.search(plain(words)))


def is_a_loss(words: str) -> bool:
    """Whether a positive figure by that name is a negative result, as a net loss is and loan losses are not."""
    return bool(_LOSS.search(words)) and not _GAIN.search(words)


@lru_cache(maxsize=4096)
def bare(words: str) -> str:
    """In plain words, without those that say only on what basis it is."""
    return " ".join(_ASIDES.sub("", _OWNERS.sub(" ", plain(words))).split())


@cache
def _by_alias() -> dict[str, str]:
    return {bare(alias): name for name in reversed(TITLES) for alias in (TITLES[name], *aliases_of(name))}
