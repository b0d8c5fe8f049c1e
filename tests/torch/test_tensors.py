"""The five operator families, files, printing, streams and graphs."""

import io
import json
import math

import pytest
import torch
from torch.testing import assert_close

FLOATS = pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
# The greatest distance of 100,000 right samples from their distribution, at odds of 1 in 1,000.
KOLMOGOROV_LIMIT = 1.95 / math.sqrt(100_000)


def agree(function, *tensors, **tolerances):
    found = function(*(tensor.to("npu") for tensor in tensors))
    assert_close(found, function(*tensors), equal_nan=True, check_device=False, **tolerances)


def distance_from_exponential(samples, rate):
    shares = 1 - torch.exp(-rate * samples.double().sort().values)
    return (shares - torch.linspace(0, 1, len(shares))).abs().max().item()


@FLOATS
@pytest.mark.parametrize("eps", [None, 0.125])
def test_logit(dtype, eps):
    x = torch.cat([torch.rand(997), torch.tensor([0, 1, -1, math.nan])]).to(dtype)
    # PyTorch's own 16-bit logit rounds more than once.
    assert_close(x.npu().logit(eps).cpu(), x.double().logit(eps).to(dtype), equal_nan=True)


@FLOATS
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_softmax(dtype, dim):
    agree(lambda x: x.transpose(0, 2).softmax(dim), 4 * torch.randn(5, 33, 70).to(dtype))


def test_logical_or():
    flags, numbers = torch.rand(7, 1, 30) < 0.3, torch.randint(-1, 2, (4, 30))
    agree(torch.logical_or, flags, numbers)
    agree(lambda a, b: a.float().logical_or_(b[0]), numbers, flags)


@FLOATS
def test_nanmedian(dtype):
    x = torch.randperm(240).view(8, 30).to(dtype)
    x[torch.rand(8, 30) < 0.3] = math.nan
    agree(torch.nanmedian, x)
    agree(lambda x: tuple(x.nanmedian(1)), x)


@pytest.mark.filterwarnings("ignore:ComplexHalf", "ignore:Casting complex")
@pytest.mark.parametrize("dtype", [torch.cfloat, torch.chalf, torch.half, torch.long, torch.bool])
def test_conversions_to_and_from_complex32(dtype):
    z = torch.tensor([[0, 0.1j, 2.5], [-3 + 1j, 1e3, 7.3 - 2j]])
    for source, target in (z.to(dtype), torch.chalf), (z.chalf(), dtype):
        found = torch.empty(3, 2, dtype=target, device="npu").copy_(source.npu().t())
        assert found.cpu().cfloat().tolist() == source.t().to(target).cfloat().tolist()


def test_exponential():
    first, second = (torch.empty(100_000, device="npu").exponential_(2.5).cpu() for _ in range(2))
    assert distance_from_exponential(first, 2.5) < KOLMOGOROV_LIMIT
    assert torch.corrcoef(torch.stack([first, second]))[0, 1].abs() < 0.02


def test_on_an_ascend_950_it_is_the_operator_of_that_name(run, tmp_path):
    source = """
    torch.manual_seed(5)
    torch.save(torch.empty(100_000, device="npu").exponential_(2.5).cpu(), "samples.pt")
    """
    run(source, "--check", "--trace", "trace.json", FOOTHILL_SOC_NAME="Ascend950PR_9579")
    assert distance_from_exponential(torch.load(tmp_path / "samples.pt"), 2.5) < KOLMOGOROV_LIMIT
    events = json.loads((tmp_path / "trace.json").read_text())
    (operator,) = (event for event in events if event.get("cat") == "operator")
    assert operator["name"] == "aclnnSimThreadExponential"
    assert {"lambda": 2.5, "seed": 5, "count": 100_000}.items() <= operator["args"].items()


def test_a_saved_tensor_loads_onto_its_device():
    x = torch.randn(4, 6)
    file = io.BytesIO()
    torch.save({"view": x.npu()[1:, ::2], "half": x.npu().bfloat16()}, file)
    for location, device in (None, "npu"), ("cpu", "cpu"):
        loaded = torch.load(io.BytesIO(file.getvalue()), map_location=location)
        assert loaded["view"].device.type == device
        assert_close(loaded, {"view": x[1:, ::2], "half": x.bfloat16()}, check_device=False)


@pytest.mark.parametrize(
    "x", [torch.tensor([1.5, -math.inf, math.nan]), torch.tensor([1e9, 1.0]), torch.eye(2).bool()]
)
def test_a_tensor_prints_as_on_the_cpu(x):
    assert str(x.npu()) == str(x)[:-1] + ", device='npu:0')"


def test_the_device_describes_itself():
    properties = torch.npu.get_device_properties(0)
    free, total = torch.npu.mem_get_info()
    assert (properties.name, properties.total_memory) == ("Ascend910B3", total)
    assert 0 < free < total
    assert torch.version.cann == "9.1.0"


def test_streams_and_events_order_work():
    x = torch.randn(512, 512, device="npu")
    side = torch.npu.Stream()
    begun, done = (torch.npu.Event(enable_timing=True) for _ in range(2))
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        begun.record()
        product = x @ x + torch.randint(5, 6, (512,), device="npu")
        done.record()
    torch.npu.current_stream().wait_event(done)
    assert_close((product - 5).cpu(), x.cpu() @ x.cpu(), atol=1e-3, rtol=0)
    assert done.query()
    assert begun.elapsed_time(done) > 0


def test_a_graph_replays_with_new_inputs_and_new_random_numbers():
    x, weight = torch.zeros(8, 64, device="npu"), torch.randn(64, 64, device="npu")
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        result = (x @ weight + x).softmax(-1)
        noise = torch.rand(100, device="npu")
        dropped = torch.nn.functional.dropout(result, 0.5)
    drawn = []
    for _ in range(2):
        x.copy_(torch.randn(8, 64) / 8)
        graph.replay()
        assert_close(result.cpu(), (x.cpu() @ weight.cpu() + x.cpu()).softmax(-1))
        kept = dropped != 0
        assert_close(dropped.cpu(), (2 * result * kept).cpu())
        drawn.append((noise.tolist(), kept.tolist()))
    assert all(first != second for first, second in zip(*drawn, strict=True))


@pytest.mark.parametrize(
    "dtype", [torch.uint16, torch.uint32, torch.uint64, torch.float8_e4m3fn, torch.float8_e5m2]
)
def test_dtypes_without_arithmetic_are_moved_bit_for_bit(dtype):
    bits = torch.arange(256, dtype=torch.uint8).view(4, 64)
    x = bits.view(dtype).npu()
    moved = torch.nn.functional.pad(torch.cat([x, x[::2].clone()]), (0, 0, 1, 0))
    expected = torch.cat([torch.zeros_like(bits[:1]), bits, bits[::2]])
    assert torch.equal(moved.cpu().view(torch.uint8), expected)
    with pytest.raises(RuntimeError, match="value is 1; expected 0"):
        torch.nn.functional.pad(x, (1, 0), value=1)
    with pytest.raises(RuntimeError, match="is not converted"):
        torch.empty(x.shape, device="npu").copy_(x)
