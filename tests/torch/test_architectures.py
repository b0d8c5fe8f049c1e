"""Further architectures from `transformers`, for none of which an operator was added."""

import copy
import io
import subprocess
import wave

import pytest
import torch
import transformers as tf
from models import WORDS, tokens
from torch.testing import assert_close

SIZES = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2}
ENCODER = SIZES | {"num_attention_heads": 4}
DECODER = ENCODER | {"vocab_size": WORDS, "num_key_value_heads": 2, "head_dim": 8}
SEQ2SEQ = {"vocab_size": WORDS, "d_model": 32} | {
    f"{half}_{name}": size
    for half in ("encoder", "decoder")
    for name, size in (("layers", 2), ("attention_heads", 4), ("ffn_dim", 48))
}
SPECIAL_TOKENS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}


def text():
    ids, mask = tokens(), torch.arange(24) < torch.tensor([[24], [20], [9], [16]])
    return {"input_ids": ids, "attention_mask": mask.long(), "labels": ids}


def images():
    return {"pixel_values": torch.randn(4, 3, 32, 32), "labels": torch.arange(4) % 2}


def t5():
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 4}
    config = tf.T5Config(vocab_size=WORDS, decoder_start_token_id=0, **sizes)
    return tf.T5ForConditionalGeneration(config), text()


def bart():
    return tf.BartForConditionalGeneration(tf.BartConfig(**SEQ2SEQ)), text()


def deberta():
    relative = {"relative_attention": True, "position_buckets": 8, "pos_att_type": ["c2p", "p2c"]}
    config = tf.DebertaV2Config(vocab_size=WORDS, **ENCODER, **relative)
    return tf.DebertaV2ForMaskedLM(config), text()


def qwen3():
    return tf.Qwen3ForCausalLM(tf.Qwen3Config(**DECODER)), text()


def mixtral():
    config = tf.MixtralConfig(num_local_experts=4, sliding_window=8, **DECODER)
    return tf.MixtralForCausalLM(config), text()


def mamba():
    config = tf.MambaConfig(vocab_size=WORDS, hidden_size=16, state_size=4, num_hidden_layers=2)
    return tf.MambaForCausalLM(config), text()


def vit():
    config = tf.ViTConfig(image_size=16, patch_size=8, **ENCODER)
    return tf.ViTForImageClassification(config), images() | {"interpolate_pos_encoding": True}


def swin():
    sizes = {"embed_dim": 8, "depths": [2, 2], "num_heads": [2, 4], "window_size": 4}
    config = tf.SwinConfig(image_size=32, patch_size=2, **sizes)
    return tf.SwinForImageClassification(config), images()


def convnext():
    sizes = {"num_stages": 2, "hidden_sizes": [8, 16], "depths": [1, 1]}
    config = tf.ConvNextConfig(layer_scale_init_value=0.5, **sizes)
    return tf.ConvNextForImageClassification(config), images()


def segformer():
    sizes = {"hidden_sizes": [8, 16, 16, 16], "depths": [1] * 4, "decoder_hidden_size": 16}
    config = tf.SegformerConfig(num_attention_heads=[1, 2, 2, 2], num_labels=3, **sizes)
    batch = images() | {"labels": torch.randint(3, (4, 32, 32))}
    return tf.SegformerForSemanticSegmentation(config), batch


def whisper():
    sizes = {"num_mel_bins": 16, "max_source_positions": 20, "decoder_start_token_id": 1}
    config = tf.WhisperConfig(**SEQ2SEQ, **SPECIAL_TOKENS, **sizes)
    batch = {"input_features": torch.randn(4, 16, 40), "labels": tokens()}
    return tf.WhisperForConditionalGeneration(config), batch


def wav2vec2():
    filters = {"conv_dim": (16, 16), "conv_stride": (5, 4), "conv_kernel": (10, 4)}
    positions = {"num_conv_pos_embeddings": 8, "num_conv_pos_embedding_groups": 2}
    config = tf.Wav2Vec2Config(vocab_size=WORDS, **ENCODER, **filters, **positions)
    batch = {"input_values": torch.randn(4, 800), "labels": tokens()[:, :8]}
    return tf.Wav2Vec2ForCTC(config), batch


def logits_and_gradients(model, batch, device):
    model = copy.deepcopy(model).to(device).eval()
    output = model(**{k: v.to(device) if torch.is_tensor(v) else v for k, v in batch.items()})
    output.loss.backward()
    gradients = {name: p.grad.cpu() for name, p in model.named_parameters() if p.grad is not None}
    return gradients | {"logits": output.logits.detach().cpu()}


@pytest.mark.parametrize(
    "make",
    [t5, bart, deberta, qwen3, mixtral, mamba, vit, swin, convnext, segformer, whisper, wav2vec2],
)
def test_it_gives_the_cpus_logits_and_gradients(make):
    model, batch = make()
    found, expected = (logits_and_gradients(model, batch, device) for device in ("npu", "cpu"))
    assert found.keys() == expected.keys()
    # Some gradients are 0 but for rounding, such as that of the keys' bias.
    noise = 1e-6 * max(t.abs().max() for name, t in expected.items() if name != "logits")
    for name, tensor in expected.items():
        slack = float(1e-4 * tensor.abs().max() + noise)
        assert_close(found[name], tensor, rtol=0, atol=slack, msg=f"{name}: {{}}".format)


def speech(sentence):
    """At Whisper's 16 kHz."""
    spoken = subprocess.check_output(["espeak-ng", "--stdout", "-s", "140", sentence])
    with wave.open(io.BytesIO(spoken)) as sound:
        rate, frames = sound.getframerate(), bytearray(sound.readframes(len(spoken)))
    samples = torch.frombuffer(frames, dtype=torch.int16) / 2**15
    resize = torch.nn.functional.interpolate
    return resize(samples[None, None], scale_factor=16000 / rate, mode="linear").flatten().numpy()


def test_whisper_transcribes_as_on_the_cpu(full):
    processor = tf.WhisperProcessor.from_pretrained("openai/whisper-tiny")
    model = tf.WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny")
    sound = speech("The weather is very nice today, so we will walk to the mountain.")
    features = processor(sound, sampling_rate=16000, return_tensors="pt").input_features

    def transcribe(device):
        ids = model.to(device).generate(features.to(device), language="en")
        return processor.batch_decode(ids, skip_special_tokens=True)[0]

    assert "we will walk to the mountain" in (expected := transcribe("cpu"))
    assert transcribe("npu") == expected
