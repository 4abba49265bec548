"""Plan a question over whole filings: link its words, propose programs, rank them."""

from collections import ChainMap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp

import numpy as np

from tieout.books.companies import Company
from tieout.core.ledger import Entry
from tieout.models.trees import load_trees
from tieout.plan.features import features_of
from tieout.plan.followup import follow_up
from tieout.plan.gravity import shipped_gravity
from tieout.plan.index import Index
from tieout.plan.link import Linker
from tieout.plan.measures import Measures
from tieout.plan.propose import Trial, measures_of, propose
from tieout.plan.question import Question, read_question
from tieout.plan.rank import CALIBRATOR, logit, outcomes_of, shipped_ranker, vote
from tieout.resolve.interpreter import COMPANIES_IN_MEMORY, MOST_TURNS, Interpreter

CLEAR_LEAD = 0.1


@dataclass(frozen=True, slots=True)
class Plan:
    question: Question
    companies: Sequence[Measures]  # none where the question does not settle which company it is about
    best: Trial | None = None
    confidence: float = 0
    trials: Sequence[Trial] = ()  # best first
    chances: Sequence[float] = ()  # of each trial


class Planner:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter, self.corpus, self.metrics = interpreter, interpreter.corpus, interpreter.metrics
        self.index_of = lru_cache(COMPANIES_IN_MEMORY)(self._index)
        self.directory_of = interpreter.directory_of

    def read(self, text: str, history: Sequence[str], entries: Sequence[Entry]) -> Question:
        """The question, made whole from the turns before it."""
        directory = self.directory_of(tuple(entries))
        turns = [read_question(turn, directory) for turn in (*history[-MOST_TURNS:], text)]
        question = turns[0]
        for turn in turns[1:]:
            question = follow_up(turn, question, self._meant(question, entries))
        return question

    def companies(self, question: Question, entries: Sequence[Entry]) -> list[Measures]:
        directory = self.directory_of(tuple(entries))
        said = question.words(range(len(question.tokens)))
        named = question.companies or [directory.owners(said) or tuple(directory.companies)]
        if any(len(candidates) != 1 for candidates in named):
            return []
        return [Measures(Linker(question, self.index_of(company))) for (company,) in named]

    def trials(self, companies: Sequence[Measures]) -> list[Trial]:
        return propose(companies, ChainMap(*(each.books.facts for each in companies))) if companies else []

    def plan(self, question: Question, entries: Sequence[Entry]) -> Plan:
        companies = self.companies(question, entries)
        tried = self.trials(companies)
        described = list(zip(tried, features_of(tried, shipped_gravity()), strict=True))
        # Backtrack past a program that fails, unless it is plainly the one that was asked for.
        asked, _ = max(
            described, key=lambda pair: pair[1]["guess"] + CLEAR_LEAD * bool(pair[0].result), default=(None, 0)
        )
        if asked is None or asked.result is None:
            return Plan(question, companies, asked)
        trials, rows = zip(*(pair for pair in described if pair[0].result), strict=True)
        scores = shipped_ranker().scores(rows)
        best, margins = vote(outcomes_of(trials), scores)
        odds = exp(logit(margins["share"]) + load_trees(CALIBRATOR).scores([rows[best] | margins])[0])
        order, weights = (-scores).argsort(kind="stable"), np.exp(scores.astype(float))
        chances = (weights[order] / (1 + weights.sum())).tolist()
        return Plan(question, companies, trials[best], odds / (1 + odds), [trials[each] for each in order], chances)

    def _meant(self, question: Question, entries: Sequence[Entry]) -> Collection[int]:
        """The places of the words that name what a turn was about."""
        measures = [measure for each in self.companies(question, entries)[:1] for measure in measures_of(each)]
        best = max(measures, key=lambda m: sum(m.explained.get(p, 0) for p in question.content) + m.score, default=None)
        firm = {place for place in question.content if not question.tokens[place].inherited}
        return firm | set(best.explained if best else ())

    def _index(self, company: Company) -> Index:
        return Index(self.interpreter.books_of(company), self.metrics)
