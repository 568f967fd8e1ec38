"""The published method: sub-models vote on every 8 x 8 window, and the best windows match."""

import numpy as np

from msim_gui.engine.images import feature_image
from msim_gui.engine.model import Model
from msim_gui.engine.network import window_probabilities
from msim_gui.engine.result import WINDOW, Comparison, Match, shares
from msim_gui.progress import Progress, silent
from msim_gui.song.model import Song

MAX_CANDIDATES = 50


class WindowJudge:
    """Judges one pair of songs by the weighted vote on their windows."""

    def __init__(self, a: Song, b: Song, model: Model, progress: Progress = silent) -> None:
        self.a, self.b, self.model = a, b, model
        self.heatmaps: dict[str, np.ndarray] = {}
        self.votes: dict[str, np.ndarray] = {}
        for done, voter in enumerate(model.voters):
            progress(done / len(model.voters), "Comparing bars")
            image = self.heatmaps[voter.feature] = feature_image(a, b, voter.feature, voter.metric)
            self.votes[voter.feature] = voter.weight * window_probabilities(voter.network, image)
        self.output = np.clip(sum(self.votes.values()), 0, 1).astype(np.float32)

    def score(self) -> float:
        return float(self.output.max())

    def best(self) -> Match | None:
        return next(iter(self.comparison().candidates), None)

    def comparison(self) -> Comparison:
        raw = np.zeros((self.a.bar_count, self.b.bar_count), np.float32)
        raw[: len(self.output), : self.output.shape[1]] = self.output
        return Comparison(
            model=self.model.identity,
            score=self.score(),
            threshold=self.model.identity.threshold,
            chance=None,
            raw=raw,
            strength=_dilated(raw),
            heatmaps=self.heatmaps,
            undefined={},
            weights={voter.feature: voter.weight for voter in self.model.voters},
            candidates=tuple(self._candidates()),
        )

    def passage(self, bars_a: range, bars_b: range) -> Match:
        """The given bars, scored by the best window inside them or, if none fits, around them."""
        rows, columns = map(_windows_for, (bars_a, bars_b), self.output.shape)
        block = self.output[rows, columns]
        row, column = np.unravel_index(block.argmax(), block.shape)
        return self._match(bars_a, bars_b, (rows.start + int(row), columns.start + int(column)))

    def _candidates(self) -> list[Match]:
        """Each remaining peak, followed along its diagonal for as long as that stays hot."""
        output, threshold = self.output, self.model.identity.threshold
        free = output.copy()
        row_best = free.max(axis=1)
        found: list[Match] = []
        while len(found) < MAX_CANDIDATES and row_best.max() >= 0:
            row = int(row_best.argmax())
            column = int(free[row].argmax())
            diagonal, peak = free.diagonal(column - row), min(row, column)
            cold = np.flatnonzero(diagonal < threshold)
            back = ahead = 0
            if diagonal[peak] >= threshold:
                back = peak - int(cold[cold < peak].max(initial=-1)) - 1
                ahead = int(cold[cold > peak].min(initial=len(diagonal))) - peak - 1
            bars_a = range(row - back, min(row + ahead + WINDOW, self.a.bar_count))
            bars_b = range(column - back, min(column + ahead + WINDOW, self.b.bar_count))
            found.append(self._match(bars_a, bars_b, (row, column)))
            reach = WINDOW // 2
            for step in range(-back, ahead + 1):
                top, left = row + step - reach, column + step - reach
                free[max(top, 0) : top + WINDOW + 1, max(left, 0) : left + WINDOW + 1] = -1
            touched = slice(max(row - back - reach, 0), row + ahead + reach + 1)
            row_best[touched] = free[touched].max(axis=1)
        return found

    def _match(self, bars_a: range, bars_b: range, window: tuple[int, int]) -> Match:
        return Match(
            score=float(self.output[window]),
            bars_a=bars_a,
            bars_b=bars_b,
            seconds_a=self.a.span_seconds(bars_a),
            seconds_b=self.b.span_seconds(bars_b),
            contributions=shares({name: votes[window] for name, votes in self.votes.items()}),
        )


def _windows_for(bars: range, count: int) -> slice:
    first, last = sorted((bars.start, bars.stop - WINDOW))
    return slice(min(max(first, 0), count - 1), max(last, 0) + 1)


def _dilated(raw: np.ndarray) -> np.ndarray:
    """Each bar pair takes the best of the windows that cover it."""
    spread = raw.copy()
    for view in (spread, spread.T):
        for step in (1, 2, 4):  # doubling reaches the window's 8 bars
            view[step:] = np.maximum(view[step:], view[:-step])
    return spread
