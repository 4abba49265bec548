"""Word files, with the parts and markup that Word writes."""

import io
import zipfile

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)
RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="rId1" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="/word/{}.xml"/>'
    "</Relationships>"
)
RAISED = '<w:vertAlign w:val="superscript"/>'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts, properties=""):
    """Each part is markup, or else the text of a run."""
    runs = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def row(*cells, properties=""):
    contents = (cell if cell.startswith("<") else paragraph(cell) for cell in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(f'<w:tc>{each}</w:tc>' for each in contents)}</w:tr>"


def table(*rows):
    return f"<w:tbl><w:tblPr/><w:tblGrid/>{''.join(rows)}</w:tbl>"


def text_box(content):
    """Word writes it twice, the second time for older programs."""
    box = f"<w:txbxContent>{content}</w:txbxContent>"
    return (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wps:wsp><wps:txbx>{box}</wps:txbx></wps:wsp>'
        f"</w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict>"
        "</mc:Fallback></mc:AlternateContent></w:r>"
    )


def reference(kind, number):
    return f'<w:r><w:rPr><w:rStyle w:val="Reference"/></w:rPr><w:{kind}Reference w:id="{number}"/></w:r>'


def note(kind, number, text):
    return f'<w:{kind} w:id="{number}">{paragraph(f"<w:r><w:{kind}Ref/></w:r>", f" {text}")}</w:{kind}>'


def word_file(*blocks, main="document", **parts):
    """`parts` are the contents of footnotes, endnotes or styles. The same arguments give the same bytes."""
    members = {f"word/{name}.xml": f"<w:{name} {NAMESPACES}>{xml}</w:{name}>" for name, xml in parts.items()}
    members[f"word/{main}.xml"] = f"<w:document {NAMESPACES}><w:body>{''.join(blocks)}</w:body></w:document>"
    members["_rels/.rels"] = RELATIONSHIPS.format(main)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, xml in members.items():
            archive.writestr(zipfile.ZipInfo(name), xml)
    return file.getvalue()
