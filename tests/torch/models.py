"""Tiny models from `transformers`, each with a batch, and a training loop."""

import torch
import transformers as tf

WORDS = 96


def tokens():
    return torch.randint(3, WORDS, (4, 24))


def gpt2(dropout):
    rates = dict.fromkeys(("resid_pdrop", "embd_pdrop", "attn_pdrop"), dropout)
    ends = {"bos_token_id": 1, "eos_token_id": 2}
    config = tf.GPT2Config(vocab_size=WORDS, n_embd=32, n_layer=2, n_head=4, **rates, **ends)
    ids = tokens()
    return tf.GPT2LMHeadModel(config), {"input_ids": ids, "labels": ids}


def llama(dropout):
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2}
    config = tf.LlamaConfig(vocab_size=WORDS, attention_dropout=dropout, **sizes, **heads)
    ids = tokens()
    return tf.LlamaForCausalLM(config), {"input_ids": ids, "labels": ids}


def bert(dropout):
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
    rates = dict.fromkeys(("hidden_dropout_prob", "attention_probs_dropout_prob"), dropout)
    config = tf.BertConfig(vocab_size=WORDS, num_attention_heads=4, **sizes, **rates)
    mask = torch.arange(24) < torch.tensor([[24], [20], [9], [16]])
    batch = {"input_ids": tokens(), "attention_mask": mask.long(), "labels": torch.arange(4) % 2}
    return tf.BertForSequenceClassification(config), batch


def resnet(dropout):
    sizes = {"embedding_size": 8, "hidden_sizes": [8, 16], "depths": [1, 1]}
    model = tf.ResNetForImageClassification(
        tf.ResNetConfig(layer_type="basic", num_labels=4, **sizes)
    )
    model.classifier.insert(1, torch.nn.Dropout(dropout))
    return model, {"pixel_values": torch.randn(4, 3, 32, 32), "labels": torch.arange(4)}


def adamw(parameters):
    return torch.optim.AdamW(parameters, lr=3e-3)


def sgd(parameters):
    return torch.optim.SGD(parameters, lr=0.05, momentum=0.9, weight_decay=1e-4)


def train(model, batch, device, make_optimizer, steps=20, autocast=None):
    """Yields the loss of each step. With FLOAT16, the gradients are scaled."""
    model.to(device).train()
    batch = {name: value.to(device) for name, value in batch.items()}
    optimizer = make_optimizer(model.parameters())
    scaler = torch.amp.GradScaler(device, enabled=autocast is torch.float16)
    for _ in range(steps):
        with torch.autocast(device, autocast, enabled=autocast is not None):
            loss = model(**batch).loss
        scaler.scale(loss).backward()
        scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        yield loss.item()
