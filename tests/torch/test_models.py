"""Whole models on the NPU, against PyTorch's CPU device."""

import copy
import math
import re
from pathlib import Path

import models
import pytest
import torch
import transformers

EACH_MODEL = pytest.mark.parametrize(
    "make", [models.gpt2, models.llama, models.bert, models.resnet]
)


def check_generation(model, prompt):
    options = {"max_new_tokens": 16, "min_new_tokens": 16, "pad_token_id": 0}
    greedy = model.eval().generate(prompt, do_sample=False, **options)
    model, prompt = model.to("npu"), prompt.to("npu")
    assert model.generate(prompt, do_sample=False, **options).tolist() == greedy.tolist()

    def sample(seed, top_k):
        torch.manual_seed(seed)
        settings = {"top_k": top_k, "top_p": 0.9, "temperature": 1.3}
        return model.generate(prompt, do_sample=True, **settings, **options).tolist()

    assert sample(1, 20) == sample(1, 20) != sample(2, 20)
    assert sample(3, 1) == greedy.tolist()


@pytest.mark.parametrize("make", [models.gpt2, models.llama])
def test_a_language_model_generates_the_cpus_tokens_and_samples(make):
    model, batch = make(0.0)
    # An untrained model would only repeat its last token.
    list(models.train(model, batch, "cpu", models.adamw))
    check_generation(model, batch["input_ids"][:2, :5])


@pytest.mark.parametrize("name", ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"])
def test_so_does_a_pretrained_one(full, name):
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    check_generation(model, tokenizer("The road to the summit", return_tensors="pt").input_ids)


@EACH_MODEL
@pytest.mark.parametrize("optimizer", [models.adamw, models.sgd])
def test_training_follows_the_cpus_loss(make, optimizer):
    model, batch = make(0.0)
    expected = list(models.train(copy.deepcopy(model), batch, "cpu", optimizer))
    assert list(models.train(model, batch, "npu", optimizer)) == pytest.approx(expected, abs=1e-3)
    assert expected[-1] < expected[0]


@EACH_MODEL
@pytest.mark.parametrize(
    "dropout, autocast", [(0.1, None), (0, torch.bfloat16), (0, torch.float16)]
)
def test_the_loss_falls_with_dropout_and_in_16_bits(make, dropout, autocast):
    losses = list(models.train(*make(dropout), "npu", models.adamw, autocast=autocast))
    assert all(map(math.isfinite, losses))
    assert losses[-1] < 0.8 * losses[0]


def test_the_scaler_skips_a_step_that_overflows():
    weight = torch.ones(3, device="npu", requires_grad=True)
    optimizer = torch.optim.SGD([weight], lr=1)
    scaler = torch.amp.GradScaler("npu", init_scale=2.0**16, growth_interval=1)
    for expected_weight, expected_scale in (1, 2.0**15), (0, 2.0**16):
        optimizer.zero_grad()
        scaler.scale(weight.half().float().sum()).backward()
        scaler.step(optimizer)
        scaler.update()
        assert (weight.tolist(), scaler.get_scale()) == ([expected_weight] * 3, expected_scale)


def resident_bytes():
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) << 10


def test_memory_stays_flat(request):
    steps = 1000 if request.config.getoption("--full") else 200
    run = models.train(*models.gpt2(0.1), "npu", models.adamw, 100 + steps)
    # The checker's own tables fill up in the first steps.
    sizes = [(resident_bytes(), torch.npu.memory_reserved()) for _ in run][100:]
    assert sizes[-1][0] - sizes[0][0] < 1 << 20
    assert sizes[-1][1] == sizes[0][1]


def test_the_example_fine_tunes_its_model(full, call):
    result = call("foothill", "run", "--check", Path(__file__).parents[2] / "examples/train.py")
    assert result.returncode == 0, result.stderr
    losses = [float(loss) for loss in re.findall(r"loss (\S+)", result.stdout)]
    assert losses[-1] < losses[0] / 4
    assert "The lighthouse keeper feeds the gulls" in result.stdout
