// Copies and fills are CUDA's own, with two exceptions. CUDA's cannot be stopped, so under a guard
// a kernel writes the target. And host memory that CUDA would refuse or wait for is staged: in
// stream order, a callback moves each piece of it through the stream's pinned block.

#include "cuda/copies.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "cuda/dispatch.h"
#include "cuda/snapshots.h"

namespace foothill::cuda {
namespace {

// One side of a copy.
struct ByteRows {
  ByteRows Part(size_t row, size_t height, size_t column, size_t width) const {
    return {start + row * pitch + column, height, width, pitch};
  }
  ByteRows PackedAt(std::byte* address) const { return {address, rows, count, count}; }
  size_t Bytes() const { return rows * count; }
  // Whether it consists of aligned words of 8 bytes.
  bool IsWords() const { return (reinterpret_cast<uintptr_t>(start) | count | pitch) % 8 == 0; }

  View AsView(int slot, DType dtype) const {
    const auto elements = [&](size_t bytes) { return static_cast<int64_t>(bytes) / SizeOf(dtype); };
    const Shape shape{2, {static_cast<int64_t>(rows), elements(count)}};
    return {"a copy", slot,  dtype,
            0,        shape, {rows > 1 ? elements(pitch) : 0, shape[1] > 1 ? 1 : 0}};
  }

  std::byte* start;
  size_t rows;
  size_t count;
  size_t pitch;
};

ByteRows SideOf(const CopyBytes& copy, const void* start, size_t pitch) {
  return {static_cast<std::byte*>(const_cast<void*>(start)), copy.rows, copy.count,
          copy.rows > 1 ? pitch : copy.count};
}

cudaPointerAttributes AttributesOf(const void* address) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess) attributes = {};
  return attributes;
}

bool IsOnHost(const ByteRows& side) {
  const cudaMemoryType type = AttributesOf(side.start).type;
  return type == cudaMemoryTypeUnregistered || type == cudaMemoryTypeHost;
}

// The memory of a peer counts as out of reach, since a range may cover the mappings of several.
bool KernelsCanUse(const Submission& submission, const ByteRows& side) {
  const auto can_use = [&](const std::byte* address) {
    const cudaPointerAttributes attributes = AttributesOf(address);
    return attributes.devicePointer == address && (attributes.type != cudaMemoryTypeDevice ||
                                                   attributes.device == submission.facts().ordinal);
  };
  return can_use(side.start) && can_use(side.start + (side.rows - 1) * side.pitch + side.count - 1);
}

cudaError_t CopyByCuda(const Submission& submission, const ByteRows& to, const ByteRows& from) {
  return to.rows == 1 ? cudaMemcpyAsync(to.start, from.start, to.count, cudaMemcpyDefault,
                                        submission.handle())
                      : cudaMemcpy2DAsync(to.start, to.pitch, from.start, from.pitch, to.count,
                                          to.rows, cudaMemcpyDefault, submission.handle());
}

Status CopyByCallback(Submission& submission, const ByteRows& to, const ByteRows& from) {
  const auto move = [to, from] {
    for (size_t row = 0; row < to.rows; ++row) {
      std::memcpy(to.start + row * to.pitch, from.start + row * from.pitch, to.count);
    }
  };
  return submission.stream().keeper().AddCall(move, submission.handle());
}

Status RunGuardedStep(Submission& submission, const Step& step, std::vector<std::byte*> addresses) {
  Launch launch = {std::make_shared<Plan>(), std::move(addresses)};
  Commands commands(submission, launch, submission.guard());
  RecordSteps(commands, {&step, 1});
  return commands.Submit();
}

// Calls write(rows), which queues a kernel. A target that kernels cannot use is fetched and sent
// back, so it keeps its bytes if the kernel is stopped.
template <class Write>
Status WriteByKernel(Submission& submission, const ByteRows& to, const Write& write) {
  if (KernelsCanUse(submission, to)) return write(to);
  Memory temporary;
  FOOTHILL_TRY(submission.Allocate(to.Bytes(), &temporary));
  const ByteRows near = to.PackedAt(temporary.get());
  FOOTHILL_TRY(Check("a copy", CopyByCuda(submission, near, to)));
  FOOTHILL_TRY(write(near));
  return Check("a copy", CopyByCuda(submission, to, near));
}

