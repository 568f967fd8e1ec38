import numpy as np
import pytest
from scipy.spatial import distance
from scipy.stats import wasserstein_distance

from msim_gui.errors import MsimError
from msim_gui.features.metrics import similarity_image
from msim_gui.features.registry import FEATURES, METRICS, PAPER_FEATURES

MELODIC, _, _, TOP_TWO = PAPER_FEATURES
BINS = np.arange(128)
REFERENCE = {
    "emd": lambda a, b: max(0, 1 - wasserstein_distance(BINS, BINS, a, b) / 8),
    "manhattan": lambda a, b: 1 - distance.cityblock(a, b) / 2,
    "euclidean": lambda a, b: 1 - distance.euclidean(a, b) / 2**0.5,
    "cosine": lambda a, b: 1 - distance.cosine(a, b),
}


def histograms(count, seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([0, 1, 2, 3, 7, 12, 24], (count, 7))
    return np.array([np.bincount(row, minlength=128) / 7 for row in sizes])


@pytest.mark.parametrize("metric", METRICS)
def test_equal_to_scipy(metric):
    a, b = histograms(9, 0), histograms(7, 1)
    image = similarity_image(MELODIC, metric, a, b)
    assert image.dtype == np.float32
    assert image == pytest.approx(
        np.array([[REFERENCE[metric](x, y) for y in b] for x in a]), abs=2e-5
    )


@pytest.mark.parametrize("metric", METRICS)
def test_swapping_gives_exactly_the_transpose_across_blocks(metric):
    a, b = histograms(301, 2), histograms(173, 3)
    a[5] = b[9] = 0
    image = similarity_image(MELODIC, metric, a, b)
    assert np.array_equal(image, similarity_image(MELODIC, metric, b, a).T)
    assert np.array_equal(image[200:, 100:], similarity_image(MELODIC, metric, a[200:], b[100:]))
    assert (similarity_image(MELODIC, metric, a, a).diagonal() == 1).all()
    assert image[5, 9] == image[5].sum() == image[:, 9].sum() == 1


def test_numbers_are_compared_on_a_fixed_scale():
    image = similarity_image(TOP_TWO, "manhattan", np.array([0.0, 11]), np.array([0.0, 5.5]))
    assert image.tolist() == [[1, 0.5], [0, 0.5]]


def test_a_metric_that_does_not_apply_is_refused():
    assert "emd" not in FEATURES["Chord Type Histogram"].metrics
    with pytest.raises(MsimError, match="takes manhattan, not “emd”"):
        similarity_image(TOP_TWO, "emd", np.zeros(2), np.zeros(2))
