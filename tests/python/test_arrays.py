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
from torch._subclasses import FakeTensorMode
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx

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
        (lambda: foothill.logit(HALVES.astype(int)), foothill.Error, "dtype int64"),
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


@pytest.mark.parametrize(
    ("act", "name", "dtype"),
    [
        (lambda: foothill.logit(np.ones(2, np.int64)), "input", "int64"),
        (lambda: foothill.nanmedian(torch.ones(2).bool()), "input", "bool"),
        (lambda: foothill.exponential_(np.ones(2, np.int8)), "input", "int8"),
        (lambda: foothill.logit_backward(HALVES.astype(float), HALVES), "grad_output", "float64"),
        (lambda: foothill.logit(HALVES, out=HALVES.astype("f2")), "out", "float16"),
        (lambda: foothill.logit(np.ones(2, ml_dtypes.float8_e5m2)), "input", "float8_e5m2"),
        (lambda: foothill.logit(torch.ones(2).to(torch.float8_e4m3fn)), "input", "float8_e4m3fn"),
        (lambda: foothill.logical_not(np.ones(2, object)), "input", "object"),
    ],
)
def test_a_wrong_dtype_is_named_with_its_conversion(act, name, dtype):
    words = rf"^{name} has dtype {dtype}\b.*astype\('float32'\).*to\(torch.float32\)"
    with pytest.raises((foothill.Error, TypeError), match=words):
        act()


@pytest.mark.filterwarnings("ignore")
def test_a_tangent_is_not_lost():
    with forward_ad.dual_level():
        x = forward_ad.make_dual(torch.tensor([0.25]), torch.tensor([3.0]))
        for act in (foothill.logit, foothill.exponential_):
            with pytest.raises(ValueError, match="tangent.*detach"):
                act(x)
        assert foothill.logit(x.detach()) == torch.logit(x.detach())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "trace",
    [
        torch.jit._get_trace_graph,
        lambda function, x: make_fx(function)(x),
        lambda function, x: make_fx(function, pre_dispatch=True)(x),
    ],
)
def test_a_trace_that_would_miss_the_call_is_refused(trace):
    """The first is the tracer of torch.jit.trace, which not every PyTorch has by that name."""
    with pytest.raises(ValueError, match="being traced"):
        trace(lambda x: foothill.softmax(x, 0), torch.ones(3))


@pytest.mark.filterwarnings("ignore")
def test_a_compiled_function_makes_the_call():
    compiled = torch.compile(lambda x: foothill.softmax(x + 1, 0) * 2, backend="eager")
    for x in (torch.ones(4), torch.arange(4.0)):
        torch.testing.assert_close(compiled(x), x.softmax(0) * 2)


def fill_a_fake_tensor():
    with FakeTensorMode():
        foothill.exponential_(torch.empty(100)[10:], seed=1)


def fill_a_shrunk_tensor(size):
    x = torch.empty(1 << 20)
    part = x[10:]
    x.untyped_storage().resize_(size)
    foothill.exponential_(part, seed=1)


@pytest.mark.parametrize(
    "act",
    [
        fill_a_fake_tensor,
        lambda: fill_a_shrunk_tensor(0),
        lambda: fill_a_shrunk_tensor(64),
        lambda: torch.vmap(foothill.logit)(torch.ones(2, 3)),
        lambda: torch.func.functionalize(foothill.logit)(torch.ones(3)),
    ],
)
def test_a_tensor_without_memory_is_refused(act):
    with pytest.raises(ValueError, match="no memory of its own"):
        act()


@pytest.mark.parametrize("kind", [np.array, torch.tensor])
@pytest.mark.parametrize("median", [foothill.median, foothill.nanmedian])
def test_keepdim_keeps_every_axis_of_a_whole_median(kind, median):
    x = kind(np.arange(6, dtype=np.float32).reshape(2, 3))
    assert median(x, keepdim=True).tolist() == [[2]]
    out = kind(np.zeros((3, 3), np.float32))
    median(x, keepdims=True, out=out[1:2, 2:])
    assert out.tolist() == [[0, 0, 0], [0, 0, 2], [0, 0, 0]]
    with pytest.raises(ValueError, match=r"out has shape \(3, 3\); expected \(1, 1\)"):
        median(x, keepdim=True, out=out)


