"""A question's text as tokens: its companies, periods, numbers, words and signs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Literal

from tieout.books.companies import Company
from tieout.core.quantity import Quantity
from tieout.language.companies import Directory, Mention
from tieout.language.lexicon import FILLER, INSTRUCTING, PURPOSES, PURPOSES_IN_PAIRS
from tieout.language.periods import When, find_whens
from tieout.ledger.amounts import find_amounts
from tieout.models.words import stem, words
from tieout.program.definitions import mentions, term_of

ASKING = frozenset("what how which who why where when whats calculate compute give tell work".split())
_PIECE = re.compile(
    r"(?:[a-z]\.){2,}|[^\W_]+(?:(?:&|(?<=\d)[.,](?=\d))[^\W_]+)*|[%$€£+*×=/(),;:?]|\.(?=\s|$)|\s[-–—−]+\s", re.I
)
_ROLE = re.compile(
    r"(you are|you re|act(ing)? as|adopt the|provide only|omit|as an? (\w+ ){0,3}(analyst|investor|auditor))\b",
    re.I,
)
_NO_INSTRUCTION = re.compile(r"\binformation (?:technology|systems|services)", re.I)
_RENAMED = re.compile(r"\b[A-Z][\w&]*+ \((?:formerly|previously|now|f/k/a) (?:known as |called )?[A-Z][^()]{0,40}\)")
_FOR = re.compile(r"for (?:an?|the|my|our)")
_ABBREVIATION = re.compile(
    r"\b((?:vs|incl|excl|approx|avg|adj|op)(?=\. )|(?:inc|corp|co|ltd|ex|no)(?=\.(?:,|'s| (?-i:[a-z\d(])| FY)))\.", re.I
)


@dataclass(frozen=True, slots=True)
class Token:
    kind: Literal["word", "sign", "number", "period", "company"]
    text: str
    stem: str = ""
    when: When | None = None
    companies: tuple[Company, ...] = ()
    amount: Quantity | None = None
    aside: bool = False  # in brackets, or in a sentence that is not the question itself
    instructs: bool = False  # in a clause on how to answer, rather than on what
    inherited: bool = False  # from an earlier clause: it guides the search, but may be dropped
    is_coined: bool = False  # the whole name of a house definition, which can mean nothing else


def tokens_of(text: str, directory: Directory) -> tuple[Token, ...]:
    text = _ABBREVIATION.sub(r"\1", text)
    spans = [
        (*_with_other_name(text, m), Token("company", "", companies=m.companies)) for m in directory.mentions(text)
    ]
    spans += [(start, end, Token("period", "", when=when)) for start, end, when in find_whens(text)]
    amounts = (amount for amount in find_amounts(text) if amount.unit not in (None, "count", "shares") or amount.scale)
    spans += [(a.start, a.end, Token("number", "", amount=Quantity(a.value, a.unit))) for a in amounts]
    coined = mentions(text, directory.metrics)
    spans += [(start, end, Token("word", "", term_of(name), is_coined=True)) for start, end, name in coined]
    tokens: list[Token] = []
    done = 0
    for start, end, token in sorted(spans, key=lambda span: (span[0], -span[1] if span[2].is_coined else 0)):
        if start >= done:
            digits = re.search(r"\d[\d.,]*\d|\d", text[start:end]) if token.amount else None
            tokens += _plain(text[done:start])
            tokens.append(replace(token, text=text[start:end], stem=digits[0] if digits else token.stem))
            done = end
    return tuple(_with_asides(list(_with_instructions([*tokens, *_plain(text[done:])]))))


def parts(tokens: Sequence[Token], signs: str, within: range | None = None) -> list[range]:
    """The runs of places between some signs."""
    within = range(len(tokens)) if within is None else within
    cuts = (place for place in within if tokens[place].kind == "sign" and tokens[place].text in signs)
    return [
        range(before + 1, after)
        for before, after in pairwise([within.start - 1, *cuts, within.stop])
        if after - before > 1
    ]


def _with_other_name(text: str, mention: Mention) -> tuple[int, int]:
    """ "Acme (formerly Apex)" is one company, by whichever name the library knows it."""
    both = (each for each in _RENAMED.finditer(text) if each.start() < mention.end <= each.end())
    start, end = next((each.span() for each in both), (mention.start, mention.end))
    return min(start, mention.start), end


def _plain(text: str) -> Iterator[Token]:
    for piece in _PIECE.findall(re.sub(r"'s\b", "", text)):
        if word := "".join(words(piece)):
            digits = re.fullmatch(r"(\d[\d.]*)s?", word)
            yield Token("number", piece, digits[1]) if digits else Token("word", piece, stem(word))
        else:
            sign = "-" if piece[0].isspace() else piece
            yield Token("sign", sign, sign)


def _with_instructions(tokens: Sequence[Token]) -> Iterator[Token]:
    instructing = set[int]()
    clauses = parts(tokens, ".?:;,()")
    for clause in clauses if len(clauses) > 1 else ():
        said = tokens[clause.start : clause.stop]
        is_about_something = any(
            token.kind in ("company", "period") or token.text.isupper()
            for token in said
            if token.text not in ("USD", "I", "P&L")
        ) or said[0].text.lower() in (
            "what",
            "how",
        )
        text = " ".join(token.text for token in said)
        instructs = any(token.stem in INSTRUCTING for token in said) and not _NO_INSTRUCTION.search(text)
        if not is_about_something and (_ROLE.match(text) or instructs):
            instructing.update(clause)
    instructing.update(place for clause in clauses for place in _purpose(tokens, clause))
    if all(place in instructing or token.kind != "word" or token.stem in FILLER for place, token in enumerate(tokens)):
        instructing.clear()  # "Can you give me revenue, please" has nothing else to ask
    return (replace(token, instructs=place in instructing) for place, token in enumerate(tokens))


def _purpose(tokens: Sequence[Token], clause: range) -> list[int]:
    """The words that say what the figure is wanted for: "I am drafting a memo", "... for the board pack"."""
    clear = [place for place in clause if tokens[place].stem in PURPOSES]
    is_a_lead_in = clause.stop + 1 < len(tokens) and tokens[clause.stop].text != "?"
    if is_a_lead_in and tokens[clause.start].text.lower() in ("i", "we", "my", "our"):
        return clear
    ending = list(takewhile(lambda p: p in clear or tokens[p].stem in PURPOSES_IN_PAIRS, reversed(clause)))
    lead = " ".join(token.text.lower() for token in tokens[clause.start : clause.stop - len(ending)][-2:])
    return ending if _FOR.fullmatch(lead) and (len(ending) > 1 or set(ending) <= set(clear)) else []


def _with_asides(tokens: Sequence[Token]) -> Iterator[Token]:
    sentences = [
        part for part in parts(tokens, ".?") if not all(tokens[p].instructs or tokens[p].kind == "sign" for p in part)
    ]
    asking = [part for part in sentences if part.stop < len(tokens) and tokens[part.stop].text == "?"]
    asking = asking or [part for part in sentences if tokens[part.start].text.lower() in ASKING] or sentences
    # "Acme took a charge in 2024. How big?" has its subject in another sentence.
    said = [tokens[p] for p in asking[0] if tokens[p].text.lower() not in ASKING] if asking else []
    has_subject = any(token.kind == "word" and token.stem not in FILLER for token in said)
    main = set(asking[0] if has_subject else (place for part in sentences for place in part))
    depth = 0
    for place, token in enumerate(tokens):
        depth += token.text == "("
        yield replace(token, aside=depth > 0 or place not in main or token.instructs)
        depth -= token.text == ")" and depth > 0
