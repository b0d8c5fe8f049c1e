"""Writes the results as a Markdown table, as JSON and as a chart."""

import json
from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure

from contest import BASELINE, LIMIT, US, Result


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:,.1f} µs"


def cells(result: Result) -> dict[str, str]:
    case, seconds = result.case, result.seconds
    row = {"Case": case.name, "Elements": case.size, US: duration(seconds[US])}
    ratio = f"{result.ratio:.2f}" + ("" if result.met else " **missed**")
    if case.baseline:
        row |= {"Against": duration(seconds[BASELINE]), "Times as long": ratio}
        return row | {
            "At most": f"{case.most:g}",
            "Extra memory": f"{max(result.extra_bytes, 0) >> 20} MiB",
        }
    row["PyTorch"] = duration(seconds["PyTorch"])
    if len(case.peers) > 1:
        row["Best peer"] = f"{result.best_peer}, {duration(seconds[result.best_peer])}"
    row["Times faster"] = ratio
    if LIMIT in seconds:
        row |= {"Target": f"{case.target:g}", "Of the limit": f"{seconds[LIMIT] / seconds[US]:.0%}"}
    return row


def table(results: list[Result]) -> str:
    lines = []
    for section, group in groupby(results, lambda result: result.case.section):
        rows = [cells(result) for result in group]
        rule = ["---", *["--:"] * (len(rows[0]) - 1)]
        lines += [f"## {section}", ""]
        for row in (rows[0].keys(), rule, *(row.values() for row in rows)):
            lines.append(f"| {' | '.join(row)} |")
        lines.append("")
    return "\n".join(lines)


def chart(results: list[Result], path: Path) -> None:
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
        panel.plot([result.case.target for result in shown], places, "k|", markersize=14)
        for place, result in zip(places, shown, strict=True):
            label = f" {result.ratio:.1f}× {result.best_peer}"
            panel.text(max(result.ratio, result.case.target), place, label, va="center", size=9)
        panel.margins(x=0.3)
        panel.set_title(f"{size} elements")
        panel.set_xlabel("times faster than the best peer (marks are targets)")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(names)), names)
    panels[0].invert_yaxis()
    figure.savefig(path, dpi=100)


def write(results: list[Result], facts: dict[str, str], folder: Path) -> str:
    """Returns the text of the table."""
    text = "".join(f"- {key}: {value}\n" for key, value in facts.items()) + "\n" + table(results)
    (folder / "results.md").write_text(text)
    records = [
        {
            "section": result.case.section,
            "case": result.case.name,
            "elements": result.case.main.count,
            "seconds": result.seconds,
            "turns": result.turns,
            "ratio": result.ratio,
            "met": result.met,
            "extra_bytes": result.extra_bytes,
        }
        for result in results
    ]
    (folder / "results.json").write_text(json.dumps({**facts, "results": records}, indent=1))
    if headline := [result for result in results if LIMIT in result.seconds]:
        chart(headline, folder / "results.png")
    return text
