"""Times all-reduce between two ranks through torch-npu, beside PyTorch's own gloo back end."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import report
import whole_models
from case import FOOTHILL
from checker_costs import MEGABYTE, times
from contest import Fault, Setup

SECTION = "Collectives"
RANK = Path(__file__).with_name("all_reduce_rank.py")


@dataclass(frozen=True)
class AllReduce:
    name: str
    size: int
    most: float  # times the gloo back end's time

    @property
    def title(self) -> str:
        return f"{SECTION}: {self.name}"

    def cells(self, setup: Setup) -> dict[str, str]:
        variables = whole_models.environments(setup.build / "toolkit")[FOOTHILL]
        variables |= {"OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": "lo"}
        output = setup.data / "all_reduce.json"
        torchrun = (sys.executable, "-m", "torch.distributed.run", "--standalone")
        options = ("--local-addr=127.0.0.1", "--nproc-per-node=2")
        command = (*torchrun, *options, RANK, str(self.size), str(setup.rounds), output)
        result = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
        if result.returncode != 0:
            raise Fault(f"{self.title} failed: {result.stderr}")
        figures = json.loads(output.read_text())
        ours, theirs = map(list, zip(*figures["turns"], strict=True))
        grown = figures["grown"]
        memory = report.judged(grown / MEGABYTE, grown <= self.size)
        return times(self.name, ours, theirs, self.most) | {"Extra memory in MB": memory}


ALL_REDUCES = [
    AllReduce("all-reduce of 4 KiB, against gloo", 4 << 10, most=1),
    AllReduce("all-reduce of 1 MiB, against gloo", 1 << 20, most=1),
    AllReduce("all-reduce of 64 MiB, against gloo", 64 << 20, most=1.15),
]
