"""Untrusted XML to a tree."""

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.errors import InputError
from tieout.read import limits


def parse_xml(text: str) -> Element:
    """Nothing that the text refers to is loaded."""
    limits.require_within(text.count("<"), limits.MAX_TAGS, "XML tags")
    if "<!ENTITY" in text:
        raise InputError("The XBRL declares entities, which tieout never expands: use the file as it was filed.")
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(text.lstrip().encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"The XBRL is damaged or cut short at line {error.lineno}: download it again.") from error
