"""Losses, their gradients, and distances."""

import math
from collections.abc import Iterator

from case import Case, In, Out, Saved, Sections, Shape

SHAPE = (1024, 1024)
MEAN = 1
ONE, NUMBER = In("FLOAT", (), "constant"), Out("FLOAT", ())


def pointwise() -> Iterator[Case]:
    x, y, out = In("FLOAT", SHAPE), In("FLOAT", SHAPE, "1 x normal"), Out("FLOAT", SHAPE)
    fraction, label = In("FLOAT", SHAPE, "uniform"), In("FLOAT", SHAPE, "two-valued")
    # The gradients that PyTorch composes are taken through autograd.
    for name, arguments, loss, gradient in (
        ("L1Loss", (x, y, MEAN), "F.l1_loss(x, y)", ""),
        ("SmoothL1Loss", (x, y, MEAN, 1.0), "F.smooth_l1_loss(x, y)", "smooth_l1_loss_backward"),
        ("SoftMarginLoss", (x, y, MEAN), "F.soft_margin_loss(x, y)", "soft_margin_loss_backward"),
        (
            "BinaryCrossEntropy",
            (fraction, label, None, MEAN),
            "F.binary_cross_entropy(x, y)",
            "binary_cross_entropy_backward",
        ),
        (
            "BinaryCrossEntropyWithLogits",
            (x, label, None, None, MEAN),
            "F.binary_cross_entropy_with_logits(x, y)",
            "",
        ),
        ("KlDiv", (x, fraction, MEAN, False), f"aten.kl_div(x, y, {MEAN})", ""),
    ):
        yield Case(name, (*arguments, NUMBER), loss)
        backward = (f"{name}Backward", (ONE, *arguments, out))
        if gradient:
            pytorch = f"aten.{gradient}.grad_input(x, y, z, *{arguments[2:]}, grad_input=out)"
            yield Case(*backward, pytorch, main_input=1)
        else:
            yield by_autograd(*backward, loss.replace("(x, y", "(leaf, z"), "y")
    of_target = (ONE, x, fraction, MEAN, False, out)
    yield by_autograd("KlDivTargetBackward", of_target, f"aten.kl_div(y, leaf, {MEAN})", "z")
    pytorch = f"aten.mse_loss_backward.grad_input(x, y, z, {MEAN}, grad_input=out)"
    yield Case("MseLossBackward", (ONE, x, y, MEAN, out), pytorch, main_input=1)


def by_autograd(operator: str, arguments: tuple[object, ...], loss: str, leaf: str) -> Case:
    setup = f"leaf = {leaf}.detach().requires_grad_()\nwith torch.enable_grad(): loss = {loss}"
    pytorch = "torch.autograd.grad(loss, leaf, x, retain_graph=True)"
    return Case(operator, arguments, pytorch, main_input=1, setup=setup)


def classes() -> Iterator[Case]:
    image = (8, 21, 80, 80)
    x, target = In("FLOAT", image), In("INT64", (8, 80, 80), "below 21")
    inputs = (x, target, In("FLOAT", (21,), "constant"), MEAN, -100)
    pytorch = f"aten.nll_loss2d_forward(x, y, z, {MEAN}, -100)"
    yield Case("NLLLoss2d", (*inputs, NUMBER, Out("FLOAT", ())), pytorch)
    pytorch = f"aten.nll_loss2d_backward.grad_input(*inputs[:4], {MEAN}, -100, x, grad_input=out)"
    arguments = (ONE, *inputs, ONE, Out("FLOAT", image))
    yield Case("NLLLoss2dBackward", arguments, pytorch, main_input=1)

    shape = (32768, 32)
    labels = (In("FLOAT", shape), In("INT64", shape, "below 4"), MEAN, NUMBER, Out("FLOAT", shape))
    pytorch = f"aten.multilabel_margin_loss_forward(x, y, {MEAN})"
    yield Case("MultilabelMarginLoss", labels, pytorch, "32 classes")


def ctc(frames: int, samples: int, count: int, length: int) -> Iterator[Case]:
    # A small spread keeps the logarithms of the paths' probabilities accurate.
    x = In("FLOAT", (frames, samples, count), "0.1 x normal")
    lengths = ((frames,) * samples, (length,) * samples)
    inputs = (x, In("INT64", (samples, length), f"below {count - 1}"), *lengths)
    alphas = Out("FLOAT", (samples, frames, (2 * length + 8) // 8 * 8))
    arguments = (*inputs, count - 1, False, Out("FLOAT", (samples,)), alphas)
    note = f"{count} classes, {length} labels"
    pytorch = f"aten._ctc_loss(x, y, *{lengths}, {count - 1})"
    forward = Case("CtcLoss", arguments, pytorch, note)
    yield forward
    gradient, out = In("FLOAT", (samples,), "constant"), Out("FLOAT", x.shape)
    backward = (gradient, *inputs, Saved(0), Saved(1), count - 1, False, out)
    pytorch = f"aten._ctc_loss_backward(x, y, z, *{lengths}, *saved, {count - 1})"
    yield Case("CtcLossBackward", backward, pytorch, note, main_input=1, forward=forward)


def sequences() -> Iterator[Case]:
    yield from ctc(256, 16, 32, 60)
    yield from ctc(128, 8, 1024, 20)


def cdist(points: int, depth: int, p: float) -> Case:
    x, y = In("FLOAT", (points, depth)), In("FLOAT", (points, depth), "1 x normal")
    arguments = (x, y, p, 0, Out("FLOAT", (points, points)))
    note = f"p = {p:g}, {points} points of {depth}"
    return Case("Cdist", arguments, f"torch.cdist(x, y, float('{p}'))", note)


def cross(shape: Shape, dim: int) -> Case:
    arguments = (In("FLOAT", shape), In("FLOAT", shape, "1 x normal"), dim, Out("FLOAT", shape))
    pytorch = f"torch.linalg.cross(x, y, dim={dim}, out=out)"
    return Case("LinalgCross", arguments, pytorch, f"dim {dim}")


def distances() -> Iterator[Case]:
    yield cdist(1024, 64, 2)
    yield cdist(1024, 3, 2)
    for p in (1, 3, math.inf):
        yield cdist(128, 64, p)
    for p in (2, 3):
        forward = cdist(128, 64, p)
        x, y = forward.inputs
        arguments = (In("FLOAT", (128, 128), "uniform"), x, y, Saved(0), p, Out("FLOAT", x.shape))
        pytorch = f"aten._cdist_backward(x, y, z, {p}, saved)"
        yield Case("CdistBackward", arguments, pytorch, forward.note, forward=forward)
    pairs = (In("FLOAT", (1024, 64)), 2, Out("FLOAT", (1024 * 1023 // 2,)))
    yield Case("Pdist", pairs, "torch.pdist(x)", "1024 points of 64")
    yield cross((349525, 3), 1)
    yield cross((3, 349525), 0)


SECTIONS: Sections = {
    "Pointwise losses": pointwise,
    "Losses over classes": classes,
    "Losses over sequences": sequences,
    "Distances": distances,
}
