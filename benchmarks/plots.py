"""Curves, saved among the docs' images."""

from collections.abc import Mapping, Sequence

from benchmarks.bench import DOCS

Curve = tuple[Sequence[float], Sequence[float]]


def plot(name: str, across: str, up: str, curves: Mapping[str, Curve]) -> None:
    import matplotlib  # here, as the tests of the measures run without it
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for label, curve in curves.items():
        axes.plot(*curve, label=label)
    axes.set(xlabel=across, ylabel=up)
    axes.grid(alpha=0.3)
    axes.legend()
    with matplotlib.rc_context(
        {"svg.hashsalt": name, "svg.fonttype": "none"}
    ):  # so that the same figures give one file
        figure.savefig(DOCS / "images" / f"{name}.svg", metadata={"Date": None, "Creator": None})
