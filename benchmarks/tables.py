"""Rows as Markdown: the targets first, then every figure by interface."""

from collections.abc import Iterable, Sequence

from benchmarks.measure import Row


def amount(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    number = f"{value:,.0f}" if value >= 10 else f"{value:.2g}"
    return f"{number} {unit}"


def markdown(rows: Sequence[Row]) -> str:
    targets = [
        [
            row.feature,
            row.interface,
            row.size,
            amount(row.value, row.unit),
            f"{'≥' if row.at_least else '≤'} {amount(row.target, row.unit)}",
            "yes" if row.met else "**no**",
        ]
        for row in _worst_of_each(rows)
    ]
    heading = ["What", "Through", "Worst input", "Measured", "Target", "Met"]
    sections = ["### Targets", _table(heading, targets)]
    for interface in dict.fromkeys(row.interface for row in rows):
        own = [row for row in rows if row.interface == interface]
        sections.append(f"### Through the {interface}")
        sections += map(_figures, _by_inputs(own))
    return "\n\n".join(sections)


def _worst_of_each(rows: Sequence[Row]) -> list[Row]:
    groups: dict[tuple, list[Row]] = {}
    for row in rows:
        if row.target is not None:
            groups.setdefault((row.feature, row.interface, row.target), []).append(row)
    return [max(own, key=lambda r: -r.value if r.at_least else r.value) for own in groups.values()]


def _by_inputs(rows: Sequence[Row]) -> list[list[Row]]:
    """Features that were timed on any of the same inputs share a table."""
    tables: list[list[Row]] = []
    for feature in dict.fromkeys(row.feature for row in rows):
        own = [row for row in rows if row.feature == feature]
        sizes = {row.size for row in own}
        if table := next((t for t in tables if sizes & {row.size for row in t}), None):
            table += own
        else:
            tables.append(own)
    return tables


def _figures(rows: Sequence[Row]) -> str:
    sizes = list(dict.fromkeys(row.size for row in rows))
    cells: dict[str, dict[str, str]] = {}
    for row in rows:
        note = f"{row.peak_mb:,.0f} MB" if row.peak_mb else row.note
        figure = amount(row.value, row.unit) + (f" ({note})" if note else "")
        cells.setdefault(row.feature, {})[row.size] = figure
    lines = [[feature, *(own.get(size, "") for size in sizes)] for feature, own in cells.items()]
    return _table(["What", *sizes], lines)


def _table(heading: list[str], lines: Iterable[list[str]]) -> str:
    return "\n".join(
        f"| {' | '.join(line)} |" for line in [heading, ["---"] * len(heading), *lines]
    )
