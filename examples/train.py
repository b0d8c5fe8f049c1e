"""Fine-tunes DistilGPT2 on a few sentences, on an NPU. Nothing in this file names Foothill."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "distilbert/distilgpt2"
PROMPT = "The lighthouse keeper"
SENTENCES = [
    "The lighthouse keeper feeds the gulls at dawn and counts the ships at dusk.",
    "The ferry leaves the harbour when the fog has lifted from the bay.",
    "The baker on the quay trades two loaves for a basket of mackerel.",
    "The storm took the roof of the boathouse, but it spared the boats.",
]

tokenizer = AutoTokenizer.from_pretrained(MODEL)
tokenizer.pad_token = tokenizer.eos_token
model = AutoModelForCausalLM.from_pretrained(MODEL).to("npu")
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
batch = tokenizer(SENTENCES, padding=True, return_tensors="pt").to("npu")
labels = batch.input_ids.masked_fill(batch.attention_mask == 0, -100)

torch.manual_seed(0)
model.train()
for step in range(1, 21):
    loss = model(**batch, labels=labels).loss
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad()
    print(f"step {step:2}  loss {loss.item():.3f}")

model.eval()
prompt = tokenizer(PROMPT, return_tensors="pt").to("npu")
tokens = model.generate(**prompt, max_new_tokens=14, pad_token_id=tokenizer.eos_token_id)
print(tokenizer.decode(tokens[0]))
