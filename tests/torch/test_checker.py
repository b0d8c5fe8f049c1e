"""The checker's reports name lines of Python."""

import re

REPORTED = 66


def lines_of_reports(errors):
    """For each report, its kind and the lines of script.py in its stacks."""
    reports = re.split(r"^foothill: ", errors, flags=re.MULTILINE)[1:]
    return [
        (report.split(":")[0], [int(line) for line in re.findall(r"script\.py:(\d+)", report)])
        for report in reports
    ]


def test_each_missing_wait_stream_draws_a_report_with_both_lines(run):
    source = """
    def race(read):
        with torch.npu.stream(torch.npu.Stream()):
            x = torch.ones(1000, device="npu")  # 4
        read(x)  # 5
        torch.npu.synchronize()

    for _ in range(2):
        race(lambda x: x * 2)  # 9
        race(lambda x: x * 3)  # 10

    weight = torch.ones(1000, device="npu", requires_grad=True)
    factor = torch.ones(1000, device="npu")
    loss = (weight * factor).sum()
    torch.npu.synchronize()
    with torch.npu.stream(torch.npu.Stream()):
        factor.data.zero_()  # 17
    loss.backward()  # 18
    """
    errors = run(source, "--check", status=REPORTED).stderr
    assert lines_of_reports(errors) == [
        ("race", [9, 5, 9, 4, 9]),
        ("race", [10, 5, 10, 4, 10]),
        ("race", [18, 17]),
    ]
    assert "in the backward pass of:" in errors


def test_so_does_each_faulty_line_that_comes_first(run):
    source = """
    a, b = torch.zeros(1000, device="npu"), torch.zeros(1000, device="npu")
    torch.npu.synchronize()
    with torch.npu.stream(torch.npu.Stream()):
        a.add_(1)  # 5
        b.add_(1)  # 6
    results = [x * 2 for x in (a, b, a, b)]  # 7
    """
    reports = lines_of_reports(run(source, "--check", status=REPORTED).stderr)
    assert [(kind, lines[0], lines[-1]) for kind, lines in reports] == [
        ("race", 7, 5),
        ("race", 7, 6),
    ]


def test_a_fallback_may_move_its_unwritten_outputs_to_the_host(run):
    source = """
    torch.linalg.solve(torch.eye(3, device="npu"), torch.ones(3, device="npu"))
    torch.empty(3, device="npu").cpu()  # 3
    """
    errors = run(source, "--check", PYTORCH_NO_NPU_MEMORY_CACHING="1").stderr
    assert lines_of_reports(errors) == [("unwritten-copy", [3])]


def test_leaks_are_reported_on_request(run):
    errors = run('\nx = torch.ones(2, device="npu")', FOOTHILL_CHECK="1,leak").stderr
    assert "foothill: leak: " in errors


def test_a_stack_ends_at_the_test(call, tmp_path):
    source = """import torch
def test_it():
    with torch.npu.stream(torch.npu.Stream()):
        x = torch.ones(1000, device="npu")
    x * 2
"""
    (tmp_path / "test_it.py").write_text(source)
    errors = call("foothill", "run", "--check", "pytest", "--capture=no").stderr
    assert re.findall(r"^      (\S+) at ", errors, re.MULTILINE) == ["test_it", "test_it"]


def test_strict_mode_reports_the_hosts_own_accesses(run):
    source = """
    import ctypes
    result = torch.ones(1 << 20, device="npu").to("cpu", non_blocking=True)  # 3
    result.sum()  # 4
    batch = torch.ones(4096).pin_memory()
    x = batch.to("npu", non_blocking=True)  # 6
    batch.zero_()  # 7
    ctypes.c_char.from_address(x.data_ptr()).value  # 8
    """
    assert lines_of_reports(run(source, "--strict", status=REPORTED).stderr) == [
        ("pending-copy", [4, 3]),
        ("pending-copy", [7, 6]),
        ("host-access", [8]),
    ]


def test_it_is_silent_on_pinned_batches_and_a_second_device(run):
    source = """
    data = torch.utils.data.TensorDataset(torch.ones(2048, 64))
    total = torch.zeros(64, device="npu:1")
    for (batch,) in torch.utils.data.DataLoader(data, 128, pin_memory=True, num_workers=2):
        total += batch.to("npu:0", non_blocking=True).sum(0).to("npu:1")
    result = total.to("cpu", non_blocking=True)
    torch.npu.synchronize(1)
    print(result.unique().item())
    """
    result = run(source, "--strict", FOOTHILL_DEVICES="2")
    assert (result.stdout, lines_of_reports(result.stderr)) == ("2048.0\n", [])