Status CopyByKernel(Submission& submission, const ByteRows& to, ByteRows from) {
  Memory temporary;
  if (!KernelsCanUse(submission, from)) {
    FOOTHILL_TRY(submission.Allocate(from.Bytes(), &temporary));
    FOOTHILL_TRY(Check("a copy", CopyByCuda(submission, from.PackedAt(temporary.get()), from)));
    from = from.PackedAt(temporary.get());
  }
  return WriteByKernel(submission, to, [&](const ByteRows& near) {
    const DType dtype = near.IsWords() && from.IsWords() ? DType::kInt64 : DType::kUint8;
    const Step step(Copy{}, {from.AsView(0, dtype)}, {near.AsView(1, dtype)});
    return RunGuardedStep(submission, step, {from.start, near.start});
  });
}

bool IsGuarded(const Submission& submission) { return submission.guard().findings != nullptr; }

// A side that is `staged` is host memory.
Status CopyInPieces(Submission& submission, const ByteRows& to, bool to_is_staged,
                    const ByteRows& from, bool from_is_staged) {
  std::span<std::byte> block;
  FOOTHILL_TRY(submission.stream().GetBounceBlock(&block));
  const auto copy_piece = [&](const ByteRows& target, const ByteRows& source) {
    const ByteRows bounce = source.PackedAt(block.data());
    FOOTHILL_TRY(from_is_staged ? CopyByCallback(submission, bounce, source)
                                : Check("a copy", CopyByCuda(submission, bounce, source)));
    if (to_is_staged) return CopyByCallback(submission, target, bounce);
    return IsGuarded(submission) ? CopyByKernel(submission, target, bounce)
                                 : Check("a copy", CopyByCuda(submission, target, bounce));
  };
  const size_t most_columns = std::min(to.count, block.size());
  const size_t most_rows = block.size() / most_columns;
  for (size_t row = 0; row < to.rows; row += most_rows) {
    const size_t height = std::min(most_rows, to.rows - row);
    for (size_t column = 0; column < to.count; column += most_columns) {
      const size_t width = std::min(most_columns, to.count - column);
      FOOTHILL_TRY(
          copy_piece(to.Part(row, height, column, width), from.Part(row, height, column, width)));
    }
  }
  return {};
}

// Only ordinary memory can lie partly in a registered range, and its copies have no guard.
Status CopyApart(Submission& submission, const ByteRows& to, const ByteRows& from) {
  if (IsGuarded(submission)) return CopyByKernel(submission, to, from);
  const cudaError_t result = CopyByCuda(submission, to, from);
  if (result == cudaErrorInvalidValue && (IsOnHost(to) || IsOnHost(from))) {
    return CopyInPieces(submission, to, IsOnHost(to), from, IsOnHost(from));
  }
  return Check("a copy", result);
}

}  // namespace

Status QueueCopy(Submission& submission, const CopyBytes& copy) {
  if (copy.Bytes() == 0) return {};
  const ByteRows to = SideOf(copy, copy.to, copy.to_pitch);
  const ByteRows from = SideOf(copy, copy.from, copy.from_pitch);
  if (IsPageable(copy.snapshot)) return CopyInPieces(submission, to, false, from, true);
  if (!copy.MayOverlap()) return CopyApart(submission, to, from);
  Memory temporary;
  FOOTHILL_TRY(submission.Allocate(copy.Bytes(), &temporary));
  FOOTHILL_TRY(CopyApart(submission, from.PackedAt(temporary.get()), from));
  return CopyApart(submission, to, from.PackedAt(temporary.get()));
}

Status QueueFill(Submission& submission, const FillBytes& fill) {
  if (fill.count == 0) return {};
  if (!IsGuarded(submission)) {
    FOOTHILL_CUDA_TRY(cudaMemsetAsync, fill.to, fill.value, fill.count, submission.handle());
    return {};
  }
  const ByteRows to = {static_cast<std::byte*>(fill.to), 1, fill.count, fill.count};
  return WriteByKernel(submission, to, [&](const ByteRows& near) {
    const uint64_t ones = near.IsWords() ? UINT64_MAX / 0xFF : 1;
    const Step step(Fill{Scalar::Integer(static_cast<int64_t>(ones * fill.value))}, {},
                    {near.AsView(0, near.IsWords() ? DType::kInt64 : DType::kUint8)});
    return RunGuardedStep(submission, step, {near.start});
  });
}

}  // namespace foothill::cuda
