"""One rank's training of a small GPT-2 with DDP and FSDP, against one process on the CPU device."""

import copy

import torch
import torch.distributed as dist
import transformers
from torch.distributed.fsdp import FullyShardedDataParallel, fully_shard
from torch.distributed.fsdp.wrap import ModuleWrapPolicy
from torch.nn.parallel import DistributedDataParallel

STEPS = 6

dist.init_process_group("hccl")
rank, size = dist.get_rank(), dist.get_world_size()
torch.npu.set_device(dist.get_node_local_rank())

torch.manual_seed(0)
rates = dict.fromkeys(("resid_pdrop", "embd_pdrop", "attn_pdrop"), 0.0)
ends = {"bos_token_id": 1, "eos_token_id": 2}
config = transformers.GPT2Config(vocab_size=97, n_embd=32, n_layer=2, n_head=4, **rates, **ends)
untrained = transformers.GPT2LMHeadModel(config)
batches = torch.randint(3, 97, (STEPS, 12, 24))
own_batches = batches.chunk(size, 1)[rank].contiguous().npu()


def train(model, its_batches):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
    for tokens in its_batches:
        model(input_ids=tokens, labels=tokens).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    return model


def ddp(model):
    # Small buckets, so that all-reduces overlap the backward pass.
    train(DistributedDataParallel(model, bucket_cap_mb=0.02), own_batches)
    return model.state_dict()


def fsdp(model):
    policy = ModuleWrapPolicy({type(model.transformer.h[0])})
    return train(FullyShardedDataParallel(model, auto_wrap_policy=policy), own_batches).state_dict()


def fsdp2(model):
    for module in (*model.transformer.h, model):
        fully_shard(module)
    return {name: its.full_tensor() for name, its in train(model, own_batches).state_dict().items()}


expected = train(copy.deepcopy(untrained), batches).state_dict()
change = max((expected[name] - its).abs().max() for name, its in untrained.state_dict().items())
assert change > 0.01
for method in (ddp, fsdp, fsdp2):
    weights = {name: its.cpu() for name, its in method(copy.deepcopy(untrained).npu()).items()}
    torch.testing.assert_close(weights, expected, rtol=0, atol=1e-6)
    error = max((weights[name] - its).abs().max() for name, its in expected.items())
    print(f"rank {rank}: {method.__name__} is within {error:.1e} after a change of {change:.1e}")
dist.destroy_process_group()
print(f"rank {rank} passed")
