"""Percent melodic identity (Savage and others): identical pitches after a global alignment."""

import numpy as np

MATCH, MISMATCH, GAP_OPENING, GAP_EXTENSION = 8, -6, 12, 6


def identical_notes(a: np.ndarray, b: np.ndarray) -> int:
    """How many equal pitch classes the best end-to-end alignment pairs; the most, among ties.

    This is Needleman-Wunsch with affine gaps, a row at a time. A cell holds its score times `unit`
    plus its count of identities, so the count needs no traceback.
    """
    a, b = sorted((np.asarray(a) % 12, np.asarray(b) % 12), key=len)
    unit = len(a) + 1
    opening, extension = GAP_OPENING * unit, GAP_EXTENSION * unit
    ramp = np.arange(len(b) + 1, dtype=np.int64) * extension
    gains = np.where(np.arange(12)[:, None] == b, MATCH * unit + 1, MISMATCH * unit)
    best = -ramp - opening
    best[0] = 0
    in_gap = best - opening
    for pitch in a:
        in_gap = np.maximum(in_gap, best - opening) - extension
        row = in_gap.copy()
        row[1:] = np.maximum(row[1:], best[:-1] + gains[pitch])
        best = np.maximum(row, np.maximum.accumulate(row + ramp) - ramp - opening)
    return int(best[-1] % unit)
