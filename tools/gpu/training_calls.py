"""A training step of a model in GPT-2's shape, as a list of calls of the C interface."""

import ctypes as c
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import torch

import inputs
from case import Case, Out, Shape
from contestants import foothill
from contestants.foothill import Placed

TORCH_TYPES = {
    "FLOAT": torch.float32,
    "BFLOAT16": torch.bfloat16,
    "INT64": torch.int64,
    "BOOL": torch.bool,
}
EPS = 1e-5
ADAMW = (1e-4, 0.9, 0.999, 0.01, 1e-8)  # the rate, both betas, the decay and epsilon
MEAN, TANH, CAUSAL, IGNORED, FAR = 1, 1, 2, -100, 2**31 - 1

Gradient = Callable[[Placed], Placed]  # queues a layer's backward pass


@dataclass(frozen=True)
class Model:
    layers: int
    width: int
    heads: int
    words: int
    batch: int
    length: int


def reshaped(x: Placed, *shape: int) -> Placed:
    return Placed(replace(x.operand, shape=shape), x.address)


def transposed(x: Placed) -> Placed:
    return Placed(replace(x.operand, shape=x.operand.shape[::-1], layout="transposed"), x.address)


def download(x: Placed) -> torch.Tensor:
    values = torch.empty(x.operand.shape, dtype=TORCH_TYPES[x.operand.dtype])
    foothill.copy(values.data_ptr(), x.address, values.nbytes, foothill.DEVICE_TO_HOST)
    return values


