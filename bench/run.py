"""Times Foothill's operators beside their peers. `make bench` installs what this needs."""

import argparse
import os
import platform
import re
import tempfile
from pathlib import Path

from tqdm import tqdm

import families
import report
from cases import all_cases
from contest import US, Contest


def processor() -> str:
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    model = [f"{key} {fields[key]}" for key in ("cpu family", "model") if key in fields]
    name = fields.get("model name", platform.machine())
    return ", ".join([name, *model, f"{len(os.sched_getaffinity(0))} cores"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="CMake's build folder")
    parser.add_argument("--onednn", type=Path, required=True, help="the folder of libdnnl.so")
    parser.add_argument("--rounds", type=int, default=15, help="turns of each contestant")
    parser.add_argument("--only", default="", help="a pattern for 'section: case, elements'")
    options = parser.parse_args()
    cases = [
        case
        for case in all_cases() + families.all_cases()
        if re.search(options.only, f"{case.section}: {case.name}, {case.size}")
    ]
    if not cases or options.rounds < 1:
        parser.error("nothing to time: check --only and --rounds")

    output = options.build.resolve() / "bench"
    with tempfile.TemporaryDirectory(dir=output) as folder:
        contest = Contest(output.parent, options.onednn.resolve(), Path(folder), options.rounds)
        results = []
        for case in (progress := tqdm(cases, unit="case", mininterval=1)):
            progress.set_description(f"{case.name}, {case.size}".ljust(48), refresh=False)
            results.append(contest.run(case))
        idle = contest.process(US, max(case.threads for case in cases), "").ask("idle_share")
        contest.close()

    facts = {"Processor": processor(), **{k: v for k, v in contest.versions.items() if v}}
    if not options.onednn.exists():
        facts["oneDNN"] = "left out; installing it needs micromamba, mamba or conda"
    facts["Idle runtime"] = f"{idle:.2%} of a core"
    facts["Targets met"] = f"{sum(result.met for result in results)} of {len(results)}"
    print(report.write(results, facts, output))
    print(f"The table, JSON and chart are in {output}")


if __name__ == "__main__":
    main()
