"""How arrays are borrowed and returned, and how the module lives in a process."""

import re
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
import torch

import foothill

HALVES = np.full((2, 3), 0.5, np.float32)
SWAPPED = np.dtype(ml_dtypes.bfloat16).newbyteorder()


@pytest.mark.parametrize("kind", [np.array, torch.tensor])
def test_results_are_of_the_callers_kind(kind):
    x = kind(HALVES)
    assert type(foothill.logit(x)) is type(x)
    assert type(foothill.nanmedian(x)) is type(x)
    assert foothill.nanmedian(x).shape == ()
    assert all(type(part) is type(x) for part in foothill.median(x, dim=0))


@pytest.mark.parametrize("kind", [np.array, torch.tensor])
def test_out_is_written_in_place_and_returned(kind):
    storage = kind(np.full((2, 6), 7, np.float32))
    out = storage[:, ::2]
    assert foothill.logit(kind(HALVES), out=out) is out
    assert storage.tolist() == [[0, 7] * 3] * 2


def test_a_strided_read_only_array_is_not_copied():
    x = np.broadcast_to(np.arange(2000, dtype=np.float32)[::2], (10_000, 1000))
    tracemalloc.start()
    assert foothill.nanmedian(x) == 998
    assert tracemalloc.get_traced_memory()[1] < 100_000
    tracemalloc.stop()


def test_numpy_bfloat16():
    result = foothill.softmax(np.zeros(4, ml_dtypes.bfloat16), 0)
    assert result.dtype == ml_dtypes.bfloat16
    assert result.tolist() == [0.25] * 4


@pytest.mark.parametrize(
    ("act", "error", "words"),
    [
        (lambda: foothill.softmax(HALVES, 2), foothill.Error, "aclnnSoftmax.*dim is 2"),
        (lambda: foothill.logit(HALVES.astype(int)), foothill.Error, "dtype INT64"),
        (lambda: foothill.logical_or(HALVES, HALVES.T), foothill.Error, "broadcasts"),
        (lambda: foothill.exponential_(HALVES.copy(), -1), foothill.Error, "lambda"),
        (lambda: foothill.kthvalue(HALVES, 4), foothill.Error, "k is 4"),
        (lambda: foothill.softmax(HALVES, 1.0), TypeError, "dim is 1.0"),
        (lambda: foothill.logit(np.ones(1, SWAPPED)), TypeError, "byte order"),
        (lambda: foothill.logit([0.5]), TypeError, "input is a list"),
        (lambda: foothill.logit(HALVES.astype(">f4")), TypeError, "byte order"),
        (lambda: foothill.logit(np.ma.array(HALVES)), TypeError, "masked"),
        (lambda: foothill.logit(torch.empty(1, device="meta")), TypeError, "on the CPU"),
        (lambda: foothill.logit(torch.ones(1, requires_grad=True)), ValueError, "detach"),
        (lambda: foothill.exponential_(np.frombuffer(bytes(8), "f4")), ValueError, "read-only"),
    ],
)
def test_bad_arguments_are_named(act, error, words):
    with pytest.raises(error, match=words):
        act()


def test_other_threads_run_during_a_call():
    x = np.ones(1 << 24, np.float32)
    turns = []
    ready = threading.Event()
    thread = threading.Thread(target=lambda: (ready.wait(), turns.append(1)))
    thread.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that only a call which releases the GIL gives up its turn
    try:
        ready.set()
        for _ in range(200):
            if not turns:
                foothill.logit(x, out=x)
        assert turns
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_get_their_own_results():
    arrays = [np.arange(size, dtype=np.float32) for size in range(1, 400_000, 9002)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(foothill.nanmedian, arrays)) == [x.size // 2 for x in arrays]


@pytest.mark.parametrize("modules", ["torch, foothill", "foothill, torch"])
def test_either_import_order_works_under_the_checker(call, modules):
    program = f"""
import {modules}
x = torch.rand(1000, 1000).T
torch.testing.assert_close(foothill.softmax(x, 0), x.softmax(0))
assert foothill.nanmedian(x.numpy()[::-1]) == x.nanmedian().item()
"""
    result = call(sys.executable, "-c", program, FOOTHILL_CHECK="1")
    assert (result.returncode, result.stderr) == (0, "")


def test_another_back_end_is_refused(call):
    program = "import foothill, numpy; foothill.logit(numpy.ones(1, 'f4'))"
    result = call(sys.executable, "-c", program, FOOTHILL_BACKEND="cuda")
    assert re.search("foothill._core.Error: .*(cuda|CUDA)", result.stderr)


def test_the_readmes_example_prints_what_it_says(call, fresh, checkout):
    (example,) = re.findall(r"```python\n(.*?)```", (checkout / "README.md").read_text(), re.S)
    result = call(fresh / "python", "-c", example)
    assert result.stdout.splitlines() == re.findall(r"print\(.*\) +# (.*)", example) != []
