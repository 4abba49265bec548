"""Train the intent classifier, on the model-labelled questions.

python -m training.intent
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from tieout.models import WEIGHTS
from tieout.plan.intent import INTENTS, CueModel, intent_cues
from training import corpus

FAMILY_WEIGHT = 2.5  # a family of wording is held back less than a word, as it carries over to other companies
Example = tuple[list[str], int]  # a question's cues, and its class


def intent_examples(questions: Iterable[corpus.Record]) -> list[Example]:
    """A follow-up takes its intent from the conversation, which the classifier does not see."""
    return [(intent_cues(q["question"]), INTENTS.index(q["intent"])) for q in questions if not q.get("history")]


def general_examples() -> list[Example]:
    """Questions on no company in particular, in registers that the others lack."""
    lines = Path(__file__).with_name("intents.tsv").read_text("utf-8").splitlines()
    return [(intent_cues(text), INTENTS.index(intent)) for intent, text in (line.split("\t") for line in lines)]


def train(examples: Sequence[Example], class_weight: str | None = None, freedom: float = 0.3) -> CueModel:
    questions, classes = zip(*examples, strict=True)
    counter = CountVectorizer(analyzer=list, min_df=2)
    counts = counter.fit_transform(questions)
    scales = np.array(
        [FAMILY_WEIGHT if cue[0] == "<" and " " not in cue else 1 for cue in counter.get_feature_names_out()]
    )
    # Every question has the cue "<start>", which serves as the intercept.
    regression = LogisticRegression(C=freedom, fit_intercept=False, max_iter=500, class_weight=class_weight)
    weights = regression.fit(counts.multiply(scales), classes).coef_
    if len(weights) == 1:
        weights = np.concatenate([0 * weights, weights])
    return CueModel(counter.vocabulary_, (weights * scales).T.astype(np.float32))


def save(model: CueModel, name: str) -> None:
    np.savez_compressed(WEIGHTS / f"{name}.npz", cues=sorted(model.rows, key=model.rows.get), weights=model.weights)


def main() -> None:
    examples = [each for questions in corpus.written_questions().values() for each in intent_examples(questions)]
    save(train(examples + general_examples()), "intent")


if __name__ == "__main__":
    main()
