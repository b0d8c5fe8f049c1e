"""Jobs under torchrun. Without --full, each kind runs with one number of ranks."""

import json
import os
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import torch

SCRIPTS = Path(__file__).with_name("distributed")
JOIN = """
import os, sys, time
import torch.distributed as dist
dist.init_process_group("hccl")
rank = dist.get_rank()
torch.npu.set_device(dist.get_node_local_rank())
"""


def torchrun(ranks, *options):
    local = ("--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={ranks}")
    return ("foothill", "run", *options, "torchrun", *local)


def expect_passed(result, ranks):
    assert result.returncode == 0, result.stdout + result.stderr
    assert all(f"rank {rank} passed" in result.stdout for rank in ranks)


@pytest.mark.parametrize("ranks", [2, 3, 4])
@pytest.mark.parametrize("name, usual", [("collectives.py", 3), ("training.py", 2)])
def test_a_job_is_right_and_draws_no_report(call, request, name, usual, ranks):
    if ranks != usual:
        request.getfixturevalue("full")
    expect_passed(call(*torchrun(ranks, "--strict"), SCRIPTS / name), range(ranks))


@pytest.mark.parametrize(
    "variables",
    [
        {"TASK_QUEUE_ENABLE": "1"},
        {"TORCH_NPU_USE_COMPATIBLE_IMPL": "1"},
        {"FOOTHILL_CANN_VERSION": "8.5.0"},
        {"FOOTHILL_SOC_NAME": "Ascend910_9391"},
    ],
    ids=lambda variables: next(iter(variables)),
)
def test_the_clients_other_paths(full, call, variables):
    expect_passed(call(*torchrun(3, "--check"), SCRIPTS / "collectives.py", **variables), range(3))


def test_a_race_a_mismatch_and_the_traces(call, script, tmp_path):
    source = """
x = torch.ones(4, device="npu")
work = dist.all_reduce(x, async_op=True)
x.sum()
work.wait()
dist.all_reduce(torch.ones(4 + rank, device="npu"))
torch.npu.synchronize()
"""
    result = call(*torchrun(2, "--check", "--trace", "trace.json"), script(JOIN + source))
    assert result.returncode != 0
    assert "reads self while HcclAllReduce on stream" in result.stderr
    assert "<module> at " in result.stderr.split("HcclAllReduce on stream")[2].splitlines()[1]
    both = "rank 0 calls HcclAllReduce(4 FP32, SUM), but rank 1 calls HcclAllReduce(5 FP32, SUM)"
    assert both in result.stderr
    for rank in range(2):
        events = json.loads((tmp_path / f"trace.json.{rank}").read_text())
        first = next(event for event in events if event.get("cat") == "collective")
        expected = {"rank": rank, "ranks": 2, "dtype": "FP32", "count": 4, "op": "SUM"}
        assert first["name"] == "HcclAllReduce"
        assert first["args"] == expected | {"bytes_read": 16, "bytes_written": 16}


def test_a_program_that_links_pytorchs_own_gloo(call):
    example = SCRIPTS.parents[2] / "examples" / "all_reduce.cc"
    folder = Path(torch.__file__).with_name("lib")
    link = f"-Wl,--no-as-needed,-rpath,{folder} -L{folder} -ltorch_cpu"
    result = call("foothill", "run", example, "threads", "2", LDFLAGS=link, FOOTHILL_DEVICES="2")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("every sum is exact") == 2


class TwoHosts:
    """Two network namespaces that a veth pair joins, each with a torchrun of two ranks."""

    def __init__(self, stack, start):
        self.stack, self.start = stack, start
        self.names = [f"foothill{os.getpid()}{letter}" for letter in "ab"]
        for name in self.names:
            self.ip("netns", "add", name)
            stack.callback(self.ip, "netns", "delete", name)
        peer = ("peer", "name", "wire", "netns", self.names[1])
        self.ip("-n", self.names[0], "link", "add", "wire", "type", "veth", *peer)
        for number, name in enumerate(self.names, 1):
            self.ip("-n", name, "address", "add", f"192.0.2.{number}/24", "dev", "wire")
            for link in ("lo", "wire"):
                self.ip("-n", name, "link", "set", link, "up")

    @staticmethod
    def ip(*arguments):
        subprocess.run(("ip", *arguments), check=True)

    def launch(self, path, **variables):
        options = ("--nnodes=2", "--nproc-per-node=2", "--master-addr=192.0.2.1")
        hosts = []
        for node, name in enumerate(self.names):
            command = ("foothill", "run", "torchrun", *options, f"--node-rank={node}", path)
            hosts.append(self.start("ip", "netns", "exec", name, *command, **variables))
            self.stack.enter_context(hosts[-1])
            self.stack.callback(hosts[-1].terminate)
        return hosts


@pytest.fixture
def two_hosts(full, start):
    if os.geteuid() != 0:
        pytest.skip("network namespaces need root")
    with ExitStack() as stack:
        yield TwoHosts(stack, start)


def test_a_job_across_two_hosts(two_hosts):
    for node, host in enumerate(two_hosts.launch(SCRIPTS / "collectives.py")):
        output = host.communicate(timeout=600)
        result = subprocess.CompletedProcess(host.args, host.returncode, *output)
        expect_passed(result, (2 * node, 2 * node + 1))


@pytest.mark.parametrize("fault", ["kill", "cut"])
def test_a_fault_ends_both_hosts(two_hosts, script, fault):
    source = """
x = torch.zeros(1 << 22, device="npu")
for step in range(10**9):
    dist.all_reduce(x)
    x[0].item()
    if step == 3 and rank == 3:
        print(os.getpid(), flush=True)
"""
    first, second = two_hosts.launch(script(JOIN + source), FOOTHILL_HCCL_PEER_TIMEOUT="3")
    victim = next(int(line) for line in second.stdout if line.strip().isdigit())
    if fault == "kill":
        os.kill(victim, 9)
    else:
        two_hosts.ip("-n", two_hosts.names[1], "link", "set", "wire", "down")
    start = time.monotonic()
    errors = [host.communicate(timeout=120)[1] for host in (first, second)]
    print(f"both hosts ended {time.monotonic() - start:.1f} s after the {fault}")
    assert first.returncode != 0 and second.returncode != 0
    if fault == "kill":
        assert f"rank 3, which is process {victim} on " in errors[0]
    else:
        assert all("has been silent for 3 s (FOOTHILL_HCCL_PEER_TIMEOUT)" in its for its in errors)
