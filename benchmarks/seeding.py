"""Edits with known answers, made to an inline XBRL file before any reader sees it."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from lxml import etree

EACH, FIGURES, ROWS, MOVES, ROLLS = 8, 8, 2, 8, 25  # in a filing
_SENTENCE = re.compile(
    r"(?:(?<=[a-z]{3}\.\s)|(?<=[a-z]{3}\.\s\s))[A-Z][a-z]*[ ,][^.•]{60,400}[a-z]{3}\.(?=\s+[A-Z][a-z]|\s*$)"
)
_YEAR, _AMOUNT = re.compile(r"\b20[12]\d\b"), re.compile(r"(?<=\$)\d{1,3}\b|\b\d\d?(?=%)")
_FIGURE = re.compile(r"\d{1,3}(?:,\d{3})+")
_WORDS = "significant limited foreign temporary adverse future additional uncertain domestic annual".split()


@dataclass(frozen=True)
class Seed:
    """What a change must be, and what its two sides must say, for the edit to count as found."""

    edit: str
    kind: str
    old: Sequence[str] = ()  # any one of them
    new: Sequence[str] = ()


def sentences_in(content: bytes) -> list[str]:
    return [found[0] for _, found in _sites(_parsed(content))]


def seeded(content: bytes, foreign: Sequence[str], chance: random.Random) -> tuple[bytes, list[Seed]]:
    """The edited file. `foreign` has sentences of another company's, to add. Moves and rolls must go unreported."""
    root = _parsed(content)
    sites = list(_sites(root))
    chance.shuffle(sites)
    own = " ".join(root.itertext())
    strangers = [each for each in chance.sample(foreign, 4 * EACH) if each[:40] not in own and each[-40:] not in own]
    seeds = []
    for _ in range(EACH):
        element, found = sites.pop()
        _put(element, found, f"{found[0]} {(added := strangers.pop())}")
        seeds.append(Seed("sentence added", "added", new=[added]))
        element, found = sites.pop()
        _put(element, found, "")
        seeds.append(Seed("sentence removed", "removed", old=[found[0]]))
        for edit, reword in _REWORDINGS.items():
            element, found = sites.pop()
            words = found[0].split(" ")
            plain = [index for index, word in enumerate(words[:-1]) if word.isalpha() and word.islower()]
            _put(element, found, text := " ".join(reword(words, chance.choice(plain), chance)))
            seeds.append(Seed(edit, "reworded", [found[0]], [text]))
    for _ in range(MOVES):
        (source, moved), (target, found) = sites.pop(), sites.pop()
        _put(source, moved, "")
        _put(target, found, f"{found[0]} {moved[0]}")
    for element, found in [site for site in sites if _YEAR.search(site[1][0])][:ROLLS]:
        _put(element, found, _AMOUNT.sub(_one_more, _YEAR.sub(_one_more, found[0])))
    seeds += [*_restate(root, chance), *_drop_rows(root, chance)]
    return etree.tostring(root, method="c14n"), seeds


def _parsed(content: bytes) -> etree._Element:
    return etree.fromstring(
        content[content.index(b"<html") : content.rindex(b"</html>") + 7], etree.XMLParser(huge_tree=True)
    )


def _sites(root: etree._Element) -> Iterator[tuple[etree._Element, re.Match[str]]]:
    """At most one sentence in each run of text, so that no edit touches another."""
    for element in root.iter("{*}span", "{*}p", "{*}div", "{*}font"):
        if found := list(_SENTENCE.finditer(element.text or "")):
            dated = (each for each in found if _YEAR.search(each[0]))
            yield element, next(dated, found[len(found) // 2])


def _put(element: etree._Element, found: re.Match[str], text: str) -> None:
    element.text = f"{found.string[: found.start()]}{text}{found.string[found.end() :]}"


def _one_more(number: re.Match[str]) -> str:
    return str(int(number[0]) + 1)


_REWORDINGS: dict[str, Callable[[list[str], int, random.Random], list[str]]] = {
    "one word replaced": lambda words, at, chance: [
        *words[:at],
        chance.choice([word for word in _WORDS if word != words[at]]),
        *words[at + 1 :],
    ],
    '"not" put in': lambda words, at, _: [*words[:at], "not", *words[at:]],
    "up to five words cut": lambda words, at, chance: [
        *words[:at],
        *words[min(at + chance.randint(1, 5), len(words) - 1) :],
    ],
}


def _cells(root: etree._Element) -> Iterator[etree._Element]:
    tagged = root.iter("{*}nonFraction")
    return (each for each in tagged if _FIGURE.fullmatch(each.text or "") and [*each.iterancestors("{*}td")])


def _restate(root: etree._Element, chance: random.Random) -> Iterator[Seed]:
    """A tagged figure of any table, wherever it is printed, moves by up to a tenth."""
    printings = defaultdict(list)
    for each in root.iter("{*}nonFraction"):
        printings[each.get("name"), each.get("contextRef"), each.text].append(each)
    cells = list(dict.fromkeys((each.get("name"), each.get("contextRef"), each.text) for each in _cells(root)))
    for key in chance.sample(cells, FIGURES):
        value = int(key[2].replace(",", ""))
        text = f"{value + chance.randint(1, value // 10):,}"
        for each in printings[key]:
            each.text = text
            each.set("seeded", "")
        yield Seed("figure restated", "restated", [key[2]], [text])


def _drop_rows(root: etree._Element, chance: random.Random) -> Iterator[Seed]:
    """A row of a long table goes, where the filing prints its figures nowhere else."""
    everything = " ".join(root.itertext())
    rows = defaultdict(list)
    for cell in _cells(root):
        rows[next(cell.iterancestors("{*}tr"))].append(cell)
    fit = [
        row
        for row, cells in rows.items()
        if len(row.getparent()) > 8
        and len(cells) == len(row.findall(".//{*}nonFraction")) > 1
        and all(each.get("seeded") is None and everything.count(each.text) == 1 for each in cells)
    ]
    for row in chance.sample(fit, min(ROWS, len(fit))):
        row.getparent().remove(row)
        yield Seed("row removed", "removed", old=[cell.text for cell in rows[row]])
