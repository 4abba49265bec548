"""Letters that are printed as one glyph, such as "fl", where a file does not say which they are.

The text keeps one character for such a glyph, since the id of an amount in a sentence counts the characters before it.
"""

import re
from dataclasses import replace

from tieout.core.document import Document

SPELLINGS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_LETTERS = str.maketrans(SPELLINGS)
_ANY = re.compile(f"[{''.join(SPELLINGS)}]")
# The words that each is found in, with "_" in its place. The first to match decides.
_WORDS = {
    "ﬃ": re.compile(r"\b(?:o_c[ei]|(?:in|co)?e_c[ai]|di_cu|(?:in)?su_c|(?:un|non)?a_(?:li|rm)|rea_rm|tra_c|sta_ng)"),
    "ﬀ": re.compile(
        r"\b(?:in)?e_(?:ec|ort)|a_(?:ect|air|ord)|\b(?:di|su)_e|\bo_(?:e|s|\b)|(?:sta|tari|inti|[ytep]o)_s?\b"
    ),
    "ﬂ": re.compile(r"_(?:ow|oat|oo[dr]|at|ag|uct|u[eix]|ex|eet|ight)|(?:re|de)_ec|(?:con|in)_ict"),
    "ﬁ": re.compile(
        r"\b_(?:[flnrtx]|sc|eld|g|ve|d|b)|(?:bene|pro|de|con|re|satis)_[a-z]"
        r"|[cdlnrst]i_(?:c|e[drs])"
    ),
}


def ligature_between(before: str, after: str) -> str | None:
    """The one that makes an English word with the texts on either side of it, if any does."""
    left, right = re.split("[^a-z]", before.lower())[-1], re.split("[^a-z]", after)[0]
    return next((glyph for glyph, words in _WORDS.items() if words.search(f"{left}_{right}")), None)


def spelt_out(text: str) -> str:
    return text if text.isascii() else text.translate(_LETTERS)


def with_letters(document: Document) -> Document:
    """With the ligatures of its texts and cells spelt out."""
    blocks = []
    for block in document.blocks:
        if _ANY.search("".join([block.text, *(cell.text for row in block.rows for cell in row)])):
            rows = tuple(tuple(replace(cell, text=spelt_out(cell.text)) for cell in row) for row in block.rows)
            block = replace(block, text=spelt_out(block.text), rows=rows)
        blocks.append(block)
    return replace(document, blocks=tuple(blocks))
