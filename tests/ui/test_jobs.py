import threading

import pytest

from msim_gui.errors import SongError
from msim_gui.ui.jobs import Jobs
from tests.ui.driving import wait_until


@pytest.fixture
def jobs(qtbot):
    jobs = Jobs()
    yield jobs
    jobs.shut_down()


def test_a_job_gives_way_but_not_for_ever(jobs, monkeypatch):
    asked, seen = [], []
    jobs.gives_way = lambda: True
    jobs.run("x", lambda _: "ran", seen.append)
    wait_until(lambda: seen)

    monkeypatch.setattr("msim_gui.ui.jobs._LONGEST_WAIT", 60)
    jobs.gives_way = lambda: asked.append(True) or len(asked) < 3
    jobs.run("x", lambda _: len(asked), seen.append)
    wait_until(lambda: len(seen) == 2)
    assert seen == ["ran", 3]


def test_work_is_off_the_ui_thread_and_its_result_is_on_it(jobs):
    seen = []
    jobs.run(
        "x",
        lambda _: threading.current_thread(),
        lambda t: seen.extend([t, threading.current_thread()]),
    )
    wait_until(lambda: seen)
    assert [thread is threading.main_thread() for thread in seen] == [False, True]


def test_only_the_last_job_of_a_channel_is_heard_from(jobs):
    gate, started, results = threading.Event(), [], []
    for number in range(4):
        jobs.run("x", lambda _, n=number: (started.append(n), gate.wait(), n)[-1], results.append)
    gate.set()
    wait_until(lambda: not jobs.busy())
    assert (started, results) == ([0, 3], [3])


def test_cancelling_stops_the_work_at_its_next_report(jobs):
    stopped, results = threading.Event(), []

    def work(progress):
        try:
            while True:
                progress(0.5, "Working")
        finally:
            stopped.set()

    jobs.run("x", work, results.append, failed=results.append)
    jobs.cancel("x")
    wait_until(stopped.is_set)
    jobs.run("x", lambda _: "next", results.append)
    wait_until(lambda: results)
    assert results == ["next"]


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (SongError("The file is empty."), "The file is empty."),
        (OSError(28, "No space left on device", "a.wav"), "a.wav: No space left on device"),
        (KeyError(3), "Something went wrong inside msim (KeyError: 3)."),
    ],
)
def test_a_failure_becomes_a_plain_message(jobs, qtbot, error, message):
    def work(_):
        raise error

    with qtbot.waitSignal(jobs.failed) as failure:
        jobs.run("x", work)
    assert failure.args == [message]
