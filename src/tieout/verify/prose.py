"""Claims with no figure: those that a calculation settles, and statements and causes in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tieout.core.verdict import Claim
from tieout.verify import directions
from tieout.verify.findings import NO_COMPANY, Finding
from tieout.verify.judge import telling_words
from tieout.verify.mentions import Mention
from tieout.verify.saying import Saying
from tieout.verify.sayings import ruling_on
from tieout.verify.slips import swaps
from tieout.verify.wording import any_of, pattern

IDLE = 0.8  # the chance of its claiming nothing over which a sentence is an opinion or a signpost
_OPINION = re.compile(r"\b(?:[Ww]e|I|[Oo]ur|[Yy]ou)\b")
_ASIDE, _CONCESSION = pattern("aside", "refusal"), re.compile(rf", {any_of('concession')}", re.I)


def check_words(mentions: Sequence[Mention], figures: Sequence[Finding], question: str) -> Iterator[Finding]:
    by_statement = {start: list(own) for start, own in groupby(figures, lambda each: each.mention.statement.start)}
    statements = [each for each in mentions if each.figure is None]
    own: list[Finding] = []
    for mention in statements:
        statement, earlier, own = mention.statement, own, by_statement.get(mention.statement.start, [])
        yield from directions.among_figures(own, earlier)
        yield from _beside_figures(own)
        if statement.is_heading and not statement.figures and statements[1:]:
            continue
        if statement.is_working or statement.text.endswith("?") or (_ASIDE.search(statement.text) and not own):
            continue
        yield from (tested := list(directions.computed(mention)))
        # A text that is nothing but a few words claims them, whatever they look like.
        is_all = not (statements[1:] or own or _OPINION.search(statement.text))
        for start, end, owner in _stretches(mention, tested, is_all=is_all):
            if judged := _judged(
                mention, start, end, owner, question, bool(figures), own[0].mention if own else mention
            ):
                yield judged


def _stretches(mention: Mention, tested: Sequence[Finding], *, is_all: bool) -> Iterator[tuple[int, int, str]]:
    """The statements of fact in a sentence, each with its owner. A reason is one, though the parser overlook it."""
    statement, text = mention.statement, mention.statement.text
    places = [figure.hedge_start - statement.start for figure in statement.figures]
    nodes = (node for parse in mention.parses[:1] for node in parse.query.walk() if node.name == "says")
    said = [(text.find(span), span, node.words("of")) for node in nodes for span in node.spans() if span in text]
    if statement.cause is not None and not any(start + len(span) > statement.cause for start, span, _ in said):
        reason = _CONCESSION.split(text[statement.cause :])[0]
        said += [(statement.cause, reason, "")] * (mention.idle < IDLE or bool(places) or is_all)
    elif (
        statement.cause is None
        and not (places or tested or any(span.split()[2:] for _, span, _ in said))
        and (mention.idle < IDLE or is_all)
    ):
        said = [(0, text, said[0][2] if said else "")]  # the parser may keep only its topic
    for start, span, owner in said:
        if not any(start <= place < start + len(span) for place in places):  # or the figure's own check covers them
            yield start, start + len(span), owner


def _beside_figures(figures: Sequence[Finding]) -> Iterator[Finding]:
    """In "The $300 million loan matures in March", the figure may be a passage's and the month not."""
    citations = tuple(citation for finding in figures for citation in finding.claim.citations)
    if not citations or any(citation.kind == "cell" for citation in citations):
        return
    mention = figures[0].mention
    if mention.books and not any(ledger.profile.form for ledger in mention.books.ledgers):
        for word, note in swaps(mention.statement.text, " ".join(citation.text for citation in citations)):
            start, end = (mention.statement.start + place for place in word.span())
            claim = Claim(text=word[0], start=start, end=end, kind="words", status="unsupported", note=note)
            yield Finding(replace(claim, citations=citations[:1]), mention, support=0)


def _judged(
    mention: Mention, start: int, end: int, owner: str, question: str, has_figures: bool, dated: Mention
) -> Finding | None:
    """`dated` gives the period: the sentence's first figure, where it has one."""
    text, place = mention.statement.text[start:end], mention.statement.start + start
    if mention.books is None:
        claim = Claim(
            text=text, start=place, end=place + len(text), kind="words", status="unsupported", note=NO_COMPANY
        )
        return Finding(claim, mention, support=0) if telling_words(text) else None
    saying = Saying(
        words=text,
        sentence=mention.statement.text,
        owner=owner,
        span=next(iter(dated.spans), None) if mention.is_dated else None,
        before="".join(mention.setting.context[-1:]),
        question=question,
        is_beside_figures=has_figures,
    )
    ruling = ruling_on(mention.books, saying)
    return Finding(ruling.as_claim(text, place), mention, support=ruling.support) if ruling else None
