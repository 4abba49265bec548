"""What goes back to a draft's author: a page, or the Word file itself with comments."""

from pathlib import Path

from tieout.core.errors import InputError
from tieout.core.verdict import Verdict
from tieout.export.files import save
from tieout.export.report import write_report
from tieout.export.word_comments import commented
from tieout.verify.drafts import Draft


def require_review(draft: Draft, path: Path) -> None:
    """Raise InputError unless a review of the draft can be written under that name."""
    if path.suffix.lower() not in (".html", ".htm", ".docx"):
        raise InputError(f"Cannot write a review as {path.name}: choose a name that ends in .html or .docx.")
    if path.suffix.lower() == ".docx" and not draft.is_word:
        raise InputError(
            f"Comments can only be added to a Word file, and {draft.name} is not one: "
            "check a .docx draft, or ask for the .html report."
        )


def write_review(draft: Draft, verdict: Verdict, path: Path) -> None:
    if path.suffix.lower() == ".docx":
        save(commented(draft.content, draft.text, verdict.claims), path)
    else:
        write_report(draft.text, verdict, path, draft.name)
