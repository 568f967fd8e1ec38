import numba

from msim_gui.compiling import is_compiling, watch_compiling


def test_compiling_is_announced_once_and_only_while_it_lasts():
    told = []
    watch_compiling(lambda: told.append(is_compiling()))
    assert not told
    assert numba.njit(lambda x: x + 1)(1) == numba.njit(lambda x: x * 2)(1)
    assert told == [True]
    assert not is_compiling()
