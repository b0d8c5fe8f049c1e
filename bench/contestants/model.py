"""A model from `transformers`, with random weights, on the CPU device or through torch-npu."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
import transformers as tf

from contestants import Prepared
from inputs import Array
from workloads import Workload

DEVICE = os.environ["FOOTHILL_BENCH_TORCH_DEVICE"]
PROMPT_TOKENS, NEW_TOKENS = 8, 16

Batch = dict[str, torch.Tensor]


def version() -> str:
    torch.zeros(1, device=DEVICE)  # so that starting the device does not count as a model's memory
    return f"transformers {tf.__version__}"


def text(words: int) -> Batch:
    tokens = torch.randint(words, (2, 128))
    return {"input_ids": tokens, "labels": tokens}


def images(count: int) -> Batch:
    return {"pixel_values": torch.randn(count, 3, 224, 224), "labels": torch.arange(count) % 2}


def gpt2() -> tuple[tf.PreTrainedModel, Batch]:
    config = tf.GPT2Config()
    return tf.GPT2LMHeadModel(config), text(config.vocab_size)


def llama() -> tuple[tf.PreTrainedModel, Batch]:
    """In the shape of SmolLM2-135M."""
    config = tf.LlamaConfig.from_dict(
        {"vocab_size": 49152, "hidden_size": 576, "intermediate_size": 1536}
        | {"num_hidden_layers": 30, "num_attention_heads": 9, "num_key_value_heads": 3}
        | {"tie_word_embeddings": True}
    )
    return tf.LlamaForCausalLM(config), text(config.vocab_size)


def resnet18() -> tuple[tf.PreTrainedModel, Batch]:
    config = tf.ResNetConfig(layer_type="basic", depths=[2] * 4, hidden_sizes=[64, 128, 256, 512])
    return tf.ResNetForImageClassification(config), images(8)


def vit() -> tuple[tf.PreTrainedModel, Batch]:
    """In the shape of ViT-S/16."""
    config = tf.ViTConfig(hidden_size=384, num_attention_heads=6, intermediate_size=1536)
    return tf.ViTForImageClassification(config), images(4)


MODELS = {"GPT-2": gpt2, "Llama": llama, "ResNet-18": resnet18, "ViT": vit}


def prepare(workload: Workload, _folder: Path) -> Prepared:
    torch.manual_seed(0)
    model, batch = MODELS[workload.model]()
    model = torch.nn.Module.to(model, DEVICE).train(workload.task == "training step")
    batch = {name: value.to(DEVICE) for name, value in batch.items()}
    features = {name: value for name, value in batch.items() if name != "labels"}
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5)
    autocast = torch.autocast(DEVICE, torch.bfloat16, enabled=workload.autocast)

    def forward() -> torch.Tensor:
        with torch.no_grad(), autocast:
            logits: torch.Tensor = model(**features).logits
        return logits

    def generate() -> torch.Tensor:
        prompt = batch["input_ids"][:1, :PROMPT_TOKENS]
        lengths = {"min_new_tokens": NEW_TOKENS, "max_new_tokens": NEW_TOKENS}
        with autocast:
            tokens: torch.Tensor = model.generate(
                prompt, attention_mask=torch.ones_like(prompt), pad_token_id=0, **lengths
            )
        return tokens

    def train() -> torch.Tensor:
        with autocast:
            loss: torch.Tensor = model(**batch).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.detach()

    tasks = {"forward": forward, "generation": generate, "training step": train}
    step: Callable[[], torch.Tensor] = tasks[workload.task]

    def repeat(count: int) -> None:
        for _ in range(count):
            step()
        getattr(torch, DEVICE).synchronize()

    def read(_ranges: list[slice]) -> Array:
        return np.asarray(step().flatten()[:4096].float().cpu())

    return Prepared(repeat, read)
