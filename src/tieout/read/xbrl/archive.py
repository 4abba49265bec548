"""The pages and the XML in an untrusted zip. Nothing is unpacked to disk."""

import zipfile
from copy import copy
from pathlib import PurePosixPath

from tieout.core.errors import InputError
from tieout.read import limits

PAGES = (".htm", ".html", ".xhtml")
_XML = (".xml", ".xbrl", ".xsd")


def markup_in(archive: zipfile.ZipFile, most_bytes: int) -> dict[str, bytes]:
    parts = [
        part
        for part in archive.infolist()
        if part.filename.lower().endswith(PAGES + _XML) and not PurePosixPath(part.filename).name.startswith(".")
    ]
    limits.require_within(sum(part.file_size for part in parts), most_bytes, "bytes unzipped")
    return {part.filename: unzipped(archive, part) for part in parts}


def unzipped(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    """A part's declared size may be a lie, so this reads one byte past it and no further."""
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # no other method can stop there
        raise InputError("The archive is compressed in an unusual way: unzip it, and add the files that you need.")
    longer = copy(part)
    longer.file_size += 1
    with archive.open(longer) as file:
        content = file.read(longer.file_size)
    if len(content) > part.file_size:
        raise zipfile.BadZipFile(f"{part.filename} is larger than it says")
    return content
