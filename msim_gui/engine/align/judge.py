"""Judge a pair of songs by their aligned notes, with the features' sub-models voting too."""

from dataclasses import replace

import numpy as np

from msim_gui.engine import map_names
from msim_gui.engine.align import maps
from msim_gui.engine.align.aligner import aligner_of
from msim_gui.engine.align.calibration import score_of
from msim_gui.engine.align.findings import COMMONPLACE_CEILING, Findings, judge_paths
from msim_gui.engine.align.grouping import grouped
from msim_gui.engine.align.profile import PITCH
from msim_gui.engine.align.propose import propose
from msim_gui.engine.align.votes import FeatureImages, vote, window_bars
from msim_gui.engine.model import Model
from msim_gui.engine.result import Chance, Comparison, Match, shares
from msim_gui.features.extract import defined_bars
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.model import Song

CLOSEST = 16  # paths that are always voted on, however weak
WITHIN_REACH = -3.0  # nats from the threshold: so is every path above this,
MOST = 600  # up to this many


class AlignmentJudge:
    def __init__(
        self,
        a: Song,
        b: Song,
        model: Model,
        progress: Progress = silent,
        within: tuple[range, range] | None = None,
    ) -> None:
        """`within` limits the search to some bars, but chance is still that of the whole songs."""
        self.a, self.b, self.model = a, b, model
        self.aligner = aligner = aligner_of(model)
        progress(0, "Following the parts")
        self.profiles = in_a, in_b = aligner.profile(a), aligner.profile(b)
        self.size = in_a.size + in_b.size
        segments = in_a.segments, in_b.segments
        if within:
            segments = (
                in_a.segments_within(*a.span_quarters(within[0])),
                in_b.segments_within(*b.span_quarters(within[1])),
            )
        paths = propose(in_a, in_b, *segments, stage(progress, 0.05, 0.85))
        self.found: Findings = judge_paths(in_a, in_b, paths, aligner)
        progress(0.9, "Weighing the matches")
        margin = self.found.evidence - aligner.calibration.level(self.size)
        self.all_margins = self._held_down(margin, self.found.commonplace)
        ranked = np.argsort(-self.all_margins, kind="stable")
        chosen = ranked[: np.clip((self.all_margins > WITHIN_REACH).sum(), CLOSEST, MOST)]
        self.images = FeatureImages(a, b)
        votes = self._votes(chosen) * aligner.votes
        margin = self._held_down(margin[chosen] + votes.sum(axis=1), self.found.commonplace[chosen])
        order = np.argsort(-margin, kind="stable")
        self.chosen, self.votes, self.margins = chosen[order], votes[order], margin[order]
        self.all_margins[self.chosen] = self.margins

    def score(self) -> float:
        return float(score_of(self.margins[0])) if len(self.chosen) else 0.0

    def best(self) -> Match | None:
        return self._match(0) if len(self.chosen) else None

    def comparison(self) -> Comparison:
        a, b = self.a, self.b
        candidates = grouped(a, b, [self._match(rank) for rank in range(len(self.chosen))])
        best = candidates[0] if candidates else None
        shift = (best.transposition + 5) % 12 - 5 if best else 0
        heatmaps, undefined = {}, {}
        for voter in self.model.voters:
            blank_a, blank_b = (~defined_bars(song, voter.feature) for song in (a, b))
            image = self.images.image(voter.feature, voter.metric, shift)
            heatmaps[voter.feature] = image * ~(blank_a[:, None] | blank_b)
            undefined[voter.feature] = blank_a, blank_b
        painter = maps.PathPainter(a, b, self.profiles, self.found, score_of(self.all_margins))
        heatmaps |= painter.heatmaps()
        heatmaps[map_names.VOCABULARY] = maps.vocabulary_image(
            a, b, self.profiles, self.found, self.chosen[:1]
        )
        rest = 1 - sum(voter.weight for voter in self.model.voters)
        weights = {voter.feature: voter.weight for voter in self.model.voters}
        weights |= dict(
            zip(map_names.ALIGNMENT, (rest * self.aligner.shares).tolist(), strict=True)
        )
        return Comparison(
            model=self.model.identity,
            score=self.score(),
            threshold=self.model.identity.threshold,
            chance=best.chance if best else self._chance(-np.inf),
            raw=painter.raw(),
            strength=maps.strength(a, b, candidates),
            heatmaps=heatmaps,
            undefined=undefined,
            weights=weights,
            candidates=tuple(candidates),
            key_shift=shift,
        )

    def passage(self, bars_a: range, bars_b: range) -> Match:
        """The best alignment, as a match of exactly these bars."""
        seconds_a, seconds_b = self.a.span_seconds(bars_a), self.b.span_seconds(bars_b)
        if not len(self.chosen):
            return Match(0.0, bars_a, bars_b, seconds_a, seconds_b, chance=self._chance(-np.inf))
        found = self._match(0, whole_path=True)
        return replace(
            found, bars_a=bars_a, bars_b=bars_b, seconds_a=seconds_a, seconds_b=seconds_b
        )

    @staticmethod
    def _held_down(margin: np.ndarray, commonplace: np.ndarray) -> np.ndarray:
        capped = COMMONPLACE_CEILING - np.logaddexp(0, COMMONPLACE_CEILING - margin)
        return np.where(commonplace, capped, margin)

    def _votes(self, chosen: np.ndarray) -> np.ndarray:
        paths = self.found.paths
        middles = self.found.middles(*self.profiles)[chosen]
        bars = window_bars(self.a, self.b, middles, paths.ratio[chosen])
        return np.column_stack(
            [
                vote(
                    voter,
                    self.images.windows(voter.feature, voter.metric, bars, paths.shift[chosen]),
                )
                for voter in self.model.voters
            ]
        )

    def _chance(self, margin: float) -> Chance:
        corpus = str(self.model.about.get("reference", "not named"))
        return self.aligner.calibration.chance(margin, self.size, corpus)

    def _match(self, rank: int, whole_path: bool = False) -> Match:
        a, b, found, path = self.a, self.b, self.found, self.chosen[rank]
        in_a, in_b = self.profiles
        slots = found.paths.steps[slice(*(found.paths.bounds if whole_path else found.edges)[path])]
        pairs = np.column_stack([in_a.note[slots[:, 0]], in_b.note[slots[:, 1]]])
        ends = maps.bars_of(a, pairs[[0, -1], 0]), maps.bars_of(b, pairs[[0, -1], 1])
        bars_a, bars_b = (range(int(first), int(last) + 1) for first, last in ends)
        shift = int(found.paths.shift[path])
        above = in_b.facts[slots[:, 1], PITCH] - in_a.facts[slots[:, 0], PITCH]
        evidence = dict(zip(map_names.ALIGNMENT, found.sources[path], strict=True))
        evidence |= {
            v.feature: nats for v, nats in zip(self.model.voters, self.votes[rank], strict=True)
        }
        return Match(
            score=float(score_of(self.margins[rank])),
            bars_a=bars_a,
            bars_b=bars_b,
            seconds_a=a.span_seconds(bars_a),
            seconds_b=b.span_seconds(bars_b),
            contributions=shares(evidence),
            chance=self._chance(self.margins[rank]),
            part_a=int(a.notes["part"][pairs[0, 0]]),
            part_b=int(b.notes["part"][pairs[0, 1]]),
            transposition=shift + 12 * round((np.sort(above)[len(above) // 2] - shift) / 12),
            time_ratio=round(float(found.paths.ratio[path]), 12),
            note_pairs=pairs,
            commonplace=bool(found.commonplace[path]),
        )
