"""Claims with no figure: statements and causes in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tieout.core.verdict import Claim
from tieout.plan.question import Question
from tieout.verify import directions
from tieout.verify.findings import Finding
from tieout.verify.judge import telling_words
from tieout.verify.mentions import Mention
from tieout.verify.numeric import NO_COMPANY
from tieout.verify.sayings import Saying, ruling_on
from tieout.verify.slips import swaps
from tieout.verify.wording import any_of, pattern

_ASIDE = pattern("aside", "refusal")
_WHY, _CONCESSION = pattern("why"), re.compile(rf", {any_of('concession')}", re.I)


def check_words(mentions: Sequence[Mention], figures: Sequence[Finding], question: Question) -> Iterator[Finding]:
    own: list[Finding] = []
    for statement, group in groupby(mentions, key=lambda mention: mention.statement):
        mention = next(group)
        earlier, own = own, [finding for finding in figures if finding.mention.statement is statement]
        yield from directions.among_figures(own, earlier)
        yield from _beside_figures(own)
        if statement.is_heading and not statement.clauses and len(mentions) > 1:
            continue
        if statement.is_working or statement.text.endswith("?") or (_ASIDE.search(statement.text) and not own):
            continue
        moved = None if statement.clauses else directions.without_figures(mention, figures)
        if moved:
            yield moved
        start = statement.cause if statement.clauses or moved or statement.cause else 0
        if start is not None and (judged := _judged(mention, start, own, question, bool(figures))):
            yield judged


def _beside_figures(figures: Sequence[Finding]) -> Iterator[Finding]:
    """In "The $300 million loan matures in March", the figure may be a passage's and the month not."""
    citations = tuple(citation for finding in figures for citation in finding.claim.citations)
    if not citations or any(citation.kind == "cell" for citation in citations):
        return
    mention = figures[0].mention
    if mention.subject and mention.subject.is_excerpt:
        for word, note in swaps(mention.statement.text, " ".join(citation.text for citation in citations)):
            start, end = (mention.statement.start + place for place in word.span())
            claim = Claim(text=word[0], start=start, end=end, kind="words", status="unsupported", note=note)
            yield Finding(replace(claim, citations=citations[:1]), mention, support=0)


def _judged(
    mention: Mention, start: int, own: Sequence[Finding], question: Question, has_figures: bool
) -> Finding | None:
    statement = mention.statement
    stop = min(
        (f.clause.start - statement.start for f in own if f.clause.start - statement.start > start), default=None
    )
    is_cause = statement.cause is not None or (not has_figures and bool(_WHY.match(question.text)))
    conceding = _CONCESSION.search(statement.text, start) if is_cause else None
    text = statement.text[start:stop][: conceding.start() - start if conceding else None]
    if any(start < f.figure.start - statement.start < start + len(text) for f in own):
        return None  # the figure's own check has matched these words
    place = statement.start + start
    claim = Claim(text=text, start=place, end=place + len(text), kind="words", status="unsupported")
    if mention.index is None:
        return Finding(replace(claim, note=NO_COMPANY), mention, support=0) if telling_words(text) else None
    saying = Saying(
        words=text,
        sentence=statement.text,
        owner=" ".join(token.text for token in mention.setting),
        span=mention.dating.spans[-1] if mention.dating.is_stated and mention.dating.spans else None,
        before=" ".join(token.text for token in mention.borrowed[0]) if mention.borrowed else "",
        question=question.text,
        is_beside_figures=has_figures,
    )
    ruling = ruling_on(mention.index.books, saying)
    return Finding(ruling.as_claim(text, place), mention, support=ruling.support) if ruling else None
