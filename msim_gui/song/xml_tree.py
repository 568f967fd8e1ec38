"""XML from an untrusted file."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from msim_gui.errors import SongError
from msim_gui.song import limits


def parse_xml(text: str) -> Element:
    """The tree, without namespaces. The parser follows no link, and entities are refused."""
    if re.search(r"<!(ENTITY|ATTLIST)", text):
        raise SongError(
            "the file declares XML entities, which msim never expands: "
            "export it again from a notation program"
        )
    limits.SIGNS.check(text.count("<") - text.count("</"))
    try:
        root = ElementTree.fromstring(text.lstrip("\ufeff \t\r\n").rstrip("\0\x1a \t\r\n"))
    except ElementTree.ParseError as error:
        raise SongError(f"the XML is damaged or cut off ({error})") from error
    if root.tag.startswith("{"):
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
    return root


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
