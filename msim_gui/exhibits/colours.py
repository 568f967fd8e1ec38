"""The colours that the screen and the exports share. A map's scale is always 0 to 1."""

import numpy as np
from PySide6.QtGui import QColor, QImage

# Viridis (Smith, van der Walt and Firing; CC0) at even steps. The table is interpolated from them.
_VIRIDIS_STEPS = (
    "440154 481769 472a7a 433d84 3d4e8a 355e8d 2e6d8e 297b8e 23898e "
    "1f978b 21a585 2eb37c 46c06f 65cb5e 89d548 b0dd2f d8e219 fde725"
)
LEVELS = 255
BLANK_INDEX = 255

BLANK = QColor("#c9ccd1")  # a bar with nothing to measure: grey is not on the scale
SONG_A = QColor("#0072b2")  # blue and vermilion stay apart for colour-blind readers
SONG_B = QColor("#d55e00")
SELECTION = QColor("#ff4d6d")  # nor is this, so it shows on any cell


def _viridis() -> np.ndarray:
    steps = np.frombuffer(bytes.fromhex(_VIRIDIS_STEPS), np.uint8).reshape(-1, 3)
    at, known = np.linspace(0, 1, LEVELS), np.linspace(0, 1, len(steps))
    return np.column_stack([np.interp(at, known, c) for c in steps.T]).round().astype(np.uint8)


VIRIDIS = _viridis()
"""[LEVELS, 3] red, green and blue."""
COLOUR_TABLE = [QColor(*rgb).rgb() for rgb in VIRIDIS.tolist()] + [BLANK.rgb()]
"""The colour of each index that `colour_indices` gives."""


def colour_of(value: float) -> QColor:
    return QColor(COLOUR_TABLE[round(min(max(value, 0), 1) * (LEVELS - 1))])


def colour_indices(
    values: np.ndarray, undefined: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """Each cell's place in COLOUR_TABLE. `undefined` marks the blank rows and columns."""
    scaled = values * np.float32(LEVELS - 1) + np.float32(0.5)
    indices = np.clip(scaled, 0, LEVELS - 1, out=scaled).astype(np.uint8, order="C")
    if undefined is not None:
        indices[undefined[0], :] = BLANK_INDEX
        indices[:, undefined[1]] = BLANK_INDEX
    return indices


def indexed_image(indices: np.ndarray) -> QImage:
    """One pixel for each of `colour_indices`."""
    cells = np.ascontiguousarray(indices)
    rows, columns = cells.shape
    image = QImage(cells.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable(COLOUR_TABLE)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def map_image(values: np.ndarray, undefined: tuple[np.ndarray, np.ndarray] | None = None) -> QImage:
    """One pixel a cell: A's bars run down, and B's across."""
    return indexed_image(colour_indices(values, undefined))
