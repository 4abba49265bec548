"""A line of Markdown without its marks, as markdown-it reads them."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tieout.core.document import Shifts
from tieout.read.shifts import shifts_of

_PARSER = MarkdownIt("commonmark").disable(["autolink", "text_join"])
_PARSER.validateLink = lambda url: True  # type: ignore[method-assign]  # no link is ever followed
_PARSER.normalizeLink = lambda url: url  # type: ignore[method-assign]
_MAY_BE_MARKED = re.compile(r"[*_`\[<&\\]")
_FOOTNOTE = re.compile(r"(?:<sup>\(?|\[\^)(\w{1,2})(?:\)?</sup>|\]:?)", re.I)  # CommonMark has none
_SPACING_TAG = re.compile(r"</?(?:br|b|i|u|em|strong) ?/?>", re.I)
_SIMPLE = re.compile(r"(?=\S)[^*_`]{0,600}[^\s*_`\\]")  # the first release kept the marks round any other text

Piece = tuple[str, str]  # as `shifts_of` takes them


class Plain(NamedTuple):
    text: str
    shifts: Shifts = ()
    lead: str = ""  # the emphasised words that open it
    is_bold: bool = False  # whether those are bold rather than italic


def plain(source: str) -> Plain:
    if not _MAY_BE_MARKED.search(source):
        return Plain(source)
    children = _PARSER.parseInline(_FOOTNOTE.sub(r"(\1)", source))[0].children or ()
    tokens = [token for token in children if token.content or token.type != "text"]
    ends = dict(_pairs(tokens))
    pieces = _pieces(tokens, ends)
    whole = Plain(_text(pieces), shifts_of(pieces))
    if 0 in ends and tokens[0].tag != "a" and not pieces[0][1]:
        is_bold = "strong" in (tokens[0].tag, tokens[1].tag)
        return whole._replace(lead=" ".join(_text(pieces[: ends[0]]).split()), is_bold=is_bold)
    return whole


def _text(pieces: Sequence[Piece]) -> str:
    return "".join(text for _, text in pieces)


def _pairs(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Where each link or emphasis opens and closes."""
    opened = []
    for index, token in enumerate(tokens):
        if token.nesting > 0:
            opened.append(index)
        elif token.nesting < 0:
            yield opened.pop(), index


def _pieces(tokens: Sequence[Token], ends: dict[int, int]) -> list[Piece]:
    """One for each token."""
    pieces = [_piece(token) for token in tokens]
    for start, end in ends.items():  # inner ones first
        opener = tokens[start]
        before, after = (_source(tokens[n]) if 0 <= n < len(tokens) else " " for n in (start - 1, end + 1))
        if opener.tag == "a":
            if title := opener.attrs.get("title"):
                pieces[start], pieces[end] = ("[", ""), (f']({opener.attrs["href"]} "{title}")', "")
        elif before[-1:].isalnum() or after[:1].isalnum():  # or 2*3*4 would be 234
            pieces[start] = pieces[end] = opener.markup, opener.markup
        else:
            is_both = ends.get(start + 1) == end - 1 and tokens[start + 1].markup[:1] == opener.markup[0]
            inside = "".join(map(_source, tokens[start + 1 + is_both : min(end - is_both, start + 600)]))
            was_removed = _SIMPLE.fullmatch(inside) and not {before[-1:], after[:1]} & {"*", "_"}
            for step in range(1 + is_both):
                pieces[start + step] = pieces[end - step] = "" if was_removed else tokens[start + step].markup, ""
            for code in (n for n in (start + 1, end - 1) if tokens[n].type == "code_inline"):
                pieces[code] = f"`{tokens[code].content}`", tokens[code].content
    return pieces


def _source(token: Token) -> str:
    return token.markup + token.content


def _piece(token: Token) -> Piece:
    text = token.content
    match token.type:
        case "code_inline":
            mark = token.markup[bool(_SIMPLE.fullmatch(text)) :]  # old filings write ``quotes'' with these
            text = f"{mark}{text}{mark}"
        case "html_inline" if text.startswith("<!--"):
            return text, ""
        case "html_inline":
            text = " " if _SPACING_TAG.fullmatch(text) else html.unescape(text)
        case "text_special" if token.info == "escape" and text in "\"',/:;<=>?@^~":
            return token.markup, text
    return text, text
