"""Check a text against filings, and give the verdict."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import log
from statistics import fmean

from tieout.core.answer import Turn
from tieout.core.errors import InputError
from tieout.core.ledger import Entry
from tieout.core.verdict import Label, Verdict
from tieout.language.numbers import style_of
from tieout.plan.assets import Assets
from tieout.resolve.interpreter import MOST_TURNS, Interpreter
from tieout.sources.listings import Listings
from tieout.sources.market import Market
from tieout.verify.conclusion import Conclusion
from tieout.verify.conflicts import Examined, conflicts
from tieout.verify.fhri import UNDATED, Components, certainty, citation_score, scenario_of
from tieout.verify.findings import Finding
from tieout.verify.mentions import Mention, Walk
from tieout.verify.numeric import check_figures
from tieout.verify.parsing import settings_of
from tieout.verify.prices import check_prices
from tieout.verify.prose import check_words
from tieout.verify.statements import statements_of
from tieout.verify.unscaled import spared
from tieout.verify.wording import pattern

MOST_FIGURES = 1500
BADGES = {"accurate": "green", "unverified": "yellow", "hallucination": "red", "contradiction": "red"}
_REFUSAL = pattern("refusal")


class Checker:
    def __init__(self, interpreter: Interpreter, market: Market | None = None) -> None:
        self._interpreter, self._market = interpreter, market

    def check(self, text: str, question: str | None, history: Sequence[Turn], entries: Sequence[Entry]) -> Verdict:
        turns = [*history[-MOST_TURNS:], Turn(question or "", text)]
        now = self._examine(turns, entries)
        now = replace(now, findings=list(spared(now.findings, self._interpreter.corpus, entries)))
        earlier = (self._examine(turns[: n + 1], entries) for n, turn in enumerate(turns[:-1]) if turn.answer)
        clash = next((pair for each in earlier for pair in conflicts(now, each)), None)
        companies = {mention.resolver for mention in now.mentions} - {None}
        asked_of = now.conclusion.query.companies if now.conclusion.query else ()
        scenario = scenario_of(question or text, max(len(companies), len(asked_of)))
        components = _components(now)
        label, reason = _label(now, bool(entries) or any(f.claim.citations for f in now.findings))
        if clash:
            label, reason = "contradiction", f'"{clash[0].text}" conflicts with the earlier "{clash[1].text}"'
        elif label == "accurate" and (shortfall := scenario.shortfall(components)):
            label, reason = "unverified", shortfall
        return Verdict(
            label=label,
            score=scenario.score(components),
            reason=reason,
            reliability=scenario.reliability(components, BADGES[label], reason),
            claims=tuple(replace(f.claim, text=now.text[f.claim.start : f.claim.end]) for f in now.findings),
        )

    def read(self, turns: Sequence[Turn], entries: Sequence[Entry]) -> tuple[Conclusion, list[Mention]]:
        """The last turn's question, and what its answer claims."""
        text, asked = turns[-1].answer or "", [turn.question for turn in turns if turn.question.strip()]
        directory = self._interpreter.directory_of(tuple(entries))
        understanding = self._interpreter.understand(asked, entries) if asked else None
        conclusion = Conclusion(asked[-1] if asked else "", understanding)
        currencies = {entry.profile.currency for entry in entries} - {None}
        scales = list(filter(None, [style_of(conclusion.question).scale]))
        statements = statements_of(text, currencies.pop() if len(currencies) == 1 else None, scales)
        if sum(len(statement.figures) for statement in statements) > MOST_FIGURES:
            raise InputError(f"A text has over {MOST_FIGURES:,} figures: check it in parts.")
        assets = Assets(directory, self._market.listings if self._market else lambda: Listings(()))
        said = [*reversed(asked), text, *(turn.answer or "" for turn in reversed(turns[:-1]))]
        settings = list(settings_of(statements, conclusion.gist))
        walk = Walk(self._interpreter, assets, said)
        return conclusion, walk.mentions(settings, conclusion.question, conclusion.query)

    def _examine(self, turns: Sequence[Turn], entries: Sequence[Entry]) -> Examined:
        """The last turn's answer."""
        text, asked = turns[-1].answer or "", [turn.question for turn in turns if turn.question.strip()]
        conclusion, mentions = self.read(turns, entries)
        live, filed = check_prices(mentions, asked, self._interpreter, entries, self._market)
        figures = check_figures(text, filed, conclusion)
        findings = [*live, *figures, *check_words(filed, figures, conclusion.question)]
        findings += [answer for first in filed[:1] if (answer := conclusion.yes_or_no(first, not findings))]
        findings.sort(key=lambda finding: finding.claim.start)
        return Examined(text, conclusion, mentions, findings, not live and conclusion.is_evaded(text, figures))


def _label(examined: Examined, has_sources: bool) -> tuple[Label, str]:
    """One wrong claim is a veto, whatever the score."""
    claims = [finding.claim for finding in examined.findings]
    if not examined.text.strip():
        return "unverified", "The text is empty."
    if not has_sources:
        return "unverified", "There are no sources to check against: add a filing, or name one."
    faulty = sorted((claim for claim in claims if claim.diagnosis), key=lambda claim: claim.status != "wrong")
    if doubtful := faulty or [claim for claim in claims if claim.status != "supported"]:
        first, more = doubtful[0], f" ({len(doubtful) - 1} more)" if len(doubtful) > 1 else ""
        quoted = re.sub(r"\s+", " ", first.text)[:120]
        return "hallucination" if faulty else "unverified", f'"{quoted}" is {first.status}{more}. {first.note}'
    if not claims:
        return "unverified", "The text makes no claim that can be checked."
    if examined.is_evasive or _REFUSAL.search(examined.text):
        return "unverified", "Its claims are supported, but it does not answer the question."
    return "accurate", f"{'The one claim is' if len(claims) == 1 else f'All {len(claims)} claims are'} supported."


def _components(examined: Examined) -> Components:
    findings = examined.findings
    if not findings:
        return Components()
    numeric = [finding for finding in findings if finding.claim.kind != "words"]
    odds = (certainty((f"{abs(r.truth.value):.4g}", log(r.chance)) for r in f.readings if r.chance) for f in numeric)
    certainties = [each for each in odds if each is not None]
    cited = fmean(finding.is_supported and bool(finding.claim.citations) for finding in findings)
    return Components(
        grounding=fmean((1 + f.support) / 2 if f.is_supported else f.support for f in findings),
        numeric=min(float(finding.is_supported) for finding in numeric) if numeric else None,
        temporal=fmean(map(_timeliness, numeric)) if numeric else None,
        citation=citation_score(examined.text, cited),
        entropy=fmean(certainties) if certainties else None,
    )


def _timeliness(finding: Finding) -> float:
    if finding.claim.diagnosis in ("period", "year_to_date") or finding.claim.status == "unsupported":
        return 0
    return 1 if finding.mention.is_dated or not finding.mention.resolver else UNDATED
