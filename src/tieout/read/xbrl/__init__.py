"""XBRL that is no ordinary web page: an instance, a zip, and the SEC's renderings of one."""

import re

_ROOT = re.compile(r"<(?![?!])(?:[\w.-]+:)?([\w.-]+)")
_COMMENT = re.compile(r"<!--.*?-->", re.S)


def is_instance(text: str) -> bool:
    opening = text[:8192].lstrip()
    root = _ROOT.search(_COMMENT.sub("", opening)) if opening.startswith("<") else None
    return root is not None and root[1] == "xbrl"