class Step:
    """Each intermediate has memory of its own, which lasts until `close`."""

    def __init__(
        self, model: Model, dtype: str, weights: dict[str, torch.Tensor], tokens: torch.Tensor
    ) -> None:
        foothill.open_stream()
        self.model, self.dtype = model, dtype
        self.arguments = foothill.Arguments(Case("", (), ""), Path())
        self.close = self.arguments.owned.close
        self.calls: list[foothill.Call] = []
        self.weights = {name: self.upload(its, dtype) for name, its in weights.items()}
        self.gradients = {name: self.like(its) for name, its in self.weights.items()}
        self.mask = self.upload(torch.ones(model.length, model.length).triu(1), "BOOL")
        self.loss = self.new(())
        self.differentiate(
            *(self.upload(t.flatten(), "INT64") for t in (tokens[:, :-1], tokens[:, 1:]))
        )
        self.update()
        self.queue = (foothill.Call * len(self.calls))(*self.calls)

    def run(self) -> None:
        foothill.check(foothill.caller.RunInOrder(c.byref(self.queue), len(self.queue)))

    def new(self, shape: Shape, dtype: str = "") -> Placed:
        operand = Out(dtype or self.dtype, shape)
        return Placed(operand, self.arguments.upload(operand))

    def like(self, x: Placed) -> Placed:
        return self.new(x.operand.shape)

    def upload(self, values: torch.Tensor, dtype: str) -> Placed:
        x = self.new(tuple(values.shape), dtype)
        dense = values.to(TORCH_TYPES[dtype]).contiguous()
        size = inputs.bytes_of(x.operand)
        foothill.copy(x.address, dense.data_ptr(), size, foothill.HOST_TO_DEVICE)
        return x

    def call(self, operator: str, *arguments: object) -> None:
        self.arguments.case = Case(operator, arguments, "")
        self.calls.append(self.arguments.bind())

    def add(self, x: Placed, y: Placed) -> Placed:
        self.call("Add", x, y, 1.0, out := self.like(x))
        return out

    def norm(self, x: Placed, name: str) -> tuple[Placed, Gradient]:
        count, width = x.operand.shape
        names = (f"{name}.weight", f"{name}.bias")
        weights = [self.weights[its] for its in names]
        saved = [self.new((count, 1), "FLOAT") for _ in range(2)]
        self.call("LayerNorm", x, (width,), *weights, EPS, y := self.like(x), *saved)

        def backward(dy: Placed) -> Placed:
            results = (self.like(x), *(self.gradients[its] for its in names))
            self.call("LayerNormBackward", dy, x, (width,), *saved, *weights, (True,) * 3, *results)
            return results[0]

        return y, backward

    def linear(self, x: Placed, name: str) -> tuple[Placed, Gradient]:
        weight = self.weights[f"{name}.weight"]
        y = self.new((x.operand.shape[0], weight.operand.shape[0]))
        self.call("Addmm", self.weights[f"{name}.bias"], x, transposed(weight), 1, 1, y, 0)

        def backward(dy: Placed) -> Placed:
            self.call("Mm", transposed(dy), x, self.gradients[f"{name}.weight"], 0)
            self.call("ReduceSum", dy, (0,), False, self.dtype, self.gradients[f"{name}.bias"])
            self.call("Mm", dy, weight, dx := self.like(x), 0)
            return dx

        return y, backward

    def attention(self, x: Placed, name: str) -> tuple[Placed, Gradient]:
        model = self.model
        normed, norm = self.norm(x, f"{name}.norm1")
        parts, projections = zip(*(self.linear(normed, f"{name}.{p}") for p in "qkv"), strict=True)
        mixed = self.like(x)

        def split(*tensors: Placed) -> list[Placed]:
            return [reshaped(its, model.batch, model.length, model.width) for its in tensors]

        masks = (None, None, None, self.mask)
        scale = (model.width / model.heads) ** -0.5
        options = (None, scale, 1.0, FAR, 0, model.heads, "BSH", 0, CAUSAL)
        statistics = (model.batch, model.heads, model.length, 8)
        saved = (self.new(statistics, "FLOAT"), self.new(statistics, "FLOAT"), None, *split(mixed))
        self.call("FlashAttentionScore", *split(*parts), *masks, *options, *saved)
        y, output = self.linear(mixed, f"{name}.out")

        def backward(dy: Placed) -> Placed:
            results = [self.like(x) for _ in parts]
            given = (*split(*parts, output(dy)), *masks, *saved, *options)
            self.call("FlashAttentionScoreGrad", *given, *split(*results), None)
            dq, dk, dv = (its(result) for its, result in zip(projections, results, strict=True))
            return self.add(dy, norm(self.add(self.add(dq, dk), dv)))

        return self.add(x, y), backward

    def perceptron(self, x: Placed, name: str) -> tuple[Placed, Gradient]:
        normed, norm = self.norm(x, f"{name}.norm2")
        hidden, up = self.linear(normed, f"{name}.up")
        self.call("GeluV2", hidden, TANH, active := self.like(hidden))
        y, down = self.linear(active, f"{name}.down")

        def backward(dy: Placed) -> Placed:
            self.call("GeluBackwardV2", down(dy), hidden, "tanh", result := self.like(hidden))
            return self.add(dy, norm(up(result)))

        return self.add(x, y), backward

    def differentiate(self, tokens: Placed, labels: Placed) -> None:
        model, table = self.model, self.weights["words"]
        count, sequences = model.batch * model.length, (model.batch, model.length, model.width)
        self.call("Embedding", table, tokens, x := self.new((count, model.width)))
        self.call("InplaceAdd", reshaped(x, *sequences), self.weights["positions"], 1.0)
        backward = []
        for layer in range(model.layers):
            for part in (self.attention, self.perceptron):
                x, gradient = part(x, str(layer))
                backward.append(gradient)
        x, gradient = self.norm(x, "norm")
        backward.append(gradient)

        logits, logs = (self.new((count, model.words)) for _ in range(2))
        self.call("Mm", x, transposed(table), logits, 0)
        self.call("LogSoftmax", logits, 1, logs)
        classes = self.upload(torch.ones(model.words), self.dtype)
        loss = (logs, labels, classes, MEAN, IGNORED)
        self.call("NLLLoss", *loss, self.loss, total := self.new(()))
        one = self.upload(torch.ones(()), self.dtype)
        self.call("NLLLossBackward", one, *loss, total, dlogs := self.like(logs))
        self.call("LogSoftmaxBackward", dlogs, logs, 1, logits)
        self.call("Mm", transposed(logits), x, self.gradients["words"], 0)
        self.call("Mm", logits, table, dx := self.like(x), 0)
        for gradient in reversed(backward):
            dx = gradient(dx)
        positions = self.gradients["positions"]
        self.call("ReduceSum", reshaped(dx, *sequences), (0,), False, self.dtype, positions)
        self.call(
            "EmbeddingDenseBackward", dx, tokens, model.words, -1, False, own := self.like(table)
        )
        self.call("InplaceAdd", self.gradients["words"], own, 1.0)

    def update(self) -> None:
        steps = self.new((1,), "FLOAT")
        for name, weight in self.weights.items():
            state = (weight, self.like(weight), self.like(weight), None)
            self.call("ApplyAdamWV2", *state, self.gradients[name], steps, *ADAMW, False, False)
        self.call("InplaceAdds", steps, 1.0, 1.0)
