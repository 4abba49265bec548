"""Markdown's inline marks, removed."""

import html
import re

_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\([^()\s]{0,2000}\)")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3}|`)(?=[^\s*_])([^*_`]{0,600}[^\s*_`\\])\1(?![\w*])")
_TAG = re.compile(r"</?(?:br|b|i|u|em|strong) ?/?>", re.I)
_MARK = re.compile(r"(?:<sup>\(?|\[\^)(\w{1,2})(?:\)?</sup>|\]:?)", re.I)
_ESCAPE = re.compile(r"\\([\\`*_{}\[\]()#+.!|$%&-])")
_ENTITY = re.compile(r"&#?\w{2,8};")


def plain(text: str) -> str:
    text = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", _TAG.sub(" ", _MARK.sub(r"(\1)", text))))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPE.sub(r"\1", text))


def opening_emphasis(text: str) -> tuple[str, bool]:
    """The emphasised words that open a text, and whether they are bold rather than italic."""
    match = _EMPHASIS.match(text)
    return (plain(match[2]), len(match[1]) > 1) if match and match[1] != "`" else ("", False)
