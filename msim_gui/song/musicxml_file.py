"""A MusicXML file, compressed or not, as a part-wise tree that is within the limits."""

import io
import re
import zipfile
from xml.etree.ElementTree import Element, SubElement

from msim_gui.errors import SongError
from msim_gui.song import limits
from msim_gui.song.text import decode_text
from msim_gui.song.xml_tree import parse_xml

_CONTAINER = "META-INF/container.xml"


def musicxml_tree(data: bytes) -> Element:
    text = decode_text(unzipped(data) if data.startswith(b"PK") else data)
    limits.NOTES.check(text.count("<pitch") + text.count("<unpitched"))
    bars = text.count("<measure ") + text.count("<measure>")
    parts = 1 if "<score-timewise" in text else max(len(re.findall(r"<part[\s>]", text)), 1)
    limits.PARTS.check(parts)
    limits.BARS.check(bars / parts)
    root = parse_xml(text)
    if root.tag == "score-timewise":
        _make_partwise(root)
    elif root.tag != "score-partwise":
        raise SongError("this XML holds no MusicXML score")
    return root


def unzipped(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = [
            name
            for name in archive.namelist()
            if name.lower().endswith((".xml", ".musicxml"))
            and not name.startswith(("META-INF/", "__MACOSX/"))
        ]
        # Containers are often malformed, so one is read only where there is a choice.
        if len(names) != 1 and _CONTAINER in archive.namelist():
            container = parse_xml(decode_text(_member(archive, _CONTAINER)))
            listed = [entry.get("full-path", "") for entry in container.iter("rootfile")]
            names = [name for name in listed[:1] if name in archive.namelist()] or names
        if len(names) != 1:
            raise SongError("this zip archive is not one MusicXML score: unzip it, and open a file")
        return _member(archive, names[0])


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    limits.BYTES.check(entry.file_size)
    # Only these two are unpacked in bounded steps, whatever size the entry claims.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise SongError("this archive's compression is not MusicXML's: unzip it first")
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)


def _make_partwise(root: Element) -> None:
    parts: dict[str, Element] = {}
    for measure in root.findall("measure"):
        for content in measure.findall("part"):
            name = content.get("id", "")
            if name not in parts:
                parts[name] = SubElement(root, "part", id=name)
            SubElement(parts[name], "measure", measure.attrib).extend(content)
