"""Word's XML, whose elements have the same names in its transitional and its strict namespace."""

from lxml.etree import _Element as Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def setting(element: Element, *path: str) -> str | None:
    """The value of a property. One that is present with no value is empty."""
    found = element.find("/".join(f"{{*}}{name}" for name in path))
    return None if found is None else str(found.get(f"{found.tag.removesuffix(path[-1])}val", ""))
