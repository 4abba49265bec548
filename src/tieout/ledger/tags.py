"""XBRL names in words."""

import re

from tieout.core.document import Tag


def member_words(tag: Tag) -> tuple[str, ...]:
    """A tag's dimension members: `acme:NorthAmericaMember` is "North America"."""
    names = (member.rpartition(":")[2].removesuffix("Member") for _, member in tag.members)
    return tuple(re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])", " ", name) for name in names)
