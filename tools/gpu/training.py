"""Compares and times a training step in GPT-2's shape, through the C interface and in PyTorch."""

import argparse
import statistics
import sys
import time
from collections.abc import Callable

import torch
from torch.nn import functional

from training_calls import ADAMW, EPS, TORCH_TYPES, Model, Step, download

GPT2 = Model(layers=12, width=768, heads=12, words=50304, batch=4, length=1024)
TINY = Model(layers=2, width=32, heads=4, words=96, batch=2, length=24)
# Of a gradient's norm, and of the loss. The reference always computes in FLOAT.
TOLERANCES = {"FLOAT": (1e-3, 1e-4), "BFLOAT16": (0.1, 0.02)}
TURNS = 5

Weights = dict[str, torch.Tensor]


def random_weights(model: Model) -> Weights:
    width = model.width
    shapes: dict[str, tuple[int, ...]] = {"norm": (width,)}
    for layer in range(model.layers):
        shapes |= {f"{layer}.{name}": (width,) for name in ("norm1", "norm2")}
        shapes |= {f"{layer}.{name}": (width, width) for name in ("q", "k", "v", "out")}
        shapes |= {f"{layer}.up": (4 * width, width), f"{layer}.down": (width, 4 * width)}
    weights = {"words": 0.02 * torch.randn(model.words, width)}
    weights["positions"] = 0.02 * torch.randn(model.length, width)
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = 0.02 * torch.randn(shape) + (len(shape) == 1)
        weights[f"{name}.bias"] = 0.02 * torch.randn(shape[0])
    return {name: its.bfloat16().float() for name, its in weights.items()}


class PyTorchStep:
    def __init__(self, model: Model, dtype: str, weights: Weights, tokens: torch.Tensor) -> None:
        self.model, self.tokens = model, tokens
        self.weights = {
            name: its.to(tokens.device, TORCH_TYPES[dtype], copy=True).requires_grad_()
            for name, its in weights.items()
        }
        rate, first, second, decay, epsilon = ADAMW
        self.optimizer = torch.optim.AdamW(
            self.weights.values(), rate, (first, second), epsilon, decay, fused=True
        )

    def norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(x, x.shape[-1:], weight, bias, EPS)

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def run(self) -> float:
        self.optimizer.zero_grad()
        table = self.weights["words"]
        x = functional.embedding(self.tokens[:, :-1], table) + self.weights["positions"]
        for layer in range(self.model.layers):
            normed = self.norm(x, f"{layer}.norm1")
            q, k, v = (
                self.linear(normed, f"{layer}.{p}")
                .unflatten(2, (self.model.heads, -1))
                .movedim(1, 2)
                for p in "qkv"
            )
            mixed = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
            x = x + self.linear(mixed.movedim(1, 2).flatten(2), f"{layer}.out")
            hidden = self.linear(self.norm(x, f"{layer}.norm2"), f"{layer}.up")
            x = x + self.linear(functional.gelu(hidden, approximate="tanh"), f"{layer}.down")
        logits = functional.linear(self.norm(x, "norm"), table)
        loss = functional.cross_entropy(logits.flatten(0, 1), self.tokens[:, 1:].flatten())
        torch.autograd.backward(loss)
        self.optimizer.step()
        return float(loss.item())


def differences(ours: Step, theirs: PyTorchStep) -> list[str]:
    """Two steps, so that the second shows what the first did to the weights."""
    of_gradient, of_loss = TOLERANCES[ours.dtype]
    found = []
    for number in (1, 2):
        ours.run()
        loss, expected = download(ours.loss).item(), theirs.run()
        if not abs(loss - expected) <= of_loss * expected:
            found.append(f"the loss of step {number} is {loss}; expected {expected}")
        # A weight of 16 bits is too coarse to follow the reference's update.
        if number == 2 and ours.dtype != "FLOAT":
            break
        right = {n: its.grad.cpu() for n, its in theirs.weights.items() if its.grad is not None}
        # The keys' biases have no gradient but for rounding errors.
        least = 1e-3 * max(float(its.norm()) for its in right.values())
        for name, gradient in ours.gradients.items():
            error = float((download(gradient) - right[name]).norm())
            if not error <= of_gradient * max(size := float(right[name].norm()), least):
                found.append(
                    f"in step {number}, {name}'s gradient is off by {error:.3g} in {size:.3g}"
                )
    return found


def seconds_of(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--emulated", action="store_true", help="a tiny model, PyTorch on the CPU")
    emulated = parser.parse_args().emulated
    model, device = (TINY, "cpu") if emulated else (GPT2, "cuda")
    torch.manual_seed(0)
    weights = random_weights(model)
    tokens = torch.randint(model.words, (model.batch, model.length + 1))
    faults = []
    for dtype in TOLERANCES:
        ours = Step(model, dtype, weights, tokens)
        found = differences(ours, PyTorchStep(model, "FLOAT", weights, tokens.to(device)))
        faults += [f"{dtype}: {fault}" for fault in found]
        if not emulated:
            theirs = PyTorchStep(model, dtype, weights, tokens.to(device))
            turns = [(seconds_of(ours.run), seconds_of(theirs.run)) for _ in range(TURNS)]
            own, peer = (1e3 * statistics.median(side) for side in zip(*turns, strict=True))
            print(f"fact: GPT-2's step in {dtype}: {own:.1f} ms, and {peer:.1f} ms in PyTorch")
        ours.close()
    print(*reversed(faults), sep="\n")  # The summary has the last lines.
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
