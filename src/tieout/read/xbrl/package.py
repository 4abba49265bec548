"""A zip of XBRL: the SEC's, or an ESEF report package."""

import io
import re
import zipfile
import zlib
from functools import partial
from pathlib import PurePosixPath

from tieout.core.document import Document
from tieout.core.errors import InputError
from tieout.read import html, limits
from tieout.read.decode import decode
from tieout.read.exhibits import Attachment, blocks_of
from tieout.read.html.xbrl import Instance
from tieout.read.xbrl import is_instance
from tieout.read.xbrl.archive import PAGES, markup_in
from tieout.read.xbrl.instance import read_instance
from tieout.read.xbrl.taxonomy import Taxonomy
from tieout.read.xbrl.xml import parse_xml

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_INLINE = re.compile(r"<ix:(?:header|non)", re.I)
_LINKBASE = re.compile(r"<(?:\w+:)?(?:labelLink|presentationLink|roleType)\b")


def read_package(content: bytes) -> Document:
    """The tagged pages if there are any, as they hold all that the instance does and the text as well."""
    files = _files(content)
    pages = {name: text for name, text in files.items() if name.lower().endswith(PAGES)}
    if any(map(_INLINE.search, pages.values())):
        return _read_pages(pages)
    instances = [text for text in files.values() if is_instance(text)]
    if len(instances) != 1:
        found = "several XBRL instances" if instances else "no XBRL report"
        raise InputError(f"The archive holds {found}: unzip it, and add the files that you need.")
    linkbases = [parse_xml(text) for text in files.values() if _LINKBASE.search(text)]
    return read_instance(instances[0], Taxonomy(linkbases) if linkbases else None)


def _files(content: bytes) -> dict[str, str]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = markup_in(archive, limits.MAX_UNZIPPED)
    except _DAMAGE as error:
        raise InputError("The archive is damaged, cut short or has a password: download it again.") from error
    limits.require_within(sum(each.count(b"<") for each in files.values()), limits.MAX_TAGS, "tags")
    return {name: decode(each) for name, each in files.items()}


def _read_pages(pages: dict[str, str]) -> Document:
    """The page with the contexts is the report. The rest are its exhibits, and share them."""
    numbers = {name: number for number, name in enumerate(pages, 1)}
    reports = [name for name, text in pages.items() if re.search("<ix:resources", text, re.I)]
    names = sorted(pages, key=lambda name: (name not in reports, not _INLINE.search(pages[name]), name))
    # Two reports, such as a translation and its original, may use one id for different contexts.
    others = [name for name in reports if name != names[0]]
    roots = {name: html.parse(pages[name]) for name in names if name not in others}
    instance = Instance(roots.values())
    attachments = (
        Attachment(numbers[name], PurePosixPath(name).name, partial(html.drafts_of, root, instance))
        for name, root in roots.items()
    )
    notices = [f"The archive holds a second report, {name}, which was not read: unzip and add it." for name in others]
    return Document(blocks_of(attachments), instance.cover, tuple(notices))
