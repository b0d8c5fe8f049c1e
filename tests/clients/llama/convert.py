"""Writes a GPT-2 or a Llama with a byte-level tokenizer as GGUF files.

These are f16.gguf, q8_0.gguf and q4_0.gguf. Each quantised file has a twin, such as
q4_0-as-f16.gguf, that holds the same rounded weights in f16.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray

import checkpoint
from checkpoint import Checkpoint, Json, Weights


def pair_halves(projection: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """The checkpoint rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    first, second = np.split(np.arange(len(projection)).reshape(heads, -1), 2, axis=1)
    return projection[np.stack([first, second], axis=-1).ravel()]


def llama_weights(config: Json, stored: Weights) -> Weights:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    weights = {}
    for source, values in stored.items():
        if ".q_proj." in source:
            values = pair_halves(values, config["num_attention_heads"])
        elif ".k_proj." in source:
            values = pair_halves(values, config["num_key_value_heads"])
        weights[names.get_name(source, (".weight", ".bias"))] = values
    return weights


def gpt2_weights(config: Json, stored: Weights) -> Weights:
    """Its layers' matrices are transposed, and it may also store its causal masks."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2, config["n_layer"])
    weights = {}
    for source, values in stored.items():
        if not source.endswith((".attn.bias", ".attn.masked_bias")):
            full = "transformer." + source.removeprefix("transformer.")
            name = names.get_name(source if "lm_head" in source else full, (".weight", ".bias"))
            weights[name] = np.ascontiguousarray(values.T if ".c_" in source else values)
    return weights


def describe_llama(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])
    writer.add_tokenizer_pre("smollm")


def describe_gpt2(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_block_count(config["n_layer"])
    writer.add_context_length(config["n_positions"])
    writer.add_embedding_length(config["n_embd"])
    writer.add_feed_forward_length(config.get("n_inner") or 4 * config["n_embd"])
    writer.add_head_count(config["n_head"])
    writer.add_layer_norm_eps(config["layer_norm_epsilon"])
    writer.add_tokenizer_pre("gpt-2")


@dataclass(frozen=True)
class Architecture:
    rename: Callable[[Json, Weights], Weights]
    describe: Callable[[gguf.GGUFWriter, Json], None]


ARCHITECTURES = {
    "gpt2": Architecture(gpt2_weights, describe_gpt2),
    "llama": Architecture(llama_weights, describe_llama),
}


def describe_tokenizer(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def stays_f32(name: str, values: NDArray[np.float32]) -> bool:
    """As in llama.cpp's own converter."""
    return values.ndim == 1 or name == "position_embd.weight"


def write(path: Path, model: Checkpoint, kind: gguf.GGMLQuantizationType) -> None:
    writer = gguf.GGUFWriter(path, model.config["model_type"])
    writer.add_name(model.name)
    ARCHITECTURES[model.config["model_type"]].describe(writer, model.config)
    describe_tokenizer(writer, model.config, model.tokenizer)
    for name, values in model.weights.items():
        if stays_f32(name, values):
            writer.add_tensor(name, values)
        else:
            writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def rounded(model: Checkpoint, kind: gguf.GGMLQuantizationType) -> Checkpoint:
    weights = {
        name: its if stays_f32(name, its) else gguf.dequantize(gguf.quantize(its, kind), kind)
        for name, its in model.weights.items()
    }
    return replace(model, weights=weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help=f"a name on Hugging Face, a folder, or {checkpoint.RANDOM}")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    try:
        model = checkpoint.load(options.model)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot read the model {options.model}: {error}")
    model_type = model.config.get("model_type")
    if model_type not in ARCHITECTURES:
        sys.exit(f"{options.model} is a {model_type}; expected {' or '.join(ARCHITECTURES)}")
    if model.tokenizer["model"].get("byte_fallback"):
        sys.exit(f"{options.model} has a SentencePiece tokenizer; expected a byte-level one")
    model = replace(model, weights=ARCHITECTURES[model_type].rename(model.config, model.weights))

    options.folder.mkdir(parents=True, exist_ok=True)
    kinds = gguf.GGMLQuantizationType
    write(options.folder / "f16.gguf", model, kinds.F16)
    for kind in kinds.Q8_0, kinds.Q4_0:
        stem = kind.name.lower()
        write(options.folder / f"{stem}.gguf", model, kind)
        write(options.folder / f"{stem}-as-f16.gguf", rounded(model, kind), kinds.F16)


if __name__ == "__main__":
    main()
