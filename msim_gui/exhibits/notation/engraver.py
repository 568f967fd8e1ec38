"""Verovio's drawing of one system, taken apart into staves that QtSvg can draw. In points."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from msim_gui.errors import MsimError

SPACE = 5.0
"""From one line of a staff to the next."""

_UNIT = SPACE / 180  # of verovio's SVG
_SVG, _HREF = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"
_NUMBER = re.compile(r"-?\d+\.?\d*")
_OPTIONS = {
    "inputFrom": "mei",
    "header": "none",
    "footer": "none",
    "breaks": "encoded",
    "minLastJustification": 0,
    "adjustPageHeight": True,
    "pageHeight": 20000,
    "pageMarginLeft": 0,
    "pageMarginRight": 0,
    "pageMarginTop": 0,
    "spacingLinear": 0.2,
    "spacingNonLinear": 0.5,
    "rightMarginBarLine": 1.2,
    "leftMarginBarLine": 0.6,
    "svgFormatRaw": True,
}
_one_at_a_time = threading.Lock()


@dataclass
class DrawnStaff:
    """Heights are measured down from the staff's top line."""

    shapes: list[str] = field(default_factory=list)
    heads: dict[str, tuple[float, float]] = field(default_factory=dict)  # left edge and centre
    barlines: list[float] = field(default_factory=list)
    top: float = -SPACE
    bottom: float = 5 * SPACE
    origin: float = 0.0


@dataclass(frozen=True)
class Drawing:
    staves: list[DrawnStaff]
    glyphs: str

    def svg(
        self, tops: list[float], ends: list[float], width: float, height: float, ink: str
    ) -> bytes:
        """The staves with their top lines at `tops` and stopping at `ends`, one unit to a point."""
        staves = "".join(
            f'<path d="{_five_lines(top, end)}" stroke-width="0.45"/>'
            f'<g transform="translate(0 {top - staff.origin:.3f}) scale({_UNIT:.7f})">'
            f"{''.join(staff.shapes)}</g>"
            for top, end, staff in zip(tops, ends, self.staves, strict=True)
        )
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'viewBox="0 0 {width:.3f} {height:.3f}"><defs>{self.glyphs}</defs>'
            f'<g fill="{ink}" stroke="{ink}">{staves}</g></svg>'
        ).encode()


def engrave(mei: str, width: float, staff_count: int) -> Drawing:
    with _one_at_a_time:
        toolkit = _toolkit()
        toolkit.setOptions({"pageWidth": max(round(width / _UNIT / 10), 100)})
        if not toolkit.loadData(mei):
            raise MsimError("This passage could not be engraved.")
        root = ElementTree.fromstring(toolkit.renderToSVG(1))
    staves = [DrawnStaff() for _ in range(staff_count)]
    for measure in _groups(root, "measure"):
        for staff, group in zip(staves, _groups(measure, "staff"), strict=True):
            staff.origin = _numbers(group[0], "d")[1]
            for child in group[5:]:  # after its lines
                _take(staff, child)
        for tie in _groups(measure, "tie"):
            number = int(_NUMBER.findall(tie.attrib["id"])[0])
            staves[number].shapes += map(_shape, tie)
    glyphs = "".join(
        f'<g id="{glyph.attrib["id"]}" stroke="none">{"".join(map(_shape, glyph))}</g>'
        for glyph in root.iterfind(f"{_SVG}defs/{_SVG}g")
    )
    return Drawing(staves, glyphs)


@cache
def _toolkit() -> Any:
    import verovio

    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit(False)  # the default resource path holds only on one thread
    toolkit.setResourcePath(str(files("verovio") / "data"))
    toolkit.setOptions(_OPTIONS)
    return toolkit


def _five_lines(top: float, end: float) -> str:
    return "".join(f"M0 {top + line * SPACE:.3f}H{end:.3f}" for line in range(5))


def _groups(parent: Element, kind: str) -> Iterator[Element]:
    return (group for group in parent.iter(f"{_SVG}g") if group.get("class") == kind)


def _numbers(element: Element, attribute: str) -> list[float]:
    return [float(number) * _UNIT for number in _NUMBER.findall(element.attrib[attribute])]


def _shape(element: Element) -> str:
    attributes = " ".join(
        f'{"xlink:href" if name == _HREF else name}="{value}"'
        for name, value in element.items()
        if value
    )
    return f"<{element.tag.removeprefix(_SVG)} {attributes}/>"


def _take(staff: DrawnStaff, group: Element) -> None:
    """Add a group's shapes to the staff, noting where its symbols are and how far they reach."""
    kind = group.get("class")
    heights: list[float] = []
    if kind in ("note", "rest"):
        x, y, *_ = _numbers(next(group.iter(f"{_SVG}use")), "transform")
        staff.heads[group.attrib["id"]] = x, y - staff.origin
        heights = [y - 1.2 * SPACE, y + 1.2 * SPACE]
    elif kind == "clef":
        y = _numbers(group[0], "transform")[1]
        heights = [y + (3.7 if "E052" in group[0].attrib[_HREF] else 0) * SPACE]
    elif kind == "stem" and len(group) and "d" in group[0].attrib:
        heights = _numbers(group[0], "d")[1::2]
    elif kind == "tupletNum":
        y = _numbers(group[0], "transform")[1]
        heights = [y - 1.5 * SPACE, y]
    elif kind == "barLine" and len(group):
        first = group[0]
        staff.barlines.append(_numbers(first, "d" if "d" in first.attrib else "cx")[0])
    for height in heights:
        staff.top = min(staff.top, height - staff.origin)
        staff.bottom = max(staff.bottom, height - staff.origin)
    for child in group:
        if child.tag == f"{_SVG}g":
            _take(staff, child)
        else:
            staff.shapes.append(_shape(child))
