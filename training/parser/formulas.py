"""Questions that define their own metric, composed at random, so that the parser learns to follow any formula."""

import json
import random
from collections.abc import Sequence
from typing import NamedTuple

from training.parser.examples import Example, example_of

# Each operation's precedence, and the ways to write it in signs and in words.
_OPERATIONS = {
    "add": (1, ["+"], ["plus", "+"]),
    "sub": (1, ["-", "−", "–"], ["minus", "less", "-"]),
    "mul": (2, ["*", "x", "×"], ["times", "multiplied by"]),
    "div": (2, ["/", "/", "÷"], ["divided by", "over", "/"]),
}
_HELD = "average {}", "avg {}", "average {} {range}", "the average of opening and closing {}", "mean {}"
_CHANGES = "change in {}", "change in {} {range}", "the increase in {}"
_DECORATED = "{year} {}", "{year} {}", "{} for {year}", "{} (from the {statement})", "{} per the {statement}"
_STATEMENTS = "balance sheet", "income statement", "cash flow statement", "P&L", "notes", "statement of operations"
_ASKING = (
    *("What is {co}'s {at} {name}?", "What was the {at} {name} of {co}?", "Work out {name} for {co} in {at}."),
    *("{co} {name}, {at}.", "Give me the {name} for {at}.", "What is the {at} {name} ({initials}) for {co}?"),
)
_DEFINING = (
    *("{Name} is defined as {}.", "Define {name} as {}.", "{Name} = {}.", "By {name} I mean {}.", "Use {}."),
    *("Calculate it as {}.", "{initials} is defined as: {}.", "Here {name} means: {}.", "Formula: {}", "Take {}."),
    *("We calculate {name} as {}.", "{Name} is defined as: {}.", "Treat {initials} as {}."),
)
_AROUND = {
    "margin({})": ("{} margin", "{} as a margin", "{} % margin"),
    "growth({})": ("{} growth", "year-on-year growth in {}"),
    "mean(margin({}))": ("average {} margin", "mean {} margin"),
    "mean({})": ("average {}",),
}
_NAMES = (
    *("quick ratio", "cash ratio", "days sales outstanding", "days in inventory", "payable days", "asset turnover"),
    *("inventory turns", "return on assets", "return on capital", "free cash flow", "EBITDA", "EBIT", "net debt"),
    *("operating cycle", "cash cycle", "interest cover", "payout ratio", "plowback rate", "working capital"),
    *("cash conversion", "leverage", "capital intensity", "owner earnings", "gross leverage", "burn", "gearing"),
)


class Term(NamedTuple):
    text: str
    query: str
    precedence: int = 3


