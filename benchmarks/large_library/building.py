"""Two libraries: 20 real filings, and those with 99 varied copies of each. Run again, it goes on where it stopped.

A copy is the same filing with an invented name and ticker, in its bytes and in its ledger. It is not read again, which
would take most of the time, but it is indexed and stored by the code that `add` uses. One copy of each of the first few
filings is read after all, to check that this gives the same company and figures.
"""

import random
import re
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import msgspec

from benchmarks.bench import Bench
from tieout.core.ledger import Ledger
from tieout.ledger.company_keys import LEGAL, all_keys
from tieout.store.database import Database
from tieout.store.derive import Original, derive, derived_of, ledger_of, unpack

FILINGS, COPIES, CHECKED = 20, 100, 4
VOWELS, CONSONANTS = "aeiou", "bcdfghjklmnprstvwxz"


def chosen(bench: Bench) -> list[Path]:
    """Those that the questions ask about come first."""
    asked = {name.partition("-")[0] for line in bench.lines("us/everyday") for name in line["docs"]}
    files = sorted(bench.filings("us").iterdir())
    return sorted(files, key=lambda file: file.name.partition("-")[0] not in asked)[:FILINGS]


class Names:
    """Invented words, the same for every filing of one copy of a company, and never the same for two companies."""

    def __init__(self) -> None:
        self._random, self._given, self._taken = random.Random(0), {}, set()

    def like(self, word: str, copy: int) -> str:
        """Of the same length, so that every offset in the filing still holds."""
        while (word.lower(), copy) not in self._given:
            made = "".join(self._random.choice(VOWELS if c in VOWELS else CONSONANTS) for c in word.lower())
            if made not in self._taken:
                self._taken.add(made)
                self._given[word.lower(), copy] = made
        return "".join(
            new.upper() if old.isupper() else new
            for old, new in zip(word, self._given[word.lower(), copy], strict=True)
        )


def varied(original: Original, ledger: Ledger, copy: int, names: Names) -> tuple[Original, Ledger]:
    profile = ledger.profile
    words = [word for word in re.findall(r"[A-Za-z]{4,}", profile.company) if word.lower() not in LEGAL | {"group"}]
    swaps = {each.encode(): names.like(each, copy).encode() for word in words for each in (word, word.upper())}
    if len(words) == 2:  # its initials, as in "P&T"
        old, new = [word[0] for word in words], [names.like(word, copy)[0] for word in words]
        swaps |= {joint.join(old).encode(): joint.join(new).encode() for joint in ("&", "&amp;", "&#38;")}
    ticker = names.like(profile.ticker.ljust(5, "X"), copy)
    content, packed = original.content, msgspec.msgpack.encode(ledger)
    for old, new in swaps.items():
        content, packed = content.replace(old, new), packed.replace(old, new)
    content = re.sub(rb"(dei:TradingSymbol[^>]*>)%s<" % profile.ticker.encode(), rb"\1%s<" % ticker.encode(), content)
    # The numbers that identify a filer would make every copy one company.
    content = re.sub(rb"dei:Entity(CentralIndexKey|TaxIdentificationNumber|FileNumber)", rb"dei:Copied\1", content)
    content = re.sub(rb"(?i)identification(?= n)|\bfile(?= n[ou])", b"Other", content)
    name = f"{copy:03}{original.name[3:]}"
    original = Original(name, original.filename, content)
    packed = packed.replace(ledger.name.encode(), name.encode()).replace(
        ledger.digest[:10].encode(), original.digest[:10].encode()
    )
    ledger = msgspec.msgpack.decode(packed, type=Ledger)
    profile = replace(ledger.profile, ticker=ticker, cik=None, tax_number=None, file_number=None)
    return original, replace(ledger, digest=original.digest, profile=profile)


def check(original: Original, ledger: Ledger) -> None:
    read = ledger_of(original)
    figures = (
        [(f.id, f.value, f.unit, f.end, f.line) for f in each.facts if f.origin == "table"] for each in (read, ledger)
    )
    if set(all_keys(read.profile)) != set(all_keys(ledger.profile)) or next(figures) != next(figures):
        raise SystemExit(f"Reading {original.name} gives another company or other figures than its varied ledger.")


def build(bench: Bench, small: Path, large: Path) -> dict[str, str]:
    """What one real filing costs."""
    originals = [Original(f"000-{file.stem}", file.name, file.read_bytes()) for file in chosen(bench)]
    started = time.process_time()
    sources = [(original, derive(original, indexed=True)) for original in originals]
    reading, names = time.process_time() - started, Names()
    with closing(Database(small)) as few, closing(Database(large)) as many:
        for original, derived in sources:
            few.put(original, derived)
            many.put(original, derived)
        ledgers = [unpack(derived.packed) for _, derived in sources]
        for copy in range(1, COPIES):
            for number, source in enumerate(zip(originals, ledgers, strict=True)):
                original, ledger = varied(*source, copy, names)
                if copy == 1 and number < CHECKED:
                    check(original, ledger)
                if original.name not in many:
                    many.put(original, derived_of(ledger, indexed=True))
        many.remove(originals[0].name)
        started = time.process_time()
        many.put(*sources[0])
        storing = time.process_time() - started
    return {"Reading a filing, and storing it: CPU ms": f"{1000 * reading / FILINGS:,.0f} and {1000 * storing:.0f}"}
