"""Times Foothill beside another build of itself, to show what a change has cost."""

import math
import statistics
import sys
import time
from collections.abc import Callable

from case import FOOTHILL, Case
from cases.core import HEADLINE
from contest import BASE, Contest, Result
from report import duration, markdown

OUTLIER = 1.03  # A case that is slower or faster by more than this runs again.
MOST_REPEATS = 5
WORST_SHOWN = 15


def slowdown(result: Result) -> float:
    return result.seconds[FOOTHILL] / result.seconds[BASE]


def deviation(result: Result) -> float:
    return abs(math.log(slowdown(result)))


def measure(
    contest: Contest, cases: list[Case], seconds: float, run: Callable[[Case], Result]
) -> list[Result]:
    """Runs every case, and then the outliers again, while fewer than `seconds` have passed.

    Each pass has new processes, since a process keeps its luck with addresses and pages. The turns
    of all passes count, and the two builds always have the same number of them.
    """
    deadline = time.monotonic() + seconds
    results = list(map(run, cases))
    for _ in range(MOST_REPEATS):
        contest.close()
        outliers = [r for r in results if not r.fault and deviation(r) > math.log(OUTLIER)]
        outliers.sort(key=lambda result: (result.case.section != HEADLINE, -deviation(result)))
        for result in outliers:
            if time.monotonic() > deadline:
                print("Out of time for running outliers again", file=sys.stderr)
                return results
            again = run(result.case)
            result.fault = again.fault
            for name, turns in again.turns.items():
                result.turns[name] += turns
    return results


def table(title: str, results: list[Result]) -> str:
    rows = [
        {
            "Case": result.case.title,
            "Base": duration(result.seconds[BASE]),
            "This build": duration(result.seconds[FOOTHILL]),
            "Turns": str(len(result.turns[BASE])),
            "Times as long": f"{slowdown(result):.3f}",
        }
        for result in results
    ]
    return markdown(title, rows)


def report(results: list[Result]) -> str:
    timed = [result for result in results if not result.fault]
    headline = [result for result in timed if result.case.section == HEADLINE]
    worst = sorted(timed, key=slowdown, reverse=True)[:WORST_SHOWN]
    text = table("Every case", timed) + table("The five families", headline)
    text += table("The worst cases", worst)
    for name, group in (("the five families", headline), ("all", timed)):
        if ratios := list(map(slowdown, group)):
            text += (
                f"- Times as long as the base, in {name} ({len(ratios)} cases): geometric mean "
                f"{statistics.geometric_mean(ratios):.3f}, at most {max(ratios):.3f}\n"
            )
    return text + "".join(f"- FAULT in {r.case.title}: {r.fault}\n" for r in results if r.fault)
