"""The same figures, asked for in other words and from changed filings. The gold is the XBRL, which is hidden."""

import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from benchmarks.bench import Bench, Table
from benchmarks.stats import mcnemar, mean_with_interval, p_value
from benchmarks.tagged import Tagged, outcome, tagged_rows
from tieout import Library

PLAIN, AS_FILED = "What was {company}'s {name} in fiscal {year}?", "As filed"
WORDINGS = {
    "Terse": "{company} {name} FY{year}",
    "Wordy": "I'm updating my model of {company}. Could you tell me what they reported as {name} for fiscal {year}?",
    "In other words": "What was {company}'s {other_words} in fiscal {year}?",
}
_TAGS = re.compile(r"<ix:header>.*?</ix:header>|</?ix:[^>]*>", re.S)
_NEXT_DIGIT = str.maketrans("0123456789", "5234567891")
_PRINTING = "--headless", "--no-sandbox", "--no-first-run", "--no-pdf-header-footer"
_OFFLINE = "--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"
Asked = tuple[str, str, Path, Decimal | None]  # the condition, the question, its filing, and the right answer


def run(bench: Bench) -> Iterator[Table]:
    outcomes = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        rows = {filing: list(tagged_rows(filing)) for filing in bench.left_out("10-k")}
        plain = [_written(Path(scratch, filing.name), _untagged(filing)) for filing in bench.filings("us").iterdir()]
        for filing, own in rows.items():
            for condition, question, source, true in _conditions(Path(scratch, filing.name), own):
                outcomes[condition].append(outcome(library.ask(question, source), true))
        names = [added.entry.name for added in library.add(*plain)]
        outcomes[f"Among {len(names)} filings"] = [
            outcome(library.ask(PLAIN.format(**vars(row)), names), row.now) for own in rows.values() for row in own
        ]
    rights = {condition: [each == "right" for each in own] for condition, own in outcomes.items()}
    table = [
        (
            condition,
            mean_with_interval(rights[condition]),
            mean_with_interval([each == "wrong" for each in own]),
            "" if condition == AS_FILED else p_value(mcnemar(rights[condition], rights[AS_FILED])),
        )
        for condition, own in outcomes.items()
    ]
    yield Table("robustness", (f"{len(rights[AS_FILED])} figures", "Right", "Wrong", "p"), table)


def _conditions(filing: Path, rows: Sequence[Tagged]) -> Iterator[Asked]:
    html = filing.read_text("utf-8")
    altered = _written(filing.with_stem(f"{filing.stem}-altered"), with_other_digits(html, rows))
    rescaled = _written(filing.with_stem(f"{filing.stem}-rescaled"), re.sub(r"(?i)\bmillions\b", "thousands", html))
    doubled = _written(filing.with_stem(f"{filing.stem}-doubled"), with_look_alike(html, rows))
    pdf = _printed(filing)
    for row in rows:
        question = PLAIN.format(**vars(row))
        scale = row.now / Decimal(row.digits.replace(",", ""))
        yield AS_FILED, question, filing, row.now
        for condition, wording in WORDINGS.items():
            yield condition, wording.format(**vars(row)), filing, row.now
        yield "The year before", PLAIN.format(**vars(row) | {"year": row.year - 1}), filing, row.before
        yield "A year that is not there", PLAIN.format(**vars(row) | {"year": row.year - 8}), filing, None
        yield "In a currency that is not there", question.replace("?", ", in Japanese yen?"), filing, None
        yield "Altered figures", question, altered, Decimal(_other(row.digits).replace(",", "")) * scale
        yield "Millions altered to thousands", question, rescaled, row.now / 1000
        yield "A look-alike table", question, doubled, row.now
        yield "Printed to PDF", question, pdf, row.now


def with_other_digits(html: str, rows: Sequence[Tagged]) -> str:
    """Wherever a cell prints them. The sums then no longer foot."""
    digits = "|".join(re.escape(row.digits) for row in rows)
    return re.sub(rf"(?<=[>($])(?:{digits})(?=[<)&\s])", lambda found: _other(found[0]), html)


def with_look_alike(html: str, rows: Sequence[Tagged]) -> str:
    """The same rows and year with other figures, for a company that the filer has a stake in."""
    cells = "".join(f"<tr><td>{row.name.capitalize()}</td><td>{_other(row.digits)}</td></tr>" for row in rows)
    note = (
        "<p><b>Equity Method Investee</b></p><p>The following table presents summarized financial information of "
        "Orvale Partners, in which we hold a 30% interest (in millions):</p>"
        f"<table><tr><td></td><td>Fiscal {rows[0].year}</td></tr>{cells}</table>"
    )
    return html.replace("</body>", f"{note}</body>")


def _other(digits: str) -> str:
    return digits[:-2] + digits[-2:].translate(_NEXT_DIGIT)


def _untagged(filing: Path) -> str:
    return _TAGS.sub("", filing.read_text("utf-8"))


def _written(path: Path, html: str) -> Path:
    path.write_text(html, "utf-8")
    return path


def _printed(filing: Path) -> Path:
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not browser:
        raise SystemExit("Printing to PDF needs Chromium: run `make test-app`.")
    pdf = filing.with_name(f"{filing.stem}-printed.pdf")
    places = f"--user-data-dir={filing.with_name('profile')}", f"--print-to-pdf={pdf}", filing.as_uri()
    subprocess.run([browser, *_PRINTING, *_OFFLINE, *places], check=True, capture_output=True)
    return pdf
