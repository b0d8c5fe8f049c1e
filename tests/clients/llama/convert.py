"""Downloads SmolLM2-135M-Instruct and writes it as GGUF files.

These are f16.gguf, q8_0.gguf and q4_0.gguf. Each quantised file has a twin, such as
q4_0-as-f16.gguf, that holds the same rounded weights in f16.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import huggingface_hub
import numpy as np
import safetensors
from numpy.typing import NDArray

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

Json = dict[str, Any]
Weights = dict[str, NDArray[np.float32]]


def download(name: str) -> bytes:
    return Path(huggingface_hub.hf_hub_download(MODEL, name)).read_bytes()


def pair_halves(projection: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """The checkpoint rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    first, second = np.split(np.arange(len(projection)).reshape(heads, -1), 2, axis=1)
    return projection[np.stack([first, second], axis=-1).ravel()]


def read_weights(checkpoint: bytes, config: Json) -> Weights:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    weights = {}
    for source, tensor in sorted(safetensors.deserialize(checkpoint)):
        if tensor["dtype"] != "BF16":
            raise ValueError(f"{source} is {tensor['dtype']}; expected BF16")
        bits = np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16
        values = bits.view(np.float32).reshape(tensor["shape"])
        if ".q_proj." in source:
            values = pair_halves(values, config["num_attention_heads"])
        elif ".k_proj." in source:
            values = pair_halves(values, config["num_key_value_heads"])
        weights[names[source.removesuffix(".weight")] + ".weight"] = values
    return weights


def describe_network(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_name(MODEL)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def describe_tokenizer(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def write(
    path: Path, config: Json, tokenizer: Json, weights: Weights, kind: gguf.GGMLQuantizationType
) -> None:
    """Stores every matrix as `kind`, and the norms' vectors in f32."""
    writer = gguf.GGUFWriter(path, "llama")
    describe_network(writer, config)
    describe_tokenizer(writer, config, tokenizer)
    for name, values in weights.items():
        if values.ndim == 1:
            writer.add_tensor(name, values)
        else:
            writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def rounded(weights: Weights, kind: gguf.GGMLQuantizationType) -> Weights:
    return {
        name: values if values.ndim == 1 else gguf.dequantize(gguf.quantize(values, kind), kind)
        for name, values in weights.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)

    config = json.loads(download("config.json"))
    tokenizer = json.loads(download("tokenizer.json"))
    weights = read_weights(download("model.safetensors"), config)
    kinds = gguf.GGMLQuantizationType
    write(folder / "f16.gguf", config, tokenizer, weights, kinds.F16)
    for kind in kinds.Q8_0, kinds.Q4_0:
        stem = kind.name.lower()
        write(folder / f"{stem}.gguf", config, tokenizer, weights, kind)
        write(folder / f"{stem}-as-f16.gguf", config, tokenizer, rounded(weights, kind), kinds.F16)


if __name__ == "__main__":
    main()
