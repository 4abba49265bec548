"""The saved libraries, one for each stored format."""

import gzip
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
from msgspec.msgpack import decode

from tieout.store.derive import VERSION
from tieout.store.schema import REVISION

FOLDER = Path(__file__).parents[1] / "store" / "formats"
SAVED = sorted(FOLDER.glob("*.sqlite.gz"))
CURRENT = FOLDER / f"schema-{REVISION}-reader-{VERSION}.sqlite.gz"
QUESTION = "What was Ferrowick's spare cash in 2024?"  # each has it as a conversation


def unpacked(saved, folder):
    folder.mkdir()
    (folder / "library.sqlite").write_bytes(gzip.decompress(saved.read_bytes()))
    return folder


def derived_in(folder):
    """Each part, by its document's name and its own, and then the bits of every passage's vector.

    They are decoded without today's types, which would hide a field that was added or dropped.
    """
    parts, codes = {}, b""
    with closing(sqlite3.connect(folder / "library.sqlite")) as file:
        file.row_factory = sqlite3.Row
        query = "SELECT * FROM originals JOIN ledgers USING (digest) JOIN indexes USING (digest) ORDER BY name"
        for row in file.execute(query):
            keys = file.execute("SELECT key FROM company_keys WHERE digest = ? ORDER BY key", [row["digest"]])
            passages = file.execute("SELECT * FROM passages WHERE id >> 32 = ? ORDER BY id", [row["number"]])
            own = decode(zlib.decompress(row["ledger"])) | {
                "entry": decode(row["entry"]),
                "keys": [row["company"], *(each["key"] for each in keys)],
                "lines": decode(zlib.decompress(row["lines"])),
                "passages": [(each["terms"], decode(zlib.decompress(each["content"]))) for each in passages],
            }
            parts |= {(row["name"], name): part for name, part in own.items()}
            codes += row["codes"]
    return parts, np.unpackbits(np.frombuffer(codes, np.uint8))
