// The steps that read no tensor: Fill, Iota and Literal.

#include <array>
#include <cstring>

#include "cpu/movement/drivers.h"
#include "cpu/movement/kernels.h"
#include "cpu/tile_buffer.h"
#include "cpu/tiling.h"

namespace foothill::cpu {
namespace {

DType TypeOf(const Scalar& number) {
  return number.kind == Scalar::Kind::kReal ? DType::kDouble : DType::kInt64;
}

// `element` holds zeros, which stay as the imaginary part of a complex number.
void Encode(const Kernels& kernels, const Scalar& number, DType dtype, std::byte* element) {
  if (dtype == DType::kComplex64) dtype = DType::kFloat;
  if (dtype == DType::kComplex128) dtype = DType::kDouble;
  const void* value = &number.integer;
  if (number.kind == Scalar::Kind::kReal) value = &number.real;
  const ConvertKernel convert = kernels.convert(TypeOf(number), dtype);
  if (convert != nullptr) return convert(static_cast<const std::byte*>(value), element, 1);
  std::memcpy(element, value, sizeof(double));
}

// Unsigned, since i step may wrap where start + i step does not.
void WriteIntegers(const Iota& iota, int64_t first, int64_t count, uint64_t* values) {
  const uint64_t step = iota.step.integer;
  uint64_t value = iota.start.integer + first * step;
  for (int64_t i = 0; i < count; ++i, value += step) values[i] = value;
}

}  // namespace

void Run(const Job& job, const Fill& fill) {
  const DType dtype = job.step.outputs[0].dtype;
  alignas(16) std::array<std::byte, 16> element{};
  Encode(job.kernels, fill.value, dtype, element.data());
  const CopyKernel copy = job.kernels.copy(SizeOf(dtype));
  const IterationSpace space = IterationSpace::MemoryOrder(job.step, 0);
  if (space.rank() <= 2 && space.Count() <= kGrain) {
    return copy(
        {element.data(), space[1].size, space[0].size, 0, 0},
        {job.Address(0), space[1].size, space[0].size, space[1].strides[0], space[0].strides[0]});
  }
  const Tiling tiling(job, space, true);
  job.threads.Split(tiling.Count(), tiling.Grain(), [&](int64_t begin, int64_t end, std::byte*) {
    tiling.ForEach(begin, end, [&](const auto& tiles) {
      copy({element.data(), tiles[0].rows, tiles[0].columns, 0, 0}, tiles[0]);
    });
  });
}

void Run(const Job& job, const Iota& iota) {
  constexpr int64_t kRun = 1024;
  const Axis axis = AxisOf(job.step, 0);
  std::byte* const base = job.Address(0);
  job.threads.Split(axis.size, kGrain, [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    TileBuffer buffer(job.kernels, job.step.outputs[0].dtype, TypeOf(iota.start), true,
                      TileBuffer::Pitch::kAny);
    buffer.Attach(arena, kRun);
    for (int64_t first = begin; first < end; first += kRun) {
      const Tile tile = {base + first * axis.strides[0], 1, std::min(kRun, end - first), 0,
                         axis.strides[0]};
      std::byte* const values = buffer.Target(tile).data;
      if (iota.start.kind == Scalar::Kind::kReal) {
        job.kernels.movement.iota(iota.start.real, iota.step.real, first, tile.columns,
                                  reinterpret_cast<double*>(values));
      } else {
        WriteIntegers(iota, first, tile.columns, reinterpret_cast<uint64_t*>(values));
      }
      buffer.Commit(tile);
    }
  });
}

void Run(const Job& job, const Literal& literal) {
  std::memcpy(job.Address(0), job.launch.plan->literals.data() + literal.first,
              job.step.outputs[0].shape[0] * sizeof(int64_t));
}

}  // namespace foothill::cpu
