"""Clocks around the stages of a question, put there from outside."""

import json
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from tieout.answer import asking
from tieout.language.parser import Parser
from tieout.library import Library
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.resolver import Resolver

REST = "The rest"
STAGES = {
    "Loading and indexing a company": [(Interpreter, "_books"), (Interpreter, "resolver_of")],
    "Parsing the question": [(Parser, "parse")],
    "Resolving its leaves": [(Resolver, "_resolve")],
    "Writing, running and ranking programs": [(Interpreter, "ranked")],
    "Finding sentences": [(asking, "quoted")],
    "Wording, or declining": [(asking, "from_reading"), (asking.declining, "unanswered")],
    "The gate and the index": [(asking, "vouch")],
}


def install() -> None:
    """Each question then prints a line of milliseconds by stage. It holds for one question at a time."""
    spent: Counter[str] = Counter()

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            started, within = time.perf_counter(), spent.total()
            try:
                return function(*arguments, **options)
            finally:
                own = 1000 * (time.perf_counter() - started) - (spent.total() - within)  # less the stages it called
                spent[stage] += own

        return call

    def logged(library: Library, question: str, *arguments: Any, **options: Any) -> Any:
        spent.clear()
        answer = ask(library, question, *arguments, **options)
        print(json.dumps({"question": question.strip(), "stages": spent}), flush=True)
        return answer

    for stage, functions in STAGES.items():
        for owner, name in functions:
            setattr(owner, name, timed(stage, getattr(owner, name)))
    ask, Library.ask = timed(REST, Library.ask), logged
