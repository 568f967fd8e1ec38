"""Train the features' sub-models on generated pairs, and learn how much their votes add."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize

from msim_gui.engine.align.aligner import Aligner
from msim_gui.engine.align.findings import judge_paths
from msim_gui.engine.align.propose import propose
from msim_gui.engine.align.votes import FeatureImages, vote, window_bars
from msim_gui.engine.model import Voter
from msim_gui.features.registry import FEATURES, FIFTHS, PAPER_FEATURES
from msim_gui.training.default.pairs import Pair
from msim_gui.training.fit import Schedule, fit_network
from msim_gui.training.submodel import network_weights

# Earth mover's distance along the circle of fifths would depend on the key of A.
METRICS = {
    name: "manhattan" if name == FIFTHS else FEATURES[name].metrics[0] for name in PAPER_FEATURES
}
SCHEDULE = Schedule(learning_rate=0.02, epochs=12, batch=64, l2=1e-3)
VOTE_RANGE = (0.2, 1.5)  # nats: every feature has a say, and none can make a match by itself


def learn_voters(
    pairs: Iterable[Pair], aligner: Aligner, seed: int
) -> tuple[list[Voter], np.ndarray, np.ndarray]:
    """The sub-models, the nats of each one's vote, and the alignment maps' shares.

    A sub-model sees the window around each pair's best alignment, as it will in use, so every
    unrelated example is a hard one.
    """
    windows, evidence, sources, labels = map(
        np.array, zip(*_best_windows(pairs, aligner), strict=True)
    )
    fitting = np.arange(len(labels)) < 0.6 * len(labels)
    voters = []
    for index, (feature, metric) in enumerate(METRICS.items()):
        images = windows[:, index]
        usable = fitting & (np.isnan(images).mean(axis=(1, 2)) < 0.5)
        filled = np.nan_to_num(images[usable], nan=np.nanmean(images[usable]))
        network = fit_network(filled, labels[usable], SCHEDULE, seed=seed).network
        voters.append(Voter(feature, metric, 0.0, network_weights(network)))
    votes = np.column_stack([vote(v, windows[~fitting, i]) for i, v in enumerate(voters)])
    related = labels[~fitting]
    nats = _worth(votes, evidence[~fitting], related)
    sizes = np.abs(np.column_stack([votes * nats, sources[~fitting]])[related])
    shares = (sizes / sizes.sum(axis=1, keepdims=True)).mean(axis=0)
    weighed = [
        Voter(v.feature, v.metric, float(share), v.parameters)
        for v, share in zip(voters, shares, strict=False)
    ]
    return weighed, nats, shares[len(voters) :] / shares[len(voters) :].sum()


def _best_windows(
    pairs: Iterable[Pair], aligner: Aligner
) -> Iterable[tuple[np.ndarray, float, np.ndarray, bool]]:
    for pair in pairs:
        a, b = aligner.profile(pair.a), aligner.profile(pair.b)
        found = judge_paths(a, b, propose(a, b, a.segments, b.segments), aligner)
        if not len(found.evidence):
            continue
        best = [found.evidence.argmax()]
        middles = found.middles(a, b)[best]
        if pair.borrowed and not pair.borrowed[0] <= middles[0, 1] <= pair.borrowed[1]:
            continue
        bars = window_bars(pair.a, pair.b, middles, found.paths.ratio[best])
        images = FeatureImages(pair.a, pair.b)
        windows = [
            images.windows(*choice, bars, found.paths.shift[best]) for choice in METRICS.items()
        ]
        yield (
            np.concatenate(windows),
            found.evidence[best[0]],
            found.sources[best[0]],
            bool(pair.borrowed),
        )


def _worth(votes: np.ndarray, evidence: np.ndarray, related: np.ndarray) -> np.ndarray:
    """The weights under which the votes add most to what alignment already tells."""

    def loss(values: np.ndarray) -> float:
        logits = values[0] + values[1] * (evidence + votes @ values[2:])
        return float(np.logaddexp(0, np.where(related, -logits, logits)).mean())

    bounds = [(None, None), (0.1, 2), *[VOTE_RANGE] * votes.shape[1]]
    return minimize(loss, np.full(len(bounds), 0.5), bounds=bounds).x[2:]
