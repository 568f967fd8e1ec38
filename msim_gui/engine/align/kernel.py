"""Local alignment of two lines in every key at once.

A path joins notes of A to notes of B. Each joined pair scores its pitches, and each move from one
pair to the next scores how well the two stretches of time agree, less a cost for notes passed
over. Moves always advance both lines, so a whole row is computed in parallel.

A song's notes come as one int16 table: its rows are named below, and each line fills a multiple of
LANES columns. Scores are in 1/UNIT nats.
"""

import numpy as np
from numba import njit

from msim_gui.engine.align.lanes import (
    LANES,
    higher,
    largest,
    load,
    lower,
    minus,
    plus,
    spread,
    store,
)

UNIT = 16
REACH = 3  # a move advances a line by at most this many notes
MOVES = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1))
FEWEST_STEPS = 3  # of a path
SEGMENT = 768  # notes of a line aligned at once, which bounds memory and keeps scores in 16 bits

PITCH_CLASS, PITCH_GAIN, TIMING_FLOOR = 0, 1, 2
SPAN = 3  # REACH rows: the logarithm of the time since the note 1, 2 and 3 back
MOVE_GAIN = SPAN + REACH  # REACH rows: the gain for agreeing on that time
SKIP = MOVE_GAIN + REACH  # REACH rows: the cost of the notes passed over
AGAINST = SKIP + REACH  # 12 rows: the score against each pitch class
SAME = AGAINST + 12  # 12 rows: large where the note has that pitch class, else 0
ROWS = SAME + 13  # one is spare, as a load may run past the end of the row before

_WIDTH = SEGMENT + LANES  # a row of scores has a margin of zeros on its left
_RING = 4
# Read from offset n, this is a ceiling that shuts off the last n lanes.
_FIRST_LANES = np.repeat(np.array([32767, -32768], np.int16), LANES)


@njit(inline="always")
def _move(a, i, back_a, b, j, back_b, stretch):  # type: ignore[no-untyped-def]
    """The score of one move into note i of A and the LANES notes of B from j."""
    width = b.shape[1]
    span_a = spread(a[SPAN + back_a - 1, i] + stretch)
    span_b = load(b, (SPAN + back_b - 1) * width + j)
    apart = minus(higher(span_a, span_b), lower(span_a, span_b))
    gain = load(b, (MOVE_GAIN + back_b - 1) * width + j)
    gain = plus(gain, spread(a[MOVE_GAIN + back_a - 1, i]))
    timing = higher(minus(gain, apart), spread(a[TIMING_FLOOR, i]))
    skipped = plus(load(b, (SKIP + back_b - 1) * width + j), spread(a[SKIP + back_a - 1, i]))
    return minus(timing, skipped)


@njit(cache=True, nogil=True)
def _fill(
    a: np.ndarray,
    b: np.ndarray,
    task: np.ndarray,
    first_shift: np.int64,
    shifts: np.int64,
    scores: np.ndarray,
    row_mask: np.int64,
    peaks: np.ndarray,
) -> None:
    """Score every cell. Row i lands in `scores` at (i + REACH) & row_mask."""
    a_start, a_stop, b_start, b_stop, stretch = task[0], task[1], task[2], task[3], task[4]
    width, stride, zero = b.shape[1], shifts * _WIDTH, spread(0)
    for cell in range(0, REACH * stride, LANES):
        store(scores, cell, zero)
    for shift in range(shifts):
        store(peaks, shift * LANES, zero)
    for row in range(a_stop - a_start):
        i = a_start + row
        here = ((row + REACH) & row_mask) * stride + LANES
        up1 = ((row + REACH - 1) & row_mask) * stride + LANES
        up2 = ((row + REACH - 2) & row_mask) * stride + LANES
        up3 = ((row + REACH - 3) & row_mask) * stride + LANES
        pitch_gain = spread(a[PITCH_GAIN, i])
        first_class = (a[PITCH_CLASS, i] + first_shift) % 12
        for column in range(0, b_stop - b_start, LANES):
            j = b_start + column
            move11, move12 = _move(a, i, 1, b, j, 1, stretch), _move(a, i, 1, b, j, 2, stretch)
            move21, move22 = _move(a, i, 2, b, j, 1, stretch), _move(a, i, 2, b, j, 2, stretch)
            move13, move31 = _move(a, i, 1, b, j, 3, stretch), _move(a, i, 3, b, j, 1, stretch)
            ceiling = load(_FIRST_LANES, max(j + LANES - b_stop, 0))
            wanted = first_class
            for shift in range(shifts):
                at = shift * _WIDTH + column
                best = higher(zero, plus(load(scores, up1 + at - 1), move11))
                best = higher(best, plus(load(scores, up1 + at - 2), move12))
                best = higher(best, plus(load(scores, up2 + at - 1), move21))
                best = higher(best, plus(load(scores, up2 + at - 2), move22))
                best = higher(best, plus(load(scores, up1 + at - 3), move13))
                best = higher(best, plus(load(scores, up3 + at - 1), move31))
                best = plus(best, load(b, (AGAINST + wanted) * width + j))
                best = plus(best, lower(load(b, (SAME + wanted) * width + j), pitch_gain))
                best = lower(best, ceiling)
                store(scores, here + at, best)
                store(peaks, shift * LANES, higher(load(peaks, shift * LANES), best))
                wanted = 0 if wanted == 11 else wanted + 1


