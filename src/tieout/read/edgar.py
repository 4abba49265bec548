"""EDGAR's full-submission text file: a header, then the filing and each of its exhibits."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tieout.core.document import Document
from tieout.core.errors import InputError
from tieout.read import html
from tieout.read.exhibits import Attachment, blocks_of
from tieout.read.html.xbrl import Instance
from tieout.read.text.reader import text_drafts

# Pictures, and what EDGAR itself derives from the filing's tags.
_NOT_FOR_READING = re.compile(r"EX-10[0-4]\b|EX-27|GRAPHIC|XML|ZIP|EXCEL|JSON")
_IS_HTML = re.compile(r"<(?:html|body|div|p|font)[\s>]", re.I)
_SGML_TAGS = re.compile(r"</?(?:TABLE|CAPTION|FN|S|C|F\d{1,2})>", re.I)
_RESULTS_ITEM = re.compile(r"Results of Operations and Financial Condition|Item\W{1,8}2\.02", re.I)
# As the website writes a header, and as the daily feed does.
_HEADER = {
    "EntityRegistrantName": r"(?:COMPANY CONFORMED NAME:|<CONFORMED-NAME>)[ \t]*(\S.*)",
    "EntityCentralIndexKey": r"(?:CENTRAL INDEX KEY:|<CIK>)[ \t]*(\d+)",
    "DocumentType": r"(?:CONFORMED SUBMISSION TYPE:|<TYPE>)[ \t]*(\S.*)",
    "DocumentPeriodEndDate": r"(?:CONFORMED PERIOD OF REPORT:|<PERIOD>)[ \t]*(\d{4})(\d\d)(\d\d)",
    "CurrentFiscalYearEndDate": r"(?:FISCAL YEAR END:|<FISCAL-YEAR-END>)[ \t]*()()(\d\d)(\d\d)",  # gives --MM-DD
    "FilingDate": r"(?:FILED AS OF DATE:|<FILING-DATE>)[ \t]*(\d{4})(\d\d)(\d\d)",
}


class _Part(NamedTuple):
    number: int
    kind: str
    body: str

    @property
    def is_binary(self) -> bool:
        return bool(re.match(r"\s*(?:<PDF>|begin \d{3} )", self.body))


def read_submission(text: str) -> Document:
    parts = list(_parts(text))
    if len(parts) > 1:  # EDGAR serves a single file, such as an R page, in the same wrapping
        parts = [part for part in parts if not _NOT_FOR_READING.match(part.kind)]
    notices = [
        f"Attachment {part.number} ({part.kind}) is not text, and was not read." for part in parts if part.is_binary
    ]
    readable = [part for part in parts if not part.is_binary]
    roots = {part.number: html.parse(part.body) for part in readable if _IS_HTML.search(part.body)}
    instance = Instance(roots.values())

    def attachment(part: _Part) -> Attachment:
        title = part.kind.replace("EX-", "Exhibit ")
        if part.number in roots:
            return Attachment(part.number, title, partial(html.drafts_of, roots[part.number], instance))
        text = _SGML_TAGS.sub(lambda tag: " " * len(tag[0]), part.body)
        return Attachment(part.number, title, partial(text_drafts, text))

    cover = {**_declared(text.partition("<DOCUMENT>")[0]), **instance.cover}
    if cover.get("DocumentType", "").startswith(("8-K", "6-K")):
        cover.pop("DocumentPeriodEndDate", None)  # there it is the day of the event, not the end of a period
        if _RESULTS_ITEM.search(text) and any(part.kind.startswith("EX-99") for part in readable):
            cover["DocumentType"] = "earnings release"
    return Document(blocks_of(map(attachment, readable)), cover, tuple(notices))


def _parts(text: str) -> Iterator[_Part]:
    documents = text.split("<DOCUMENT>")[1:]
    is_cut = "<SEC-DOCUMENT>" in text[:8192] and "</SEC-DOCUMENT>" not in text
    if is_cut or not documents or "</TEXT>" not in documents[-1]:
        raise InputError("The EDGAR submission stops before its end: download it again.")
    for number, document in enumerate(documents, 1):
        head, _, body = document.partition("<TEXT>")
        kind = head.partition("<TYPE>")[2].partition("\n")[0].strip()
        yield _Part(number, kind, body.rpartition("</TEXT>")[0].replace("<XBRL>", "").replace("</XBRL>", ""))


def _declared(header: str) -> dict[str, str]:
    matches = {name: re.search(pattern, header) for name, pattern in _HEADER.items()}
    return {name: "-".join(match.groups()).strip() for name, match in matches.items() if match}
