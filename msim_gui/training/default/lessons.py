"""How many pairs of each kind the model learns from, in each repertoire."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from msim_gui.training.default.pairs import Pair, PairMaker

RELATED_MELODIES, RELATED_ARRANGEMENTS, SHARED_STOCK, SHARED_MANNER = 2600, 600, 200, 800
# Unrelated pairs come from one repertoire, where they are most alike. Whole melodies are cheap to
# align, and they hold the strongest coincidences.
EXCERPTS, RETOLD, DITTIES, WHOLE_MELODIES = 3000, 2500, 2500, 5000
ARRANGED, PERFORMED = 1500, 2000
PAIRS = (
    RELATED_MELODIES + RELATED_ARRANGEMENTS + SHARED_STOCK + SHARED_MANNER
    + EXCERPTS + RETOLD + DITTIES + WHOLE_MELODIES + ARRANGED + PERFORMED
)  # fmt: skip


def alignment_lessons(makers: Sequence[PairMaker], effort: float) -> Iterator[Pair]:
    """About `effort` times PAIRS from each maker."""

    def scaled(count: int) -> int:
        return int(np.ceil(count * effort))

    for maker in makers:
        yield from (maker.related_melodies() for _ in range(scaled(RELATED_MELODIES)))
        yield from (maker.related_arrangements() for _ in range(scaled(RELATED_ARRANGEMENTS)))
        yield from (maker.shared_stock() for _ in range(scaled(SHARED_STOCK)))
        yield from (maker.shared_manner() for _ in range(scaled(SHARED_MANNER)))
        excerpts, ditties = maker.excerpts(), maker.ditties()
        arranged = maker.excerpts(8, 48, arranged=True)
        yield from maker.unrelated(excerpts, excerpts, scaled(EXCERPTS))
        yield from maker.unrelated(excerpts, maker.retold_excerpts(), scaled(RETOLD))
        yield from maker.unrelated(ditties, ditties, scaled(DITTIES))
        yield from maker.unrelated(maker.melodies, maker.melodies, scaled(WHOLE_MELODIES))
        yield from maker.unrelated(arranged, arranged, scaled(ARRANGED))
        played = maker.performances(arranged)
        yield from maker.unrelated(played, played, scaled(PERFORMED))


def voting_lessons(makers: Sequence[PairMaker], rounds: int) -> Iterator[Pair]:
    """Six pairs a round: a related and two unrelated ones, of melodies and of arrangements."""
    unrelated = []
    for maker in makers:
        arranged, melodies = maker.excerpts(8, 48, arranged=True), maker.excerpts()
        unrelated.append([maker.unrelated(s, s, 2 * rounds) for s in (melodies, arranged)])
    for turn in range(rounds):
        maker = makers[turn % len(makers)]
        yield from (maker.related_melodies(), maker.related_arrangements())
        for pairs in unrelated[turn % len(makers)]:
            yield from islice(pairs, 2)
