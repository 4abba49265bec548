"""The pages and the XML in an untrusted zip. Nothing is unpacked to disk."""

import zipfile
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
    files = {}
    for part in parts:
        # A part's declared size may be a lie, and only these methods can stop at it.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The archive is compressed in an unusual way: unzip it, and add the files that you need.")
        with archive.open(part) as file:
            files[part.filename] = file.read(part.file_size)
    return files
