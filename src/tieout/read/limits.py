"""How large any input may be. Stored originals are read under these limits too, so none may be lowered.

A new file must also pass the lower ones in `admission`.
"""

from tieout.core.errors import InputError

MAX_BYTES = 500_000_000  # of a file
MAX_UNZIPPED = 200_000_000  # bytes of a workbook once it is unzipped
MAX_LINES = 1_000_000  # of plain text
MAX_PAGES = 10_000
MAX_TAGS = 10_000_000  # in one HTML document
MAX_DEPTH = 1_000  # of HTML elements inside one another
MAX_TABLE_DEPTH = 40  # of tables inside one another
MAX_COLUMNS = 1_000  # of one table; a wider span is cut to this
MAX_CELLS = 2_000_000  # of a spreadsheet


def refusal(limit: int, what: str) -> InputError:
    return InputError(f"The file is over the limit of {limit:,} {what}: split it, or save a simpler copy.")


def require_within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise refusal(limit, what)


def check_size(size: int) -> None:
    require_within(size, MAX_BYTES, "bytes")
