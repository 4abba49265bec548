"""XBRL names in words."""

import re
from functools import lru_cache

from tieout.core.document import Tag


def member_words(tag: Tag) -> tuple[str, ...]:
    """A tag's dimension members: `acme:NorthAmericaMember` is "North America"."""
    return tuple(_in_words(member) for _, member in tag.members)


@lru_cache(maxsize=1024)
def _in_words(member: str) -> str:
    name = member.rpartition(":")[2].removesuffix("Member")
    return re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])", " ", name)
