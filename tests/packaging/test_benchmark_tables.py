from benchmarks.measure import Row
from benchmarks.tables import markdown


def test_a_target_is_judged_by_its_worst_input():
    lines = markdown(
        [
            Row("Hover", "window", "8 bars", 0.004, target=0.016),
            Row("Hover", "window", "2,000 bars", 0.020, target=0.016, peak_mb=1500),
            Row("Features", "API", "8 bars", 90_000, "bars/s", 50_000, at_least=True),
            Row("Features", "API", "2,000 bars", 60_000, "bars/s", 50_000, at_least=True),
        ]
    ).splitlines()
    assert "| Hover | window | 2,000 bars | 20 ms | ≤ 16 ms | **no** |" in lines
    assert "| Features | API | 2,000 bars | 60,000 bars/s | ≥ 50,000 bars/s | yes |" in lines
    assert "| Hover | 4 ms | 20 ms (1,500 MB) |" in lines
