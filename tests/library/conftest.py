import pytest

from tests.library.tunes import HOOK, bars_of, library_of, quoting, tune
from tests.ui.conftest import new_window, window  # noqa: F401


@pytest.fixture
def stocked(tmp_path):
    """Six unrelated tunes, and three that quote the hook: two whole, and one only in part."""
    partial = HOOK[:4] + bars_of(77, 4)
    library = library_of(
        tmp_path,
        *map(tune, range(6)),
        quoting(HOOK, 21, "Old air", shift=3),
        quoting(HOOK, 22, "Long hymn", shift=-2, around=30),
        quoting(partial, 23, "Half way"),
    )
    years = {"Old air": 1790, "Long hymn": 1960, "Half way": 1850, "Tune 0": 1700}
    library.edit_many({w.id: {"year": years.get(w.title)} for w in library.works()})
    return library