class Composer:
    def __init__(self, figures: Sequence[str], companies: Sequence[str], seed: int) -> None:
        self.figures, self.companies, self.random = figures, companies, random.Random(seed)

    def example(self) -> Example | None:
        choice, chance = self.random.choice, self.random.random
        self.year, self.in_signs = self.random.randint(2012, 2026), chance() < 0.65
        self.spelling, self.is_dated = choice(["FY{}", "{}", "fiscal {}", "FY {}"]), chance() < 0.35
        name, at, company = choice(_NAMES), self.spelling.format(self.year), choice(self.companies)
        formula, parts = self._term(choice([1, 1, 2, 2, 2, 3])), []
        if chance() < 0.1:  # a metric of other metrics, each with its own definition
            terms = {_initials(each): self._term(2) for each in self.random.sample(_NAMES[:8], choice([2, 3]))}
            formula = self._joined([Term(key, each.query) for key, each in terms.items()], ["add", "sub"])
            parts = [f"{key} {choice(['=', 'is', 'is defined as:'])} {each.text}." for key, each in terms.items()]
        asked, query = name, formula.query
        if chance() < 0.15:
            frame = choice(list(_AROUND))
            asked, query = choice(_AROUND[frame]).format(name), frame.format(query)
            if frame.startswith("mean"):
                at = f"{self.spelling.format(self.year - 2)}{choice([' to ', ' - ', '-'])}{at}"
                asked = f"{choice(['', '3-year ', 'three-year ', '3 year '])}{asked}"
        asking = (wording := choice(_ASKING)).format(co=company, at=at, name=asked, initials=_initials(name))
        names = {"name": name, "Name": name[0].upper() + name[1:], "initials": _initials(name)}
        defining = " ".join((choice(_DEFINING).format(formula.text, **names), *parts))
        text = f"{asking} {defining}" if chance() < 0.85 else f"{defining} {asking}"
        return example_of(text, f"ask({query}, {f'co={_span(company)}, ' * ('{co}' in wording)}at={_span(at)})")

    def _term(self, depth: int) -> Term:
        choice, chance = self.random.choice, self.random.random
        if depth == 0:
            return self._operand()
        operation = choice(["add", "sub", "sub", "div", "div", "div", "mul"])
        if operation == "mul":
            number = choice(["365", "365", "360", "100", "90", "12"])
            terms = [Term(number, f"num({_span(number)})"), self._term(depth - 1)]
            return self._joined(terms[:: choice([1, -1])], ["mul"])
        if operation == "div":
            terms = [self._term(depth - 1 if chance() < 0.5 else 0) for _ in range(2)]
            days = [Term("365", 'num("365")')] if chance() < 0.2 else []
            return self._joined([*days, *terms], ["mul", "div"][not days :])
        terms = [self._term(depth - 1 if chance() < 0.1 else 0) for _ in range(choice([2, 2, 2, 3]))]
        return self._joined(terms, [operation, choice(["add", "sub"])])

    def _joined(self, terms: Sequence[Term], operations: Sequence[str]) -> Term:
        """From left to right."""
        whole, *rest = terms
        for term, operation in zip(rest, operations, strict=False):
            precedence, signs, words = _OPERATIONS[operation]
            left = self._bracketed(whole, whole.precedence < precedence)
            right = self._bracketed(term, term.precedence <= precedence)
            is_more = operation != "div" and whole.query.startswith(f"{operation}(") and whole is not terms[0]
            query = f"{whole.query[:-1]}, {term.query})" if is_more else f"{operation}({whole.query}, {term.query})"
            whole = Term(f"{left} {self.random.choice(signs if self.in_signs else words)} {right}", query, precedence)
        return whole

    def _bracketed(self, term: Term, must: bool) -> str:
        may = self.in_signs and term.precedence == 3 and " " in term.text and self.random.random() < 0.3
        return f"({term.text})" if must or may else term.text

    def _operand(self) -> Term:
        choice, chance, figure = self.random.choice, self.random.random(), self.random.choice(self.figures)
        last, first = (self.spelling.format(year) for year in (self.year, self.year - 1))
        between = choice([f"between {first} and {last}", f"from {first} to {last}", f"over {last}"])
        words = {"year": last, "range": between, "statement": choice(_STATEMENTS)}
        if chance < 0.25:
            frames, operation = (_HELD, "held") if chance < 0.17 else (_CHANGES, "change")
            return Term(choice(frames).format(figure, **words), f"{operation}(x({_span(figure)}))")
        return Term((choice(_DECORATED) if self.is_dated else "{}").format(figure, **words), f"x({_span(figure)})")


def composed(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """From the operands and companies of other examples."""
    sums = (node for each in examples for node in each.query.walk() if node.name in _OPERATIONS)
    leaves = (leaf for node in sums for leaf in node.operands if leaf.name == "x" and not leaf.settings)
    figures = [leaf.words() for leaf in leaves if len(leaf.spans()) == len(leaf.arguments) == 1]
    composer = Composer(figures, [name for each in examples for name in each.query.spans("co")], seed)
    return list(filter(None, (composer.example() for _ in range(count))))


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split()).upper() if " " in name else name


def _span(words: str) -> str:
    return json.dumps(words, ensure_ascii=False)
