"""A printed figure's name as a noun phrase that can follow "Acme's": "adjusted EPS", or "revenue in Europe"."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, islice

from tieout.books.books import Books
from tieout.books.wording import timeless
from tieout.core.caching import cached_on_first
from tieout.core.fact import Basis, Owner
from tieout.core.ledger import Fact
from tieout.program.metrics import NAMES, aliases_of
from tieout.resolve.catalog import spellings
from tieout.resolve.measure import Wanted

LONGEST_DETAIL, LONGEST_PREFIX = 60, 30
SENTENCES_READ = 3000  # to learn which words are common ones
_BASES: dict[Basis, tuple[str, str]] = {  # how each is said, and the words that already say it
    "adjusted": ("adjusted {}", r"adj|non-?gaap|underlying|core|comparable|exclud|before special"),
    "organic": ("organic {}", r"organic"),
    "pro_forma": ("pro forma {}", r"forma"),
    "guidance": ("{} guidance", r"guid|outlook|expect|forecast|estimat|target"),
    "constant_currency": ("{} at constant currency", r"currency|\bfx\b"),
    "continuing": ("{} from continuing operations", r"continuing"),
    "discontinued": ("{} from discontinued operations", r"discontinued"),
    "previously_reported": ("{} as previously reported", r"reported"),
    "translated": ("{} as translated", r"translat"),
}
_NOISE = re.compile(r"^(?:less|add|plus|add back)\s*:\s*|\s*\((?:\w|\d\d|notes? [^)]*|unaudited)\)|[\s:*]+$", re.I)
_A_TOTAL = re.compile(r"(?:sub)?totals?|consolidated|worldwide|group", re.IGNORECASE)
_SAYS_NOTHING = re.compile(r"amount|low|high|\W*", re.IGNORECASE)
_A_SECTION = re.compile(  # of a statement
    r"(?:assets|liabilities(?:(?:,| and| &) .*)?|.*\b(?:operating|investing|financing) activities|\d.*"
    r"|(?:adjustments to reconcile|reconciliation).*"
    r"|(?:operating |other |costs and )*(?:expenses|income \(expenses?\))):?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]+")
_TAKES_THE = re.compile(r"United |U\.?[SK]\.?A?$|Americas|Middle East|Netherlands|Rest of", re.IGNORECASE)


def title_of(fact: Fact, wanted: Wanted, books: Books) -> str:
    """In the filing's words. A few words of a sentence are no noun, so they are quoted."""
    if fact.origin != "table":
        return _qualified(f'"{fact.label.strip()}"', fact.owner, fact.basis)
    table, label = books.tables[fact.source], _NOISE.sub("", timeless(fact))
    named = spellings(" ".join(owner.name for owner in fact.owner if owner.kind != "instrument")).keys()
    path = fact.path[-1:] if table.statement else fact.path[-2:]
    above = (each for each in reversed(path) if not _A_SECTION.fullmatch(each))
    around = (_NOISE.sub("", each) for each in (fact.qualifier.removesuffix("low"), *above))
    pieces = [label, *(each for each in around if not _SAYS_NOTHING.fullmatch(each))]
    pieces = [each for each in pieces if not _A_TOTAL.fullmatch(each) and spellings(each).keys() - named - {"total"}]
    heading = _NOISE.sub("", table.title)
    if len(" ".join(pieces).split()) < 3 and _is_telling(heading, " ".join(pieces), wanted):
        pieces.append(heading)
    head = _head(pieces, label, wanted)
    details = [each for each in _news(head, pieces) if len(each) < LONGEST_DETAIL]
    if details[:1] == [label] and re.fullmatch(r"\w+(?:ic|ed)", label):
        head = f"{details.pop(0)} {head}"  # "Diluted", under "Earnings per share"
    title = _qualified(cased(head, books), fact.owner, fact.basis, " ".join(details))
    return reduce(_with_detail, (cased(each, books) for each in details), title)


def as_asked(fact: Fact, wanted: Wanted, books: Books) -> str | None:
    """A sentence's figure in the asker's words, if those are a noun and the sentence has them too."""
    if not spellings(wanted.what).keys() <= spellings(books.sentences[fact.source].text).keys():
        return None
    owners = fact.owner or tuple(Owner("unknown", name) for name in wanted.owners)
    return _qualified(cased(wanted.what, books), owners, fact.basis) if is_a_noun(wanted.what, books) else None


