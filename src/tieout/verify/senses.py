"""What a sentence says of each thing that it names: which way it moved, what part it played, and if it happened."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.resources import files
from typing import Literal

from tieout.models.words import STOP_WORDS, stem, terms, words

Role = Literal["subject", "driver", "offset"]

_DATA = tomllib.loads((files("tieout.verify") / "data/senses.toml").read_text("utf-8"))
_IDLE = STOP_WORDS | frozenset(_DATA["idle"].split())
_BURDENS, DONE = (frozenset(terms(_DATA["words"][name])) for name in ("burdens", "done"))
_SPELLINGS = list(_DATA["spelled"].values())
_SPELLED = re.compile(r"\b(?:{})\b".format("|".join(f"({phrase})" for phrase in _DATA["spelled"])), re.I)
_MARKS = "|".join(f"(?P<{name}>{text.replace(chr(10), '')})" for name, text in _DATA["marks"].items())
_PIECE = re.compile(rf"(?:{_MARKS})(?!(?<=\w)[\w&])|\w+(?:[&.,]\w+)*", re.I)
_DIRECTIONS = {"rise": 1, "fall": -1}
_TONES = {"good": 1, "bad": -1, "better": 1, "worse": -1}
_EFFECTS = {"helped_by": 1, "helped": 1, "hurt_by": -1, "hurt": -1}
_ROLES: dict[str, Role] = {"overcome": "driver", "offset": "offset", "cause": "driver"}
_ROLES |= {"helped_by": "driver", "hurt_by": "driver"}
_LOOKING_BACK: dict[str, Role] = {"drove": "driver", "helped": "driver", "hurt": "driver", "cushioned": "offset"}


def _related(lines: Iterator[tuple[str, str]]) -> dict[str, frozenset[str]]:
    related: dict[str, set[str]] = defaultdict(set)
    for one, other in ((set(map(stem, a.split())), set(map(stem, b.split()))) for a, b in lines):
        for own, others in ((one, other), (other, one)):
            for term in own:
                related[term] |= others - {term}
    return {term: frozenset(others) for term, others in related.items()}


LIKES = _related((line, line) for line in _DATA["likes"]["lines"].splitlines())
OPPOSITES = _related(line.partition(" | ")[::2] for line in _DATA["opposites"]["lines"].splitlines())


@dataclass(frozen=True, slots=True)
class Sense:
    word: str
    term: str
    phrase: int  # the words of one item of a list share it
    role: Role
    direction: int  # 1 for more of it, -1 for less, and 0 where the sentence does not say
    tone: int  # 1 for good news and -1 for bad, where the sentence says which
    effect: int  # 1 where it is said to have helped, and -1 to have hurt
    is_shared: bool  # its direction is that of another item of its list
    is_denied: bool
    mood: str  # "planned", "supposed", or nothing for what is stated as fact
    is_burden: bool

    @property
    def news(self) -> int:
        """Its tone, or else what its direction implies."""
        return self.tone or (-self.direction if self.is_burden else self.direction)


@dataclass(frozen=True, slots=True)
class Gist:
    senses: tuple[Sense, ...]
    direction: int  # of the subject
    news: int  # 1 where the subject's move is good, and -1 where it is bad
    marks: frozenset[str]

    def terms(self, role: Role | None = None) -> set[str]:
        return {sense.term for sense in self.senses if role in (None, sense.role)}


@dataclass
class _Phrase:
    role: Role
    pieces: list[tuple[str, str]]  # each mark's name, or nothing for a word, and its text
    opens: bool = False  # it is the first of its list
    effect: int = 0


@lru_cache(maxsize=20_000)
def gist_of(text: str, role: Role = "subject") -> Gist:
    """`role` is that of its first words."""
    spelled = _SPELLED.sub(lambda match: _SPELLINGS[(match.lastindex or 1) - 1], text)
    pieces = [(piece.lastgroup or "", piece[0]) for piece in _PIECE.finditer(spelled)]
    phrases = _phrases(pieces, role)
    senses = tuple(_senses(phrases))
    is_burden = next((each.is_burden for each in senses if each.role == "subject"), False)
    marks = (name for each in phrases if each.role == "subject" for _, name in _moves(each))
    direction, tone = _move(next(marks, ""), is_burden=is_burden)
    news = tone or (-direction if is_burden else direction)
    return Gist(senses, direction, news, frozenset(name for name, _ in pieces if name))


def role_after(text: str) -> Role:
    """That of whatever would come next."""
    return gist_of(f"{text} thereupon").senses[-1].role


def _phrases(pieces: Sequence[tuple[str, str]], role: Role) -> list[_Phrase]:
    phrases, clause = [_Phrase(role, [], opens=True)], 0
    for name, text in pieces:
        last = phrases[-1]
        if name in _ROLES:
            if name == "overcome":
                phrases = [replace(each, role="offset") if each.role == "driver" else each for each in phrases]
            # The cause of an offset is part of that offset.
            role = "offset" if last.role == "offset" and name != "overcome" else _ROLES[name]
            clause = len(phrases)
            phrases.append(_Phrase(role, [], opens=True, effect=_EFFECTS.get(name, 0)))
        elif name in _LOOKING_BACK:
            for each in phrases[clause:]:
                each.role = _LOOKING_BACK[name] if each.role == "subject" else each.role
                each.effect = _EFFECTS.get(name, each.effect)
            phrases.append(_Phrase("offset" if last.role == "offset" else "subject", [], opens=True))
        elif name == "turn":
            clause = len(phrases)
            phrases.append(_Phrase(last.role if text == ";" else "subject", [(name, text)], opens=True))
        elif name in ("joint", "aside"):
            phrases.append(_Phrase(last.role, [], opens=name == "aside", effect=last.effect))
        else:
            last.pieces.append((name, text))
    return phrases


def _move(name: str, *, is_burden: bool) -> tuple[int, int]:
    """The direction and the tone that a mark gives."""
    tone = _TONES.get(name, 0)
    return _DIRECTIONS.get(name, 0) or (name in ("better", "worse")) * (-tone if is_burden else tone), tone


def _senses(phrases: Sequence[_Phrase]) -> Iterator[Sense]:
    mood, is_denied = "", False
    for number, phrase in enumerate(phrases):
        said = [(n, word) for n, (name, text) in enumerate(phrase.pieces) if not name for word in words(text)]
        is_burden = any(stem(word) in _BURDENS for _, word in said)
        moves = _moves(phrase)
        marks = {name for name, _ in phrase.pieces}
        mood = next((each for each in ("planned", "supposed") if each in marks), "" if "turn" in marks else mood)
        is_denied = "negation" in marks or (is_denied and not (phrase.opens or moves) and len(said) < 4)
        for place, word in said:
            if word not in _IDLE and not word[0].isdigit():
                nearest = min(moves, key=lambda move: abs(move[0] - place))[1] if moves else _shared(phrases, number)
                direction, tone = _move(nearest, is_burden=is_burden)
                yield Sense(
                    word,
                    stem(word),
                    number,
                    phrase.role,
                    direction,
                    tone,
                    phrase.effect,
                    not moves,
                    is_denied,
                    mood,
                    is_burden,
                )


def _moves(phrase: _Phrase) -> list[tuple[int, str]]:
    return [(place, name) for place, (name, _) in enumerate(phrase.pieces) if name in _DIRECTIONS or name in _TONES]


def _shared(phrases: Sequence[_Phrase], number: int) -> str:
    """The mark that an item shares with its list, as in "higher pay and rent" and in "pay and rent rose"."""
    for earlier in range(number, 0, -1):
        if phrases[earlier].opens:
            break
        if moves := _moves(phrases[earlier - 1]):
            return moves[-1][1]
    for later in phrases[number + 1 :]:
        if later.opens:
            break
        if moves := _moves(later):
            return moves[0][1] if moves[0][0] else ""
    return ""
