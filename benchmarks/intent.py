"""Accuracy of the intent classifier on each company's questions, when trained without that company.

python -m benchmarks.intent
"""

from collections import Counter

import numpy as np

from tieout.plan.intent import INTENTS
from training import corpus
from training.intent import general_examples, intent_examples, train


def main() -> None:
    by_company = {company: intent_examples(questions) for company, questions in corpus.written_questions().items()}
    outcomes: Counter[tuple[str, str]] = Counter()
    for company, left_out in by_company.items():
        others = [example for name, labelled in by_company.items() if name != company for example in labelled]
        model = train(others + general_examples())
        outcomes.update((INTENTS[intent], INTENTS[np.argmax(model.probabilities(cues))]) for cues, intent in left_out)
    print(f"{'label / predicted':18}", *(f"{intent:>10}" for intent in INTENTS))
    for intent in INTENTS:
        print(f"{intent:18}", *(f"{outcomes[intent, predicted]:10}" for predicted in INTENTS))
    right = sum(outcomes[intent, intent] for intent in INTENTS)
    print(f"accuracy {right / outcomes.total():.1%} on {outcomes.total():,} questions of {len(by_company)} companies")
    # Whether a margin or a quarter is looked up or computed depends on the filing, which the classifier does not see.
    right += outcomes["lookup", "numerical"] + outcomes["numerical", "lookup"]
    print(f"with lookup and numerical as one: {right / outcomes.total():.1%}")


if __name__ == "__main__":
    main()
