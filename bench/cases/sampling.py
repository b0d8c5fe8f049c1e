"""Random numbers with parameters in tensors, permutations and token samplers."""

from collections.abc import Iterator

from case import Case, In, Out, Sections
from cases.random_numbers import KEY, VOCABULARY

MILLION = (1024, 1024)
LOGITS = (20, VOCABULARY)

# The usual way to filter tokens in PyTorch, without a sort where k allows it.
FILTERS = """
def top_k(x, k):
    return x.masked_fill(x < x.topk(k).values[:, -1:], -torch.inf)

def top_p(x, p):
    values, order = x.sort(stable=True)
    dropped = values.softmax(-1).cumsum(-1) <= 1 - p[:, None]
    dropped[:, -1] = False
    return x.scatter(1, order, values.masked_fill_(dropped, -torch.inf))
"""


def drawn(operator: str, arguments: tuple[object, ...], pytorch: str) -> Case:
    return Case(operator, arguments, pytorch, random=True)


def draws() -> Iterator[Case]:
    out = Out("FLOAT", MILLION)
    data, fractions = In("FLOAT", MILLION), In("FLOAT", MILLION, "uniform")
    tensor_key = (In("INT64", (1,), "below 99"), In("INT64", (1,), "below 99"), 12)
    yield drawn("InplaceBernoulli", (out, 0.3, *KEY), "out.bernoulli_(0.3)")
    yield drawn("InplaceBernoulliTensor", (out, fractions, *KEY), "out.bernoulli_(x)")
    yield drawn("NormalFloatFloat", (1, 2, *KEY, out), f"torch.normal(1, 2, {MILLION}, out=out)")
    yield drawn("NormalFloatTensor", (1, fractions, *KEY, out), "torch.normal(1, x, out=out)")
    yield drawn("NormalTensorFloat", (data, 2, *KEY, out), "torch.normal(x, 2, out=out)")
    yield drawn("NormalTensorTensor", (data, fractions, *KEY, out), "torch.normal(x, y, out=out)")
    yield drawn(
        "RReluWithNoise",
        (data, out, 0.1, 0.3, True, *KEY, out),
        "(aten.rrelu_with_noise.out(x, out, 0.1, 0.3, True, out=outs[1]), out)[1]",
    )
    count = out.count
    yield drawn(
        "Randperm", (count, *KEY, Out("INT64", (count,))), f"torch.randperm({count}, out=out)"
    )
    yield drawn("StatelessExponentialTensor", (out, *tensor_key, 2), "out.exponential_(2)")


def tokens() -> Iterator[Case]:
    rows = LOGITS[:1]
    logits, out = In("FLOAT", LOGITS), Out("FLOAT", LOGITS)
    p, k = In("FLOAT", rows, "uniform"), In("INT32", rows, "below 1000")
    yield Case(
        "ApplyTopKTopP",
        (logits, None, k, out),
        "top_k(x, 500)",
        "k below 1,000",
        setup=FILTERS,
        comparable=False,
    )
    # The two differ in tokens at the border of p, where rounding decides.
    yield Case(
        "ApplyTopKTopP",
        (logits, p, None, out),
        "top_p(x, y)",
        "p alone",
        setup=FILTERS,
        comparable=False,
    )
    noise = In("FLOAT", LOGITS, "uniform")
    yield Case(
        "TopKTopPSample",
        (logits, k, p, noise, 1e-8, False, 32, Out("INT64", rows), None),
        "(top_p(x.topk(500).values, z).softmax(-1) / inputs[3][:, :500]).argmax(-1)",
        "k below 1,000",
        setup=FILTERS,
        comparable=False,
    )


SECTIONS: Sections = {"Random draws": draws, "Token samplers": tokens}
