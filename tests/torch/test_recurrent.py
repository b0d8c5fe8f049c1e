"""Recurrent networks, whose gradients must fit what their forward passes save."""

import copy

import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from torch.testing import assert_close


def results_and_gradients(network, x, lengths):
    x = x.detach().requires_grad_(lengths is None)
    if lengths is None:
        out, states = network(x)
    else:
        out, states = network(pack_padded_sequence(x, lengths))
        out = pad_packed_sequence(out)[0]
    results = [out, *states] if isinstance(states, tuple) else [out, states]
    leaves = [leaf for leaf in (x, *network.parameters()) if leaf.requires_grad]
    return [*results, *torch.autograd.grad(sum(t.sin().sum() for t in results), leaves)]


@pytest.mark.parametrize(
    ("kind", "options", "lengths"),
    [
        (torch.nn.LSTM, {"batch_first": True}, None),
        (torch.nn.LSTM, {"bias": False, "num_layers": 2}, None),
        (torch.nn.LSTM, {"bias": False, "bidirectional": True}, [4, 3, 1]),
        (torch.nn.GRU, {"num_layers": 3, "bidirectional": True}, None),
    ],
)
def test_training(kind, options, lengths):
    network, x = kind(5, 7, **options), torch.randn(4, 3, 5)
    found = results_and_gradients(copy.deepcopy(network).npu(), x.npu(), lengths)
    assert_close(found, results_and_gradients(network, x, lengths), check_device=False)
