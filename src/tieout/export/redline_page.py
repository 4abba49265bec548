"""Changes as one HTML page, with the old and the new text side by side."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from tieout.core.change import Change
from tieout.core.errors import InputError
from tieout.core.ledger import Entry
from tieout.export.files import save
from tieout.export.html_page import html_page
from tieout.export.redline import (
    FIRST_SCREEN,
    Topic,
    amount,
    cautions,
    filing_title,
    in_words,
    move,
    pages_of,
    runs_briefly,
    tally,
    topics_of,
)

_STYLE = Path(__file__).with_name("redline.css")
_FOOT = (
    "Text that only moved, or whose dates and amounts were only rolled forward, is left out. "
    "A figure is restated where the two filings print it differently for one period, for whatever reason."
)


def page_path(path: Path) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write changes as {path.name}: choose a name that ends in .html.")
    return path


def write_redline(changes: Sequence[Change], old: Entry, new: Entry, path: Path) -> None:
    topics = topics_of(changes)
    title = f"{new.profile.company or new.name}: what changed"
    before, after = escape(filing_title(old)), escape(filing_title(new))
    warnings = "".join(f'<p class="caution">{escape(each)}</p>' for each in cautions(old, new))
    listed = f"""<h2>What matters most</h2><ol>{"".join(map(_headline, topics[:FIRST_SCREEN]))}</ol>
<details><summary>Every topic that changed</summary><ol>{"".join(map(_entry, topics))}</ol></details>
<h2>All changes</h2><div class="pair sides"><b>{before}</b><b>{after}</b></div>{"".join(map(_section, topics))}"""
    body = f"""<header><h1>{escape(title)}</h1><p>From <b>{before}</b> to <b>{after}</b></p>
<p>{tally(changes)}.</p>{warnings}</header>
<main>{listed if topics else ""}</main><footer>{_FOOT}</footer>"""
    save(html_page(title, _STYLE.read_text("utf-8"), body), path)


def _entry(topic: Topic) -> str:
    return f'<li><a href="#t{topic.number}">{escape(topic.title)}</a> <small>{tally(topic.changes)}</small>'


def _headline(topic: Topic) -> str:
    gist = topic.gist
    if gist.edits:
        runs = runs_briefly(gist)
        text = "".join(escape(kept) + _tagged("del", old) + _tagged("ins", new) for kept, old, new in runs)
    else:
        text = escape(in_words(gist, briefly=True))
    return f'{_entry(topic)}<p><span class="kind {gist.kind}">{gist.kind}</span> {text} <small>{pages_of(gist)}</small>'


def _section(topic: Topic) -> str:
    sections = dict.fromkeys(" › ".join(change.section) for change in topic.changes if change.new)
    place = next(iter(sections), " › ".join(topic.gist.section))
    heading = f"<h3>{topic.number}. {escape(topic.title)}</h3><small>{escape(place)}</small>"
    return f'<section id="t{topic.number}">{heading}{"".join(_rows(topic.changes))}</section>\n'


def _rows(changes: Sequence[Change]) -> Iterator[str]:
    """Sentences that came or went together are set as a paragraph."""
    for key, run in groupby(changes, key=_passage):
        together = list(run)
        for row in [together] if key else ([change] for change in together):
            yield f'<div class="pair">{_side(row, is_new=False)}{_side(row, is_new=True)}</div>\n'


def _passage(change: Change) -> object:
    is_whole = change.subject == "text" and not change.edits
    return is_whole and (change.kind, change.citation.page, change.citation.id.rpartition("c")[0])


def _side(changes: Sequence[Change], *, is_new: bool) -> str:
    first, tag = changes[0], "ins" if is_new else "del"
    if not (cited := first.new if is_new else first.old):
        return '<div class="none"></div>'
    if first.subject != "text":
        text = _figure(first, tag, is_new)
    elif first.edits:
        spans = ((e.new_start, e.new_end) if is_new else (e.old_start, e.old_end) for e in first.edits)
        text = "".join(_marked(cited.text, spans, tag))
    else:
        text = _tagged(tag, " ".join(change.citation.text for change in changes))
    page = f"p. {cited.page}" if cited.page else "source"
    source = escape(", ".join(filter(None, (cited.document, cited.row, cited.column, cited.id))))
    return f'<div class="{first.kind}">{text} <small title="{source}">{page}</small></div>'


def _figure(change: Change, tag: str, is_new: bool) -> str:
    value = change.new_value if is_new else change.old_value
    what = f"{change.subject.capitalize()}: {change.label}" if change.kind != "restated" else change.label
    label = escape(", ".join(filter(None, (what, change.period))))
    return f"<span>{label}</span> {_tagged(tag, amount(change, value))}{move(change) if is_new else ''}"


def _marked(text: str, spans: Iterable[tuple[int, int]], tag: str) -> Iterator[str]:
    done = 0
    for start, end in spans:
        yield escape(text[done:start]) + _tagged(tag, text[start:end])
        done = end
    yield escape(text[done:])


def _tagged(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>" if text else ""
