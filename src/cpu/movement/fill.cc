// The steps that read no tensor: Fill, Ramp and Literal.

#include <array>
#include <cstring>

#include "cpu/movement/drivers.h"
#include "cpu/movement/kernels.h"
#include "cpu/port.h"
#include "cpu/tiling.h"

namespace foothill::cpu {
namespace {

DType TypeOf(const Number& number) {
  return number.kind == Number::Kind::kReal ? DType::kDouble : DType::kInt64;
}

// `element` holds zeros, which stay as the imaginary part of a complex number.
void Encode(const Kernels& kernels, const Number& number, DType dtype, std::byte* element) {
  if (dtype == DType::kComplex64) dtype = DType::kFloat;
  if (dtype == DType::kComplex128) dtype = DType::kDouble;
  const void* value = &number.integer;
  if (number.kind == Number::Kind::kReal) value = &number.real;
  const ConvertKernel convert = kernels.convert(TypeOf(number), dtype);
  if (convert != nullptr) return convert(static_cast<const std::byte*>(value), element, 1);
  std::memcpy(element, value, sizeof(double));
}

// Unsigned, since i step may wrap where start + i step does not.
void WriteIntegers(const Ramp& ramp, int64_t first, int64_t count, uint64_t* values) {
  const uint64_t step = ramp.step.integer;
  uint64_t value = ramp.start.integer + first * step;
  for (int64_t i = 0; i < count; ++i, value += step) values[i] = value;
}

}  // namespace

void Run(const Job& job, const Fill& fill) {
  const DType dtype = job.step.outputs[0].dtype;
  alignas(16) std::array<std::byte, 16> element{};
  Encode(job.kernels, fill.value, dtype, element.data());
  const CopyKernel copy = job.kernels.copy(SizeOf(dtype));
  const Space space = Space::MemoryOrder(job.step, 0);
  if (space.rank() <= 2 && space.Count() <= kGrain) {
    return copy(
        {element.data(), space[1].size, space[0].size, 0, 0},
        {job.Address(0), space[1].size, space[0].size, space[1].strides[0], space[0].strides[0]});
  }
  const Tiling tiling(job, space, true);
  job.team.Split(tiling.Count(), tiling.Grain(), [&](int64_t begin, int64_t end, std::byte*) {
    tiling.ForEach(begin, end, [&](const auto& tiles) {
      copy({element.data(), tiles[0].rows, tiles[0].columns, 0, 0}, tiles[0]);
    });
  });
}

void Run(const Job& job, const Ramp& ramp) {
  constexpr int64_t kRun = 1024;
  const Axis axis = AxisOf(job.step, 0);
  std::byte* const base = job.Address(0);
  job.team.Split(axis.size, kGrain, [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    Port port(job.kernels, job.step.outputs[0].dtype, TypeOf(ramp.start), true, Port::Pitch::kAny);
    port.Attach(arena, kRun);
    for (int64_t first = begin; first < end; first += kRun) {
      const Tile tile = {base + first * axis.strides[0], 1, std::min(kRun, end - first), 0,
                         axis.strides[0]};
      std::byte* const values = port.Target(tile).data;
      if (ramp.start.kind == Number::Kind::kReal) {
        job.kernels.movement.ramp(ramp.start.real, ramp.step.real, first, tile.columns,
                                  reinterpret_cast<double*>(values));
      } else {
        WriteIntegers(ramp, first, tile.columns, reinterpret_cast<uint64_t*>(values));
      }
      port.Commit(tile);
    }
  });
}

void Run(const Job& job, const Literal& literal) {
  std::memcpy(job.Address(0), job.launch.plan->literals.data() + literal.first,
              job.step.outputs[0].shape[0] * sizeof(int64_t));
}

}  // namespace foothill::cpu
