"""Flash attention and its gradient, as PyTorch's scaled_dot_product_attention calls them."""

from collections.abc import Iterator
from dataclasses import replace

from case import LARGE_ON_GPU, Case, In, Out, Saved, Sections

FAR = 2**31 - 1
FLASH = "aten._scaled_dot_product_flash_attention_for_cpu"


def both_directions(
    dtype: str, batches: int, heads: int, queries: int, keys: int, masking: str
) -> tuple[Case, Case]:
    q = In(dtype, (batches, heads, queries, 64), "1 x normal")
    kv = In(dtype, (batches, heads, keys, 64), "1 x normal")
    causal = masking == "causal"
    mask = In("BOOL", (queries, keys), "two-valued") if masking else None
    # PyTorch's kernel takes only a mask that it can add.
    setup = "bias = None"
    if masking == "masked":
        setup = "bias = torch.zeros_like(inputs[-1], dtype=x.dtype).masked_fill(inputs[-1], -1e4)"
    masks = (None, None, None, mask)
    options = (None, 0.125, 1.0, FAR, 0 if causal else FAR, heads, "BNSD", 0, 2 if causal else 0)
    statistic = Out("FLOAT", (batches, heads, queries, 8))
    note = f"{batches}x{heads} heads, {queries} queries, {keys} keys, {masking or 'no mask'}"
    # PyTorch gives no maxima, which are the first output. The gradients depend on all three.
    forward = Case(
        "FlashAttentionScore",
        (q, kv, kv, *masks, *options, statistic, statistic, None, Out(dtype, q.shape)),
        f"{FLASH}(x, y, z, 0.0, {causal}, attn_mask=bias)",
        note,
        gpu=None,
        comparable=False,
        setup=setup,
    )
    gradients = (Out(dtype, q.shape), Out(dtype, kv.shape), Out(dtype, kv.shape), None)
    dy = In(dtype, q.shape, "2 x normal")
    backward = Case(
        "FlashAttentionScoreGrad",
        (q, kv, kv, dy, *masks, Saved(0), Saved(1), None, Saved(2), *options, *gradients),
        f"{FLASH}_backward(inputs[3], x, y, z, *saved, 0.0, {causal}, attn_mask=bias)",
        note,
        gpu=None,
        forward=forward,
        setup=setup,
    )
    return forward, backward


def flash_attention() -> Iterator[Case]:
    yield from both_directions("FLOAT", 2, 12, 128, 128, "causal")
    for dtype in ("FLOAT", "BFLOAT16"):
        yield from both_directions(dtype, 2, 12, 1024, 1024, "causal")
    yield from both_directions("FLOAT", 2, 12, 512, 512, "masked")
    yield from both_directions("FLOAT", 1, 1, 4096, 4096, "")
    yield both_directions("FLOAT", 1, 12, 1, 1024, "")[0]


def large_on_gpu() -> Iterator[Case]:
    """PyTorch chooses among its kernels there, so the gradient goes through autograd."""
    attend = "F.scaled_dot_product_attention({}, is_causal=True)"
    setup = f"qkv = [t.requires_grad_() for t in inputs[:3]]; result = {attend.format('*qkv')}"
    gradient = "torch.autograd.grad(result, qkv, inputs[3], retain_graph=True)"
    for dtype in ("FLOAT", "BFLOAT16"):
        forward, backward = both_directions(dtype, 8, 12, 1024, 1024, "causal")
        forward = replace(forward, pytorch=attend.format("x, y, z"))
        yield forward.on_gpu_only(share=0)
        yield replace(backward, pytorch=gradient, forward=forward, setup=setup).on_gpu_only(share=0)


SECTIONS: Sections = {"Flash attention": flash_attention, LARGE_ON_GPU: large_on_gpu}