@pytest.mark.parametrize("kind", [np.array, torch.tensor])
def test_a_pair_of_values_and_indices_is_no_operand(kind):
    x = kind(np.ones((2, 4), np.float32))
    pair = foothill.nanmedian(x, 0)
    for act in (
        lambda: x - pair,
        lambda: pair / x,
        lambda: x > pair,
        lambda: x == pair,
        lambda: x != pair,
        lambda: pair == 1,
        lambda: 2 * pair,
        lambda: np.mean(pair),
        lambda: foothill.logit(pair),
    ):
        with pytest.raises(TypeError, match=r"take its \.values"):
            act()
    values, indices = pair
    assert values is pair.values is pair[0] and indices is pair.indices
    assert pair == (values, indices) and pair != () and pair != "text"


def test_numpys_argument_names_are_accepted():
    x = np.arange(6, dtype=np.float32).reshape(2, 3)
    for function in (foothill.softmax, foothill.log_softmax):
        assert np.array_equal(function(x, axis=0), function(x, 0))
    for function in (foothill.softmax_backward, foothill.log_softmax_backward):
        assert np.array_equal(function(x, x, axis=0), function(x, x, 0))
    for function in (foothill.median, foothill.nanmedian):
        assert function(x, axis=1, keepdims=True).values.tolist() == [[1], [4]]
    assert foothill.kthvalue(x, 2, axis=0, keepdims=True).values.tolist() == [[3, 4, 5]]
    with pytest.raises(TypeError, match="both dim and axis"):
        foothill.softmax(x, 0, axis=1)


def test_scalars_are_accepted():
    assert foothill.logit(HALVES[0, 0]) == 0
    assert foothill.nanmedian(np.int16(3)) == 3
    mask = np.array([True, False])
    assert foothill.logical_or(mask, True).tolist() == [True, True]
    assert foothill.logical_xor_(mask, 0.5).tolist() == [False, True]
    assert torch.equal(foothill.logical_and(1, torch.tensor(mask)), torch.tensor(mask))
    with pytest.raises(TypeError, match="input is a float32"):  # a write to it would be lost
        foothill.exponential_(HALVES[0, 0])


def test_a_random_state_is_accepted_by_the_oldest_numpy(call, fresh):
    def draw(python):
        arguments = "np.empty(3, 'f4'), generator=np.random.RandomState(5)"
        program = f"import foothill, numpy as np; print(foothill.exponential_({arguments}))"
        return call(python, "-c", program).stdout

    assert draw(fresh / "python") == draw(sys.executable) != ""


def test_python_may_exit_while_daemon_threads_are_in_a_call(call, fresh):
    program = """
import threading, numpy, foothill
def work(size, started):
    x = numpy.ones(size, "f4")
    while True:
        foothill.softmax(x, 0)
        started.set()
for size in (10, 1000, 100_000, 1_000_000):
    started = threading.Event()
    threading.Thread(target=work, args=(size, started), daemon=True).start()
    started.wait()
"""
    for _ in range(5):
        result = call(fresh / "python", "-c", program)
        assert (result.returncode, result.stderr) == (0, "")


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


def test_each_faulty_line_of_python_draws_a_report_that_names_it(call, write):
    program = """import foothill, numpy
for _ in range(2):
    foothill.logit(numpy.full(3, 2, "f4"))
    foothill.logit(numpy.full(3, 2, "f4"))
"""
    result = call(sys.executable, write("é.py", program), FOOTHILL_CHECK="nan")
    assert result.returncode == 66
    assert re.findall(r"called from:\n +<module> at .*é\.py:(\d)", result.stderr) == ["3", "4"]


def test_another_back_end_is_refused(call):
    program = "import foothill, numpy; foothill.logit(numpy.ones(1, 'f4'))"
    result = call(sys.executable, "-c", program, FOOTHILL_BACKEND="cuda")
    assert re.search("foothill._core.Error: .*(cuda|CUDA)", result.stderr)


def test_the_readmes_example_prints_what_it_says(call, fresh, checkout):
    (example,) = re.findall(r"```python\n(.*?)```", (checkout / "README.md").read_text(), re.S)
    result = call(fresh / "python", "-c", example)
    assert result.stdout.splitlines() == re.findall(r"print\(.*\) +# (.*)", example) != []
