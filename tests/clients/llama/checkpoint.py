"""Reads a model's files from a folder or from Hugging Face, or makes up a random one."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import huggingface_hub
import numpy as np
import safetensors
from numpy.typing import NDArray

RANDOM = "random"

Json = dict[str, Any]
Weights = dict[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Checkpoint:
    name: str
    config: Json
    tokenizer: Json
    weights: Weights  # under the names of `transformers`


def read_file(model: str, name: str) -> bytes:
    if Path(model).is_dir():
        return Path(model, name).read_bytes()
    return Path(huggingface_hub.hf_hub_download(model, name)).read_bytes()


def to_floats(name: str, tensor: Json) -> NDArray[np.float32]:
    if tensor["dtype"] == "BF16":
        values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
    elif dtype := {"F16": "<f2", "F32": "<f4"}.get(tensor["dtype"]):
        values = np.frombuffer(tensor["data"], dtype).astype(np.float32)
    else:
        raise ValueError(f"{name} is {tensor['dtype']}; expected BF16, F16 or F32")
    return values.reshape(tensor["shape"])


def random_checkpoint() -> Checkpoint:
    """In the shape of SmolLM2-135M. Its tokens are bytes and pairs of bytes."""
    words, width, inner, shared, layers = 49152, 576, 1536, 192, 30
    config = {
        **{"model_type": "llama", "num_hidden_layers": layers, "max_position_embeddings": 8192},
        **{"hidden_size": width, "intermediate_size": inner, "rms_norm_eps": 1e-5},
        **{"num_attention_heads": 9, "num_key_value_heads": 3, "rope_theta": 1e5},
        **{"bos_token_id": 0, "eos_token_id": 0},
    }
    letters = list(gguf.vocab.bytes_to_unicode().values())
    pairs = [(a, b) for a in letters for b in letters][: words - len(letters)]
    ids = {token: number for number, token in enumerate(letters + [a + b for a, b in pairs])}
    tokenizer = {"model": {"vocab": ids, "merges": pairs}, "added_tokens": []}

    layer = {
        **dict.fromkeys(("input_layernorm", "post_attention_layernorm"), (width,)),
        **dict.fromkeys(("self_attn.q_proj", "self_attn.o_proj"), (width, width)),
        **dict.fromkeys(("self_attn.k_proj", "self_attn.v_proj"), (shared, width)),
        **dict.fromkeys(("mlp.gate_proj", "mlp.up_proj"), (inner, width)),
        "mlp.down_proj": (width, inner),
    }
    shapes = {"embed_tokens": (words, width), "norm": (width,)}
    shapes |= {f"layers.{i}.{name}": shape for i in range(layers) for name, shape in layer.items()}
    random = np.random.default_rng(0)
    weights = {
        f"model.{name}.weight": random.normal(len(shape) == 1, 0.02, shape).astype(np.float32)
        for name, shape in shapes.items()
    }
    return Checkpoint(RANDOM, config, tokenizer, weights)


def load(model: str) -> Checkpoint:
    if model == RANDOM:
        return random_checkpoint()
    config, tokenizer = (
        json.loads(read_file(model, name)) for name in ("config.json", "tokenizer.json")
    )
    tensors = sorted(safetensors.deserialize(read_file(model, "model.safetensors")))
    return Checkpoint(model, config, tokenizer, {n: to_floats(n, tensor) for n, tensor in tensors})
