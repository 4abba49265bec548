"""Whole Word files that an office suite opens, and the comments in them."""

import io
import zipfile

from lxml import etree

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_FAMILY = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_MEDIA = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(body, **parts):
    def links(targets):
        each = (f'<Relationship Id="{kind}" Type="{_FAMILY}/{kind}" Target="{to}"/>' for kind, to in targets.items())
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(each)}</Relationships>'

    kinds = {"document": "document.main"} | {name: name for name in parts}
    types = (
        f'<Override PartName="/word/{name}.xml" ContentType="{_MEDIA}.{kind}+xml"/>' for name, kind in kinds.items()
    )
    usual = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    members = {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">{usual}{"".join(types)}</Types>',
        "_rels/.rels": links({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": links({name: f"{name}.xml" for name in parts}),
    }
    for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
        members[f"word/{name}.xml"] = f'<w:{name} xmlns:w="{NAMESPACE}">{xml}</w:{name}>'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, xml in members.items():
            archive.writestr(name, xml)
    return file.getvalue()


def _elements(content, tags, parts=("document", "footnotes")):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [name for part in parts if (name := f"word/{part}.xml") in archive.namelist()]
        return [each for name in names for each in etree.fromstring(archive.read(name)).iter(*(W + t for t in tags))]


def text_of(content):
    """Each character with its format, and the paragraph or tracked change that holds it."""
    return [
        (character, [each.tag for each in text.getparent().iterfind(f"{W}rPr/*")], text.getparent().getparent().tag)
        for text in _elements(content, ("t", "delText", "tab"))
        for character in text.text or "\t"
    ]


def anchors(content):
    """For each comment, the text of its paragraph before it, and the text that it is on."""
    found = []
    for start in _elements(content, ["commentRangeStart"]):
        inside = list(next(start.iterancestors(f"{W}p")).iter())
        [end] = (e for e in inside if e.tag == f"{W}commentRangeEnd" and e.get(f"{W}id") == start.get(f"{W}id"))
        stretches = inside[: inside.index(start)], inside[inside.index(start) : inside.index(end)]
        found.append(tuple("".join(e.text for e in each if e.tag == f"{W}t") for each in stretches))
    return found


def comments(content):
    every = _elements(content, ["comment"], ["comments"])
    return [(each.get(f"{W}author"), ["".join(paragraph.itertext()) for paragraph in each]) for each in every]
