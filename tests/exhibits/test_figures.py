from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from msim_gui.errors import MsimError
from msim_gui.exhibits import colours, maps
from msim_gui.exhibits.figure import Figure, paragraph
from tests.songs import line, song_of

pytestmark = pytest.mark.usefixtures("qapp")


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def drawn_from_svg(figure):
    image = QImage(int(figure.width), int(figure.height), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(figure.svg()).render(painter)
    return image


@pytest.mark.parametrize("form", ["png", "svg", "svg picture"])
def test_every_pixel_of_a_cell_has_the_colour_on_screen(form, monkeypatch):
    values = np.random.default_rng(1).integers(0, 5, (10, 20)).astype(np.float32) / 4
    undefined = (np.arange(10) == 3, np.arange(20) == 19)
    box = QRectF(0, 0, 200, 100)
    figure = Figure(200, 100, lambda painter: maps.draw_cells(painter, box, values, undefined))
    if form == "svg picture":
        monkeypatch.setattr(maps, "MOST_SHAPES", 0)
    image = QImage.fromData(figure.png(72)) if form == "png" else drawn_from_svg(figure)
    on_screen = pixels(colours.map_image(values, undefined))
    assert (pixels(image) == on_screen.repeat(10, 0).repeat(10, 1)).all()
    assert (b"<image" in figure.svg()) == (form == "svg picture")


def texts(figure):
    root = ElementTree.fromstring(figure.svg())
    return [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]


def test_a_map_names_its_songs_and_shows_printed_bars():
    a = song_of(line([60] * 32), title="<b>A & \x07B</b>")
    b = song_of(line([60] * 400), title="=SUM(1)")
    figure = maps.map_figure(np.zeros((8, 100)), a, b, "Mask", shown=(range(8), range(60, 66)))
    shown = texts(figure)
    assert {"A: <b>A & B</b> (bars)", "B: =SUM(1) (bars)", "61", "66", "0.5"} <= set(shown)
    assert "60" not in shown


def test_the_clipboard_gets_a_picture_and_a_drawing(qapp):
    paragraph("Exhibit", width=72).copy()
    assert qapp.clipboard().image().width() == 300
    assert b"Exhibit" in bytes(qapp.clipboard().mimeData().data("image/svg+xml").data())
    qapp.clipboard().clear()


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(MsimError, match="must end in"):
        paragraph("Exhibit").save(tmp_path / "figure.jpg")
