"""Link words to a company's rows, for the checker's claims and for the evidence that an LLM is shown."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.books.books import Books
from tieout.core.caching import cached_on_first
from tieout.language.companies import Directory
from tieout.language.periods import When, complete, find_whens
from tieout.plan.index import Index
from tieout.plan.link import Linker
from tieout.plan.measures import Measures
from tieout.plan.question import Question, read_question
from tieout.plan.tokens import Token, tokens_of
from tieout.program.metrics import Metrics
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.reading import Understanding

_UNSPOKEN = frozenset({"ask", "x", "num", "each", "both", "words", "whether", "why", "show", "nothing"})


class Linking:
    """An interpreter, with an index of the words of each company's books."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter

    def index_of(self, books: Books) -> Index:
        return _index_of(books, self.interpreter.metrics)

    def measures(self, question: Question, books: Books) -> Measures:
        return Measures(Linker(question, self.index_of(books)))


@cached_on_first()
def _index_of(books: Books, metrics: Metrics) -> Index:
    return Index(books, metrics=metrics)


def made_whole(turns: Sequence[str], understanding: Understanding, directory: Directory) -> Question:
    """The last turn, with the subject, the operation, the period and the company that its query takes from others."""
    question = read_question(turns[-1], directory)
    if not (turns[1:] and understanding.parses):
        return question
    query, scope = understanding.parses[0].query, understanding.scope
    own = list(tokens_of(question.text.replace(query.words("shift"), "").rstrip(".? "), directory))
    spans = (span for leaf in query.leaves for key in ("basis", "of", None) for span in leaf.spans(key))
    numbers = (node.words() for node in query.walk() if node.name == "num")
    operations = (node.name for node in query.walk() if node.name not in _UNSPOKEN)
    said = {token.stem for token in own}
    carried = [
        token for token in tokens_of(" ".join((*spans, *operations, *numbers)), directory) if token.stem not in said
    ]
    periods = [token.when for token in tokens_of(scope.when, directory) if token.when]
    whens = [when.earlier(scope.back) for when in complete(periods) or [When(latest=True)] * bool(scope.back)]
    if whens:
        bases = (node.words("since") for node in query.walk())
        whens += [when for base in bases for _, _, when in find_whens(scope.completed(base)) if when.is_anchored]
        own = [token for token in own if not (token.when and token.when.is_anchored)]
    named = (
        [t for t in tokens_of(text, directory) if t.companies] for text in (" ; ".join(query.companies), *turns[::-1])
    )
    companies = next(filter(None, named), [])
    return replace(question, tokens=(*own, *carried, *(Token("period", "", when=when) for when in whens), *companies))
