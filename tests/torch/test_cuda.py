"""Training on the CUDA back end, in the emulator that `make test-torch` builds."""

import os
from pathlib import Path

import pytest

STEP = """
    import copy, ctypes, models

    def step(model, batch, device):
        model = copy.deepcopy(model).to(device).train()
        output = model(**{{name: value.to(device) for name, value in batch.items()}})
        output.loss.backward()
        results = {{"loss": output.loss, "logits": output.logits}}
        results |= {{f"{{name}}.grad": its.grad.clone() for name, its in model.named_parameters()}}
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        torch.optim.{optimizer}.step()
        return {{name: its.detach().cpu() for name, its in (results | model.state_dict()).items()}}

    torch.manual_seed(0)
    model, batch = models.{model}(0.0)
    torch.testing.assert_close(
        step(model, batch, "npu"), step(model, batch, "cpu"), rtol=1e-4, atol=2e-6
    )
    name = ctypes.CDLL("libascendcl.so").foothillGetBackendName
    name.restype = ctypes.c_char_p
    assert name() == b"cuda"
"""


# AdamW's usual epsilon would magnify the rounding errors of gradients that are really 0.
@pytest.mark.parametrize(
    "model, optimizer",
    [
        ("gpt2", "AdamW(model.parameters(), lr=3e-3, eps=1e-4)"),
        ("llama", "AdamW(model.parameters(), lr=3e-3, eps=1e-4, fused=True)"),
        ("resnet", "SGD(model.parameters(), lr=0.05, momentum=0.9, weight_decay=1e-4)"),
    ],
    ids=["gpt2", "llama", "resnet"],
)
def test_a_training_step_matches_the_cpu_device(run, model, optimizer):
    # PyTorch has loaded the real cuBLASLt, which the back end would otherwise take.
    libraries = dict.fromkeys(
        ("FOOTHILL_CUDA_LIBRARY", "FOOTHILL_CUBLASLT"), os.environ["FOOTHILL_TEST_EMULATOR"]
    )
    script = STEP.format(model=model, optimizer=optimizer)
    run(script, "--strict", "--backend", "cuda", PYTHONPATH=str(Path(__file__).parent), **libraries)
