"""Files that pass through the server, each in a private folder that goes when the request is done."""

import re
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Depends, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from tieout.core.errors import InputError

LONGEST_NAME = 150  # bytes
_NOT_IN_A_NAME = re.compile(r"[^\w .,&()+'’-]")
_DEVICE = re.compile(r"(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))", re.I)  # on Windows, in any folder
MEDIA_TYPES = {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".csv": "text/csv",
    ".parquet": "application/vnd.apache.parquet",
    ".md": "text/markdown",
    ".html": "text/html",
}


def plain_name(given: str | None) -> str:
    """The last part of a file's name, in characters that no system gives a meaning to."""
    name = _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", given or "")[-1]).strip(". ") or "upload"
    if len(name.encode()) > LONGEST_NAME:
        name = name.encode()[:LONGEST_NAME].decode(errors="ignore") + Path(name).suffix[:10]
    return f"_{name}" if _DEVICE.match(name) else name


async def _the_only(file: UploadFile, request: Request) -> UploadFile:
    """Of several files, FastAPI would take the last and drop the rest without a word."""
    if sum(not isinstance(part, str) for _, part in (await request.form()).multi_items()) > 1:
        raise InputError("The request holds several files: send one at a time.")
    return file


OneFile = Annotated[UploadFile, Depends(_the_only)]


@asynccontextmanager
async def saved(upload: UploadFile) -> AsyncIterator[Path]:
    with TemporaryDirectory(prefix="tieout-") as folder:
        path = Path(folder, plain_name(upload.filename))
        with path.open("wb") as file:
            await run_in_threadpool(shutil.copyfileobj, upload.file, file)
        yield path


def attachment(name: str, content: bytes) -> Response:
    """The name is the server's own choice."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=MEDIA_TYPES[Path(name).suffix])


def download(name: str, write: Callable[[Path], object]) -> Response:
    """What `write` puts in a file."""
    with TemporaryDirectory(prefix="tieout-") as folder:
        write(path := Path(folder, name))
        return attachment(name, path.read_bytes())
