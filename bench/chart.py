"""Draws the headline results."""

from pathlib import Path

from matplotlib.figure import Figure

from contest import Result


def draw(results: list[Result], path: Path) -> None:
    """A panel of bars for each size, with a mark at each target."""
    sizes = list(dict.fromkeys(result.case.size for result in results))
    names = list(dict.fromkeys(result.case.name for result in results))
    figure = Figure(figsize=(11, 1.2 + 0.32 * len(names)), layout="constrained")
    panels = figure.subplots(1, len(sizes), sharey=True, squeeze=False)[0]
    for size, panel in zip(sizes, panels, strict=True):
        shown = [result for result in results if result.case.size == size]
        places = [names.index(result.case.name) for result in shown]
        colours = ["#2a7f62" if result.met else "#c8553d" for result in shown]
        panel.barh(places, [result.ratio for result in shown], color=colours, alpha=0.85)
        panel.plot([result.target for result in shown], places, "k|", markersize=14)
        for place, result in zip(places, shown, strict=True):
            label = f" {result.ratio:.1f}× {result.best_peer}"
            panel.text(max(result.ratio, result.target), place, label, va="center", size=9)
        panel.margins(x=0.3)
        panel.set_title(f"{size} elements")
        panel.set_xlabel("times faster than the best peer (marks are targets)")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(names)), names)
    panels[0].invert_yaxis()
    figure.savefig(path, dpi=100)
