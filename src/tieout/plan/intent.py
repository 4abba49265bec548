"""What a question wants: a figure as printed, a computed one, a change, a comparison, or an account in words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal, get_args

import numpy as np

from tieout.models.trees import WEIGHTS
from tieout.models.vectors import Vectors
from tieout.models.words import stem, words

Intent = Literal["numerical", "comparison", "trend", "lookup", "summary"]
INTENTS: tuple[Intent, ...] = get_args(Intent)

# Families of wording, so that one seen in training speaks for the rest.
FAMILIES = {
    "change": r"chang\w+|gr[eo]w\w*|increas\w+|decreas\w+|declin\w+|ris(?:e|en|ing)|rose|f[ae]ll\w*|drop\w*|shr[aiu]nk"
    r"|jump\w*|improv\w+|widen\w*|narrow\w*|expan[ds]\w*|mov(?:e|ed|ement)|swing|swung|up|down|delta|cagr|trend\w*"
    r"|y/y|yoy|q/q|qoq|year.o\w+.year|sequential\w*|climb\w*|slip\w*|dip\w*|ero[ds]\w+|evolv\w+|gain(?:ed)?|add(?:ed)?",
    "cause": r"why|how come|explain|dr[io]v(?:e|es|en|ers?|ing)|behind|reasons?|caus\w+|what happened|what went"
    r"|what (?:pushed|dragged|hurt|helped|made|led)|attribut\w+ \w+ to|factors",
    "account": r"describe|summari[sz]e|summary|overview|walk me|tell me about|say about|says?|story|outline|risks"
    r"|^how (?:does|do|is|are)|strategy|policy|approach",
    "extreme": r"(?!interest|invest|latest|request|harvest|forest|guest|west)\w{3,}est|most|least|best|worst|top|peak|rank",
    "than": r"than|vs|versus|compar\w+|exceed\w*|beat|out(?:spen[dt]|sell|sold|gr[eo]w|pace|earn)\w*|above|below|gap",
    "count": r"how many of|in how many",
    "ratio": r"margins?|ratios?|d[sip]o|ro[aei]c?|return on|turnover|turns|coverage|yield|intensity|leverage|payout"
    r"|days|conversion|per (?!share)\w+|times|multiple",
    "share": r"as an? (?:%|percent\w*|share|fraction|proportion)|(?:share|percent\w*|fraction|portion|proportion) of",
    "derived": r"average|avg|sum|combined|together|cumulative|plus|less|minus|excluding|ex|implied|derived?|ttm|ltm"
    r"|trailing|annuali[sz]ed|calculate|compute|fcf|free cash|ebitda|net debt|working capital|divided|add up|back out",
    "fourth": r"q4|4q\d*|fourth quarter|second half|2h\d*|h2|q1|1q\d*|first quarter",
    "several": r"(?:two|three|four|five|[2-5]).(?:years?|yrs?)",
    "yes_no": r"^(?:is|are|was|were|did|does|do|has|have|had|could|can|would)",
    "amount": r"how (?:much|many|big|large|fast)",
    "unit": r"percent\w*|points?|pp|bps|dollars",
}
_FAMILIES = {name: re.compile(rf"(?<!\w)(?:{pattern})(?!\w)") for name, pattern in FAMILIES.items()}


def cues_of(question: str) -> list[str]:
    """Its words and families of wording, alone and in pairs. Figures are all alike."""
    text = question.lower().strip()
    stems = ["<start>", *(re.sub(r"\d+", "0", stem(word)) for word in words(text) if word != "s")]
    clauses = re.split(r"(?<=[,:;.?]) ", text)
    families = [f"<{name}>" for name, pattern in _FAMILIES.items() if any(map(pattern.search, clauses))]
    periods = set(re.findall(r"(?:19|20|fy|fye|ye|[qh])(\d\d)\b", text))
    families += [f"<{min(len(periods), 3)} years>", *(f"<{sign}>" for sign in "%/+" if sign in text)]
    crossed = [f"{one} {other}" for one in families for other in families if one < other]
    return list(dict.fromkeys([*stems, *map(" ".join, pairwise(stems)), *families, *crossed]))


@dataclass(frozen=True)
class CueModel:
    """A logistic regression: each cue has a weight for each class."""

    rows: Mapping[str, int]
    weights: Vectors

    def probabilities(self, question: str) -> list[float]:
        logits = self.weights[[self.rows[cue] for cue in cues_of(question) if cue in self.rows]].sum(axis=0)
        odds = np.exp(logits - logits.max())
        return [float(each) for each in odds / odds.sum()]


def intent_of(question: str) -> Mapping[Intent, float]:
    """The probability of each intent."""
    return dict(zip(INTENTS, load_cue_model("intent").probabilities(question), strict=True))


def wants_words(question: str) -> float:
    """The probability that sentences would answer it, as against a figure or a comparison of figures."""
    return load_cue_model("wants_words").probabilities(question)[1]


@cache
def load_cue_model(name: str) -> CueModel:
    with np.load(WEIGHTS / f"{name}.npz") as arrays:
        return CueModel({cue: row for row, cue in enumerate(arrays["cues"].tolist())}, arrays["weights"])
