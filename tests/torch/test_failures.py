"""Errors reach Python as exceptions, and every way of ending is clean."""

import signal

import pytest
import torch


def still_works():
    return torch.arange(3, device="npu").sum().item() == 3


def test_running_out_of_the_machines_memory():
    free, total = torch.npu.mem_get_info()
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty((free + total) // 2, dtype=torch.uint8, device="npu")
    assert still_works()


@pytest.fixture
def run_on_mock_system(run, tmp_path):
    """Runs a script that says how much memory the system has left, and gives the printed words."""
    (tmp_path / "proc").mkdir()
    functions = """
    def leave(mebibytes):
        with open("proc/meminfo", "w") as file:
            print("MemAvailable:", mebibytes << 10, "kB", file=file)

    def take(mebibytes):
        return torch.empty(mebibytes << 20, dtype=torch.uint8, device="npu")
    """
    root = str(tmp_path)
    return lambda source: run(functions + source, FOOTHILL_TEST_SYSTEM_ROOT=root).stdout.split()


def test_the_cache_shrinks_as_others_take_the_memory(run_on_mock_system):
    source = """
    leave(4096)
    take(1024)
    leave(2300)
    kept = take(1200)
    print(torch.npu.memory_reserved() >> 20 < 1300)
    try:
        take(1200)
    except torch.OutOfMemoryError:
        print(take(1).fill_(7)[0].item())
    """
    assert run_on_mock_system(source) == ["True", "7"]


def test_a_full_cache_leaves_room_for_pinned_memory_and_temporaries(run_on_mock_system):
    source = """
    leave(4096)
    x = take(32).view(torch.float32).fill_(1)
    x.histc(2, 0, 4).max().item()  # fills the cache, and takes a temporary as large as x
    reserve = 4096 - (torch.npu.mem_get_info()[0] >> 20)
    leave(reserve)
    print(torch.ones(8 << 20).pin_memory()[0].item())
    print(x.histc(2, 0, 4).max().item() / len(x))
    torch.npu.mem_get_info()  # frees the last temporary
    leave(0)
    try:
        x.histc(2, 0, 4)
    except torch.OutOfMemoryError as error:
        print("temporary" in str(error))
    """
    assert run_on_mock_system(source) == ["1.0", "1.0", "True"]


def test_running_out_of_pinned_memory():
    with pytest.raises(RuntimeError, match="aclrtMallocHost: out of memory"):
        torch.empty(2 * torch.npu.mem_get_info()[1], dtype=torch.uint8, pin_memory=True)
    assert torch.ones(2).pin_memory().tolist() == [1, 1]


@pytest.mark.parametrize("wait", [lambda _: torch.npu.synchronize(), lambda x: x[0, 0].item()])
def test_a_bad_index(wait):
    table, indices = torch.ones(5, 2, device="npu"), torch.tensor([1, 9], device="npu")
    with pytest.raises(RuntimeError, match=r"aclnnEmbedding.*indices holds 9.*0\.\.4"):
        wait(torch.nn.functional.embedding(indices, table))
    assert still_works()


def test_an_operator_refuses_its_arguments():
    with pytest.raises(RuntimeError, match=r"aclnnInplaceAdd\w*: .*\(3\).*expected"):
        torch.ones(2, device="npu").add_(torch.ones(3, device="npu"))
    assert still_works()


def test_an_operator_that_foothill_lacks_is_named():
    import torch_npu

    x = torch.ones(4, 8, dtype=torch.float16, device="npu")
    with pytest.raises(RuntimeError, match=r"aclnnMoeGatingTopKSoftmax\w*: Foothill does not have"):
        torch_npu.npu_moe_gating_top_k_softmax(x, None, 2)
    assert still_works()


def distance_gradient(x):
    torch.cdist(x.requires_grad_(), x, p=1).square().sum().backward()


@pytest.mark.parametrize(
    "name, call",
    [
        ("DynamicRNNV2", lambda x: torch.nn.LSTMCell(16, 16).npu()(x[0])),
        ("DynamicRNN", lambda x: torch.nn.LSTM(16, 16, 2).npu()(x)),
        ("DynamicRNN", lambda x: torch.nn.LSTM(16, 16).npu().bfloat16()(x.bfloat16())),
        ("DynamicGRUV2", lambda x: torch.nn.GRU(16, 16).npu().bfloat16()(x.bfloat16())),
        ("CdistGrad", distance_gradient),
        ("Conv3D", lambda x: torch._C._nn.slow_conv3d(x[None, None], x[None, None], x.shape)),
    ],
)
def test_so_is_one_that_needs_the_graph_compiler(name, call):
    with pytest.raises(RuntimeError, match=f"the operator {name} needs the graph compiler"):
        call(torch.ones(3, 2, 16, device="npu"))
    assert still_works()


@pytest.mark.parametrize("options", [(), ("--check",)])
def test_ctrl_c_ends_a_busy_script(start, script, options):
    source = """
    x = torch.rand(256, 256, device="npu", requires_grad=True)
    for step in range(10**9):
        (x @ x).softmax(0).sum().backward()
        if step == 5:
            print("busy", flush=True)
    """
    # A script's background job ignores SIGINT, and its children would too.
    with start("env", "--default-signal", "foothill", "run", *options, script(source)) as process:
        try:
            assert process.stdout.readline() == "busy\n"
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == -signal.SIGINT
    assert errors.rstrip().endswith("KeyboardInterrupt")


def test_it_has_only_a_few_long_operators_to_wait_for():
    x = torch.ones(2048, 2048, device="npu")
    first = torch.npu.Event()
    for step in range(10):
        x @ x
        if step == 0:
            first.record()
    assert first.query()


@pytest.mark.parametrize("pin_memory", [False, True])
def test_a_data_loader_forks_its_workers_while_the_device_is_in_use(pin_memory):
    total = torch.zeros(4, dtype=torch.int64, device="npu")
    loader = torch.utils.data.DataLoader(range(40), 4, num_workers=2, pin_memory=pin_memory)
    for batch in loader:
        total += batch.to("npu", non_blocking=True)
    assert total.tolist() == [180, 190, 200, 210]


def test_a_worker_that_uses_the_device_gets_an_exception():
    x = torch.ones(2, device="npu")
    loader = torch.utils.data.DataLoader([0], num_workers=1, collate_fn=lambda _: (x + x).cpu())
    with pytest.raises(RuntimeError, match="fork"):
        list(loader)
    assert still_works()


@pytest.mark.parametrize("options", [(), ("--check",)])
def test_a_script_may_end_with_queued_work_and_live_tensors(run, options):
    source = """
    x = torch.rand(1024, 1024, device="npu")
    pinned = torch.empty(1024, 1024).pin_memory()
    with torch.npu.stream(torch.npu.Stream()):
        y = torch.ones(1024, 1024, device="npu").softmax(0)
    pinned.copy_(x @ x, non_blocking=True)
    raise SystemExit(3)
    """
    assert "foothill" not in run(source, *options, status=3).stderr.lower()
