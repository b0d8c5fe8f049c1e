"""Times Foothill's operators beside their peers. `make bench` installs what this needs.

The exit status is 1 if a contestant failed or results differ. A missed target does not change it.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import checker_costs
import collectives
import compare
import report
import whole_models
from case import FOOTHILL, LARGE_ON_GPU, LIMIT, Case
from cases import all_cases
from checker_costs import COSTS, Cost, StrictModel
from collectives import ALL_REDUCES, AllReduce
from contest import BASE, Contest, Fault, Result, Setup
from workloads import WORKLOADS, Workload


def processor() -> str:
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    model = [f"{key} {fields[key]}" for key in ("cpu family", "model") if key in fields]
    name = fields.get("model name", platform.machine())
    return ", ".join([name, *model, f"{len(os.sched_getaffinity(0))} cores"])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, required=True, help="CMake's build folder")
    add("--onednn", type=Path, help="the folder of libdnnl.so")
    add("--output", type=Path, help="a folder for the results; by default BUILD/bench")
    add("--only", type=re.compile, default="", help="a pattern for 'section: case, elements'")
    add("--rounds", type=int, default=9, help="turns of each contestant")
    add("--device", choices=("cpu", "cuda"), default="cpu")
    add("--emulated", action="store_true", help="CUDA is the emulator, so PyTorch uses the CPU")
    add("--resume", action="store_true", help="keep the results that the output folder has")
    add("--base", type=Path, help="compare with the library of this build or install folder")
    add("--seconds", type=float, default=480, help="with --base, when to stop repeating outliers")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error(f"--rounds is {options.rounds}; expected at least 1")
    if options.base and not (options.base / "lib64" / "libascendcl.so").exists():
        parser.error(f"--base is {options.base}; expected a folder with lib64/libascendcl.so")
    options.output = options.output or options.build / "bench"
    return options


def choose_cases(contest: Contest, pattern: re.Pattern[str]) -> list[Case]:
    """On a GPU and beside another build, a case is left out if the library lacks its operator."""
    setup = contest.setup
    cases = [c for c in all_cases() if c.target(setup.device) and pattern.search(c.title)]
    if setup.base or setup.device == "cuda":
        offered = contest.process(BASE if setup.base else FOOTHILL).ask("operators")
        if lacking := sorted({case.operator for case in cases} - offered):
            print("Left out, since the library lacks them:", *lacking, file=sys.stderr)
        cases = [case for case in cases if case.operator in offered]
    return sorted(cases, key=lambda case: case.section != LARGE_ON_GPU)


def run_case(contest: Contest, case: Case) -> Result:
    print(case.title, file=sys.stderr, flush=True)
    return contest.run(case)


def against_base(contest: Contest, cases: list[Case], options: argparse.Namespace) -> list[Result]:
    results = compare.measure(contest, cases, options.seconds, partial(run_case, contest))
    text = compare.report(results)
    (options.output / "comparison.md").write_text(text)
    print(text)
    return results


def against_peers(contest: Contest, cases: list[Case], options: argparse.Namespace) -> list[Result]:
    results = report.read(cases, options.device, options.output) if options.resume else []
    done = {result.case.title for result in results}
    pending = [case for case in cases if case.title not in done]
    if done:  # The case in which the last run ended may hang, so it goes last.
        pending = pending[1:] + pending[:1]
    facts = {"Processor": processor()}
    for case in pending:
        results.append(run_case(contest, case))
        report.write(results, facts | contest.versions, cases, options.output)

    facts |= contest.versions
    if options.device == "cpu":
        if not contest.setup.onednn:
            facts["oneDNN"] = "left out; installing it needs micromamba, mamba or conda"
        idle = contest.process(FOOTHILL, max(case.threads for case in cases)).ask("idle_share")
        facts["Idle runtime"] = f"{idle:.2%} of a core"
        if headline := [result for result in results if LIMIT in result.turns]:
            import chart  # A machine with a GPU need not have Matplotlib.

            chart.draw(headline, options.output / "results.png")
    print(report.write(results, facts, cases, options.output))
    return results


def against_cpu_device(setup: Setup, workloads: list[Workload], folder: Path) -> None:
    rows = []
    sides = whole_models.environments(setup.build / "toolkit")
    for workload in workloads:
        print(workload.title, file=sys.stderr, flush=True)
        rows.append(whole_models.run(workload, setup, sides).cells())
        text = f"- Processor: {processor()}\n\n{report.markdown('Whole models', rows)}"
        report.replace_file(folder / "models.md", text)
    print(text)


def tabulate(
    setup: Setup, section: str, cases: Sequence[Cost | StrictModel | AllReduce], path: Path
) -> None:
    """For cases that start their own programs."""
    rows = []
    for case in cases:
        print(case.title, file=sys.stderr, flush=True)
        rows.append(case.cells(setup))
        text = f"- Processor: {processor()}\n\n{report.markdown(section, rows)}"
        report.replace_file(path, text)
    print(text)


def main() -> int:
    options = parse_options()
    options.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.output) as data:
        setup = Setup(
            build=options.build.resolve(),
            data=Path(data),
            rounds=options.rounds,
            device=options.device,
            torch_device="cpu" if options.emulated else options.device,
            onednn=options.onednn.resolve() if options.onednn and options.onednn.exists() else None,
            base=options.base and options.base.resolve(),
        )
        contest = Contest(setup)
        try:
            cases = choose_cases(contest, options.only)
            has_models = options.device == "cpu" and not options.base
            workloads = [w for w in WORKLOADS if has_models and options.only.search(w.title)]
            costs = [cost for cost in COSTS if has_models and options.only.search(cost.title)]
            sums = [its for its in ALL_REDUCES if has_models and options.only.search(its.title)]
            if not (cases or workloads or costs or sums):
                raise Fault(f"no case to time matches --only {options.only.pattern!r}")
            against = against_base if options.base else against_peers
            results = against(contest, cases, options) if cases else []
            contest.close()
            if workloads:
                against_cpu_device(setup, workloads, options.output)
            if costs:
                tabulate(setup, checker_costs.SECTION, costs, options.output / "checker.md")
            if sums:
                tabulate(setup, collectives.SECTION, sums, options.output / "collectives.md")
        except Fault as fault:
            sys.exit(str(fault))
        finally:
            contest.close()
    print(f"The full results are in {options.output}")
    return int(any(result.fault for result in results))


if __name__ == "__main__":
    sys.exit(main())