@njit(cache=True, nogil=True)
def best_scores(a: np.ndarray, b: np.ndarray, tasks: np.ndarray) -> np.ndarray:
    """The best local alignment [task, semitones that B lies above A].

    A task is (A's start, A's stop, B's start, B's stop, log of B's note values over A's).
    """
    found = np.zeros((len(tasks), 12), np.int16)
    scores = np.zeros(_RING * 12 * _WIDTH, np.int16)
    peaks = np.zeros(12 * LANES, np.int16)
    for index in range(len(tasks)):
        _fill(a, b, tasks[index], np.int64(0), np.int64(12), scores, np.int64(_RING - 1), peaks)
        for shift in range(12):
            found[index, shift] = largest(load(peaks, shift * LANES))
    return found


@njit(cache=True, nogil=True)
def trace_paths(
    a: np.ndarray,
    b: np.ndarray,
    tasks: np.ndarray,
    shifts: np.ndarray,
    floors: np.ndarray,
    most: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `most` separate paths for each task that gain at least its floor.

    Gives the joined notes [step, (A, B)] of all paths, and [path, (task, first step, stop)].
    """
    rows = 0
    for task in tasks:
        rows = max(rows, task[1] - task[0])
    scores = np.zeros((rows + 2 * REACH) * _WIDTH, np.int16)
    visited = np.zeros(len(scores), np.int16)
    lanes = np.zeros(LANES, np.int16)
    steps = np.empty((len(tasks) * most * rows, 2), np.int32)
    paths = np.empty((len(tasks) * most, 3), np.int64)
    trail = np.empty(rows, np.int64)
    step_count = path_count = 0
    for index in range(len(tasks)):
        task, mark = tasks[index], index + 1
        _fill(a, b, task, shifts[index], np.int64(1), scores, np.int64(-1), lanes)
        last_path = path_count + most
        for end in _path_ends(scores, task[1] - task[0], task[3] - task[2], floors[index]):
            cell, length, kept, base, gain = end & 0xFFFFFFFF, 0, 0, 0, 0
            top = scores[cell]
            # A branch of a stronger path counts only for what it gains by itself.
            while cell >= 0 and visited[cell] != mark:
                visited[cell], trail[length] = mark, cell
                length += 1
                cell = _previous(a, b, task, scores, cell)
                base = scores[cell] if cell >= 0 else 0
                if top - base > gain:
                    gain, kept = top - base, length
            if gain < floors[index] or kept < FEWEST_STEPS:
                continue
            paths[path_count, 0], paths[path_count, 1] = index, step_count
            for back in range(kept - 1, -1, -1):
                steps[step_count, 0] = task[0] + trail[back] // _WIDTH - REACH
                steps[step_count, 1] = task[2] + trail[back] % _WIDTH - LANES
                step_count += 1
            paths[path_count, 2] = step_count
            path_count += 1
            if path_count == last_path:
                break
    return steps[:step_count].copy(), paths[:path_count].copy()


@njit(cache=True, nogil=True)
def _path_ends(scores: np.ndarray, rows: int, columns: int, floor: int) -> np.ndarray:
    """Cells that no next move improves on, best first, in the low 32 bits."""
    for cell in range((rows + REACH) * _WIDTH, (rows + 2 * REACH) * _WIDTH, LANES):
        store(scores, cell, spread(0))
    ends = np.empty(rows * columns, np.int64)
    count = 0
    for row in range(rows):
        for column in range(0, columns, LANES):
            block = (row + REACH) * _WIDTH + LANES + column
            if largest(load(scores, block)) < floor:
                continue
            for lane in range(LANES):
                cell = block + lane
                is_end = scores[cell] >= floor
                for down, across in MOVES:
                    if is_end and column + lane + across < columns:
                        is_end = scores[cell + down * _WIDTH + across] <= scores[cell]
                if is_end:
                    ends[count] = (32767 - np.int64(scores[cell])) << 32 | cell
                    count += 1
    return np.sort(ends[:count])


@njit(cache=True, nogil=True)
def _previous(
    a: np.ndarray, b: np.ndarray, task: np.ndarray, scores: np.ndarray, cell: int
) -> np.int64:
    """The cell that this one's score came from, or -1 where a path starts."""
    i, j = task[0] + cell // _WIDTH - REACH, task[2] + cell % _WIDTH - LANES
    only = load(_FIRST_LANES, LANES - 1)
    best, source = 0, -1
    for down, across in MOVES:
        before = cell - down * _WIDTH - across
        if scores[before] > 0:
            move = largest(lower(_move(a, i, down, b, j, across, task[4]), only))
            if scores[before] + move > best:
                best, source = scores[before] + move, before
    return np.int64(source)