def with_owner(title: str, owner: Owner) -> str:
    name = owner.name.title() if owner.name.isupper() and len(owner.name) > 5 else owner.name
    if owner.kind == "place" and not re.match(r"international|domestic|foreign|non-|other", name, re.IGNORECASE):
        return f"{title} in {'the ' * bool(_TAKES_THE.match(name))}{name}"
    has_room = len(name) <= LONGEST_PREFIX and not title.partition(" ")[0].istitle()  # for one name in front
    if has_room and owner.kind in ("segment", "product", "place", "unknown"):
        return f"{name} {title.removeprefix('total ')}"
    return _with_detail(title, name)


def cased(text: str, books: Books) -> str:
    """Without the capitals of a heading. A word keeps them unless the filings also write it without."""
    common = _common_words(books)
    is_shouted, is_a_sentence = text.isupper() and " " in text, bool(re.match(r"[A-Z][a-z-]+,? [a-z]", text))

    def case(found: re.Match[str]) -> str:
        word = found[0]
        if len(word) == 1 or not (word.istitle() or (word.isupper() and (is_shouted or len(word) > 6))):
            return word
        if word.lower() in common or (is_a_sentence and not found.start() and word not in books.names):
            return word.lower()
        return word.title() if is_shouted and len(word) > 7 else word

    return _WORD.sub(case, text)


def is_a_noun(words: str, books: Books) -> bool:
    """Whether the words are those of the tables, and end in a plural or as some label does."""
    said, (known, last) = _WORD.findall(words.lower()), _label_words(books)
    is_a_head = bool(said) and (said[-1] in last or said[-1].endswith("s")) and not said[-1].endswith(("ed", "ing"))
    return is_a_head and known.issuperset(said)


def _with_detail(title: str, detail: str) -> str:
    return f"{title[:-1]}; {detail})" if title.endswith(")") and " (loss)" not in title else f"{title} ({detail})"


def _is_telling(heading: str, said: str, wanted: Wanted) -> bool:
    """Whether a table's heading has some of the asker's words that the row lacks."""
    lacking = spellings(wanted.what).keys() - spellings(said).keys()
    return len(heading) < LONGEST_PREFIX and not heading[:1].isdigit() and not lacking.isdisjoint(spellings(heading))


def _head(pieces: Sequence[str], label: str, wanted: Wanted) -> str:
    """The closest words that name the measure. A row's label may only say whose it is, or which."""
    asked = spellings(wanted.what).keys() - {"total"}
    named = [each for each in pieces if asked & spellings(each).keys() and len(each) < 2 * LONGEST_DETAIL]
    if label in pieces and (len(label.split()) > 2 or not named):
        return label
    return max(named, key=lambda each: len(asked & spellings(each).keys()), default=next(iter(pieces), wanted.what))


def _news(head: str, pieces: Sequence[str]) -> Iterator[str]:
    """Those that add to the head, and are not just a heading that lists it among other things."""
    own = spellings(head).keys()
    said = set(own)
    for piece in pieces:
        if spellings(piece).keys() - said and not (len(own) > 1 and own < spellings(piece).keys()):
            said |= spellings(piece).keys()
            yield piece


def _qualified(title: str, owners: Sequence[Owner], bases: Sequence[Basis], details: str = "") -> str:
    for frame, said in (_BASES[basis] for basis in bases if basis in _BASES):
        title = title if re.search(said, title, re.IGNORECASE) else frame.format(title)
    for owner in owners:
        if not spellings(owner.name).keys() <= spellings(f"{title} {details}").keys():
            title = with_owner(title, owner)
    return title


@cached_on_first()
def _label_words(books: Books) -> tuple[frozenset[str], frozenset[str]]:
    """All those of the tables, and those that end a label."""
    labels = {fact.label for fact in books.facts.values() if fact.origin == "table"}
    labels |= {alias for name in NAMES for alias in aliases_of(name)}
    split = [words for label in labels if (words := _WORD.findall(label.lower()))]
    headings = _WORD.findall(" ".join(f"{each.title} {each.introduction}" for each in books.tables.values()).lower())
    return frozenset(chain(headings, *split)), frozenset(words[-1] for words in split)


@cached_on_first()
def _common_words(books: Books) -> frozenset[str]:
    texts = (
        *(sentence.text for sentence in islice(books.sentences.values(), SENTENCES_READ)),
        *{fact.label for fact in books.facts.values()},
        *(alias for name in NAMES for alias in aliases_of(name) if len(alias) > 6),
    )
    return frozenset(word for word in " ".join(texts).replace(",", " ").replace(".", " ").split() if word.islower())
