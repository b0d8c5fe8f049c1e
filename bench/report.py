"""Writes the results as JSON, as full tables and as a summary."""

import json
import statistics
from pathlib import Path

from case import FOOTHILL, LIMIT, PYTORCH, Case
from contest import BASELINE, Result


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:,.2f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:,.2f} µs"


def markdown(title: str, rows: list[dict[str, str]]) -> str:
    if not rows:
        return ""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    rule = ["---", *["--:"] * (len(columns) - 1)]
    lines = (columns, rule, *([row.get(column, "") for column in columns] for row in rows))
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines) + "\n"


def judged(figure: float, met: bool) -> str:
    return f"{figure:.2f}" + ("" if met else " **missed**")


def cells(result: Result) -> dict[str, str]:
    case, seconds = result.case, result.seconds
    row = {"Case": case.name, "Elements": case.size, FOOTHILL: duration(seconds[FOOTHILL])}
    ratio = judged(result.ratio, result.met)
    if case.most_seconds:
        return row | {"At most": duration(case.most_seconds), "Times as long": ratio}
    if case.baseline:
        row |= {"Against": duration(seconds[BASELINE]), "Times as long": ratio}
        return row | {
            "At most": f"{case.most:g}",
            "Extra memory": f"{max(result.extra_bytes, 0) >> 20} MiB",
        }
    row[PYTORCH] = duration(seconds[PYTORCH])
    if result.device == "cpu" and len(case.peers) > 1:
        row["Best peer"] = f"{result.best_peer}, {duration(seconds[result.best_peer])}"
    share = f" and {result.least_share:.0%}" if result.least_share else ""
    row |= {"Times faster": ratio, "Target": f"{result.target:.2g}{share}"}
    return row | ({"Of the limit": f"{result.share:.0%}"} if LIMIT in seconds else {})


def overview(section: str, results: list[Result]) -> dict[str, str]:
    ratios = [result.ratio for result in results]
    figures = {"Least": min(ratios), "Median": statistics.median(ratios), "Most": max(ratios)}
    return {
        "Section": section,
        "Cases": str(len(results)),
        **{name: f"{figure:.2f}" for name, figure in figures.items()},
        "Missed": str(sum(not result.met for result in results)),
    }


def replace_file(path: Path, text: str) -> None:
    """A run that is killed leaves the old file or the new one."""
    partial = path.with_suffix(".partial")
    partial.write_text(text)
    partial.replace(path)


def write(results: list[Result], facts: dict[str, str], planned: list[Case], folder: Path) -> str:
    """`planned` are all the cases of the run, finished or not. Returns the summary."""
    timed = [result for result in results if not result.fault]
    sections: dict[str, list[Result]] = {}
    for result in timed:
        sections.setdefault(result.case.section, []).append(result)
    tables = {title: markdown(title, list(map(cells, group))) for title, group in sections.items()}
    facts = facts | {
        "Results that agree": f"{len(timed)} of {len(results)}",
        "Targets met": f"{sum(result.met for result in timed)} of {len(timed)}",
    }
    head = "".join(f"- {key}: {value}\n" for key, value in facts.items())
    faults = "".join(f"- FAULT in {r.case.title}: {r.fault}\n" for r in results if r.fault)
    replace_file(folder / "results.md", f"{head}{faults}\n{''.join(tables.values())}")

    records = [
        {"title": r.case.title, "turns": r.turns, "extra_bytes": r.extra_bytes, "fault": r.fault}
        | ({} if r.fault else {"seconds": r.seconds, "ratio": r.ratio, "met": r.met})
        for r in results
    ]
    saved = {**facts, "planned": [case.title for case in planned], "results": records}
    replace_file(folder / "results.json", json.dumps(saved))

    headline = [tables[title] for title, group in sections.items() if LIMIT in group[0].turns]
    others = [overview(title, group) for title, group in sections.items()]
    summary = f"{head}\n{''.join(headline)}{markdown('The ratios of each section', others)}"
    replace_file(folder / "summary.md", summary)
    return summary + faults


def read(cases: list[Case], device: str, folder: Path) -> list[Result]:
    """What an earlier run left in the folder for these cases."""
    path = folder / "results.json"
    records = json.loads(path.read_text())["results"] if path.exists() else []
    by_title = {case.title: case for case in cases}
    return [
        Result(by_title[r["title"]], device, r["turns"], r["extra_bytes"], r["fault"])
        for r in records
        if r["title"] in by_title
    ]
