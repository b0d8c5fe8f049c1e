"""PyTorch's optimisers, on each of their routes, against the CPU device."""

import pytest
import torch
from torch import optim
from torch.testing import assert_close

KINDS = [
    (optim.Adadelta, {}),
    (optim.Adafactor, {}),
    (optim.Adagrad, {"lr_decay": 0.1}),
    (optim.Adam, {"amsgrad": True}),
    (optim.Adamax, {}),
    (optim.AdamW, {"amsgrad": True}),
    (optim.ASGD, {}),
    (optim.NAdam, {}),
    (optim.RAdam, {}),
    (optim.RMSprop, {"centered": True, "momentum": 0.9}),
    (optim.Rprop, {}),
    (optim.SGD, {"momentum": 0.9, "nesterov": True}),
]
ROUTES = [(kind, options | {"foreach": on}) for kind, options in KINDS for on in (False, True)]
FUSED = [(optim.AdamW, {"fused": True}), (optim.SGD, {"fused": True, "momentum": 0.9})]


def descend(kind, options, starts, device):
    weights = [start.to(device, copy=True).requires_grad_() for start in starts]
    optimizer = kind(weights, lr=0.05, **options)
    for _ in range(4):
        optimizer.zero_grad()
        sum(weight.sin().sum() for weight in weights).backward()
        optimizer.step()
    return [weight.detach().cpu() for weight in weights]


@pytest.mark.parametrize("kind, options", ROUTES + FUSED)
def test_it_takes_the_cpus_steps(kind, options):
    starts = [torch.randn(5, 37), torch.randn(9)]
    assert_close(*(descend(kind, options, starts, device) for device in ("npu", "cpu")))
