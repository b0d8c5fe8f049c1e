"""One of two ranks, which time all-reduce on both back ends in turn. collectives.py starts them.

usage: all_reduce_rank.py BYTES ROUNDS FILE, where rank 0 writes the figures as JSON
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
import torch.distributed as dist

from worker import peak_bytes_above, reset_peak_memory

TURN_BYTES = 128 << 20
MOST_CALLS = 200


def seconds_per_call(call: Callable[[], None], calls: int) -> float:
    call()  # It brings the ranks together.
    start = time.perf_counter()
    for _ in range(calls):
        call()
    return (time.perf_counter() - start) / calls


def main(size: int, rounds: int, output: Path) -> None:
    dist.init_process_group("hccl")
    torch.npu.set_device(dist.get_rank())
    gloo = dist.new_group(backend="gloo")
    on_cpu = torch.rand(size // 4)
    on_device = on_cpu.npu()

    def ours() -> None:
        dist.all_reduce(on_device)
        torch.npu.synchronize()

    def theirs() -> None:
        dist.all_reduce(on_cpu, group=gloo)

    for _ in range(20):  # The first calls load code and start threads, whatever their size.
        dist.all_reduce(torch.zeros(8).npu())
        torch.npu.synchronize()
    resident = reset_peak_memory()
    ours()
    grown = peak_bytes_above(resident)
    theirs()
    if not torch.equal(on_device.cpu(), on_cpu):
        sys.exit("the back ends' sums differ")

    on_cpu.zero_()  # Other sums would overflow.
    on_device.zero_()
    calls = min(MOST_CALLS, TURN_BYTES // size)
    turns = [[seconds_per_call(side, calls) for side in (ours, theirs)] for _ in range(rounds)]
    if dist.get_rank() == 0:
        output.write_text(json.dumps({"turns": turns, "grown": grown}))
    dist.destroy_process_group()


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
