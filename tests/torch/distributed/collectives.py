"""One rank's check of every collective, in each dtype that torch-npu allows. torchrun starts it."""

import torch
import torch.distributed as dist
import torch_npu.distributed as npu_dist
from torch.distributed import ReduceOp

REDUCED = [torch.int8, torch.int16, torch.int32, torch.int64]
REDUCED += [torch.float16, torch.bfloat16, torch.float32]
MOVED = [*REDUCED, torch.bool, torch.uint8, torch.float64]
MOVED += [torch.uint16, torch.uint32, torch.uint64, torch.float8_e4m3fn, torch.float8_e5m2]
REDUCTIONS = {
    ReduceOp.SUM: torch.sum,
    ReduceOp.PRODUCT: torch.prod,
    ReduceOp.MAX: torch.amax,
    ReduceOp.MIN: torch.amin,
}

dist.init_process_group("hccl")
rank, size = dist.get_rank(), dist.get_world_size()
torch.npu.set_device(dist.get_node_local_rank())
RANKS = range(size)
LAST = size - 1


def values(owner, count, dtype, salt=0):
    """Small integers, whose sums and products are exact in every dtype."""
    generator = torch.Generator().manual_seed(100 * owner + salt)
    low, high = -3 if dtype.is_signed else 0, 2 if dtype is torch.bool else 4
    return torch.randint(low, high, (count,), generator=generator).to(dtype)


def own(count, dtype, salt=0):
    return values(rank, count, dtype, salt).npu()


def blank(count, dtype):
    return torch.full((count,), 99).to(dtype).npu()


def reduced(count, dtype, op, salt=0, ranks=RANKS):
    stack = torch.stack([values(owner, count, dtype, salt).long() for owner in ranks])
    return REDUCTIONS[op](stack, 0).to(dtype)


def expect(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=0, atol=0, check_device=False)


def all_reduce_and_reduce(dtype, op):
    dist.all_reduce(x := own(1001, dtype), op)
    expect(x, reduced(1001, dtype, op))
    dist.reduce(x := own(33, dtype), LAST, op)
    expect(x, reduced(33, dtype, op) if rank == LAST else values(rank, 33, dtype))


def reduce_scatter(dtype, op):
    dist.reduce_scatter_single(x := blank(17, dtype), own(17 * size, dtype), op)
    expect(x, reduced(17 * size, dtype, op).chunk(size)[rank])
    for counts in ([5] * size, [peer + 1 for peer in RANKS]):
        parts = [own(counts[peer], dtype, peer) for peer in RANKS]
        dist.reduce_scatter(x := blank(counts[rank], dtype), parts, op)
        expect(x, reduced(counts[rank], dtype, op, rank))


def broadcast_scatter_and_gather(dtype):
    dist.broadcast(x := own(1001, dtype), LAST)
    expect(x, values(LAST, 1001, dtype))
    parts = [own(9, dtype, peer) for peer in RANKS] if rank == LAST else None
    dist.scatter(x := blank(9, dtype), parts, LAST)
    expect(x, values(LAST, 9, dtype, rank))
    parts = [blank(9, dtype) for _ in RANKS] if rank == LAST else None
    dist.gather(own(9, dtype), parts, LAST)
    expect(parts, [values(peer, 9, dtype) for peer in RANKS] if rank == LAST else None)


def all_gather(dtype):
    dist.all_gather_single(x := blank(17 * size, dtype), own(17, dtype))
    expect(x, torch.cat([values(peer, 17, dtype) for peer in RANKS]))
    for counts in ([5] * size, [peer + 1 for peer in RANKS]):
        parts = [blank(count, dtype) for count in counts]
        dist.all_gather(parts, own(counts[rank], dtype))
        expect(parts, [values(peer, counts[peer], dtype) for peer in RANKS])


def all_to_all(dtype):
    dist.all_to_all_single(x := blank(4 * size, dtype), own(4 * size, dtype))
    expect(x, torch.cat([values(peer, 4 * size, dtype).chunk(size)[rank] for peer in RANKS]))
    sent = [own(rank + 2 * peer, dtype, peer) for peer in RANKS]
    expected = [values(peer, peer + 2 * rank, dtype, rank) for peer in RANKS]
    splits = [[len(part) for part in side] for side in (expected, sent)]
    dist.all_to_all_single(x := blank(sum(splits[0]), dtype), torch.cat(sent), *splits)
    expect(x, torch.cat(expected))
    dist.all_to_all(parts := [blank(count, dtype) for count in splits[0]], sent)
    expect(parts, expected)


def uneven(dtype):
    counts = [2 * peer + 1 for peer in RANKS]
    x = blank(sum(counts), dtype)
    npu_dist.all_gather_into_tensor_uneven(x, own(counts[rank], dtype), counts)
    expect(x, torch.cat([values(peer, counts[peer], dtype) for peer in RANKS]))
    if dtype in REDUCED:
        x = blank(counts[rank], dtype)
        npu_dist.reduce_scatter_tensor_uneven(x, own(sum(counts), dtype), counts)
        expect(x, reduced(sum(counts), dtype, ReduceOp.SUM).split(counts)[rank])


def send_and_receive(dtype):
    if rank > 0:
        dist.recv(x := blank(1001, dtype), rank - 1)
        expect(x, values(rank - 1, 1001, dtype))
    if rank < LAST:
        dist.send(own(1001, dtype), rank + 1)
    before, after = (rank - 1) % size, (rank + 1) % size
    x = blank(7, dtype)
    batch = [dist.P2POp(dist.isend, own(7, dtype), after), dist.P2POp(dist.irecv, x, before)]
    for work in dist.batch_isend_irecv(batch):
        work.wait()
    expect(x, values(before, 7, dtype))


def the_rest():
    dist.barrier()
    dist.all_reduce(x := own(5, torch.float32) * size, ReduceOp.AVG)
    expect(x, reduced(5, torch.float32, ReduceOp.SUM))

    tensors = [own(300_000, torch.float32, salt) for salt in range(4)]
    for work in [dist.all_reduce(x, async_op=True) for x in tensors]:
        work.wait()
    expect(tensors, [reduced(300_000, torch.float32, ReduceOp.SUM, salt) for salt in range(4)])

    ends = dist.new_group([0, LAST])
    if rank in (0, LAST):
        dist.all_reduce(x := own(5, torch.float32), group=ends)
        expect(x, reduced(5, torch.float32, ReduceOp.SUM, ranks=(0, LAST)))

    dist.all_gather_object(objects := [None] * size, {"rank": rank})
    assert objects == [{"rank": peer} for peer in RANKS]


for op in REDUCTIONS:
    for dtype in [*REDUCED, torch.bool, torch.uint8]:
        all_reduce_and_reduce(dtype, op)
    for dtype in REDUCED:
        reduce_scatter(dtype, op)
for dtype in MOVED:
    for check in (broadcast_scatter_and_gather, all_gather, all_to_all, uneven, send_and_receive):
        check(dtype)
# The client passes complex numbers as pairs in these, and refuses them in some others.
for check in (all_gather, all_to_all):
    check(torch.complex64)
dist.all_reduce(x := own(5, torch.complex64) * 1j)
expect(x, sum(values(peer, 5, torch.complex64) for peer in RANKS) * 1j)
the_rest()
dist.destroy_process_group()
print(f"rank {rank} passed")
