#include "observe/nan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "acl/acl_base.h"
#include "base/float_mode.h"

namespace foothill::observe {
namespace {

constexpr DTypeSet kSearched = kFloatTypes | kComplexTypes | DTypeSet{DType::kDouble};

template <class T>
T Load(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

// Of a complex number, the sum of its parts' magnitudes, which is NaN if either is.
double ValueAt(const std::byte* address, DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
      return aclFloat16ToFloat(Load<uint16_t>(address));
    case DType::kBFloat16:
      return std::bit_cast<float>(uint32_t{Load<uint16_t>(address)} << 16);
    case DType::kFloat:
      return Load<float>(address);
    case DType::kComplex64:
      return std::abs(Load<float>(address)) + std::abs(Load<float>(address + sizeof(float)));
    case DType::kComplex128:
      return std::abs(Load<double>(address)) + std::abs(Load<double>(address + sizeof(double)));
    default:
      return Load<double>(address);
  }
}

// Element (0, ..., 0) in a copy of the view's extent.
const std::byte* FirstElement(const View& view, const Memory& bytes) {
  return bytes.get() + (view.offset * SizeOf(view.dtype) - view.Bytes().begin);
}

// Calls visit(value) in row-major order.
template <class Visit>
void ForEach(const View& view, const std::byte* address, int axis, const Visit& visit) {
  if (axis == view.shape.rank) return visit(ValueAt(address, view.dtype));
  const int64_t step = view.strides[axis] * SizeOf(view.dtype);
  for (int64_t i = 0; i < view.shape[axis]; ++i) ForEach(view, address + i * step, axis + 1, visit);
}

struct Census {
  int64_t nans = 0;
  int64_t first_nan = 0;
  bool infinite = false;
};

Census CensusOf(const View& view, const Memory& bytes) {
  Census census;
  int64_t number = 0;
  ForEach(view, FirstElement(view, bytes), 0, [&](double value) {
    if (std::isnan(value) && census.nans++ == 0) census.first_nan = number;
    census.infinite |= std::isinf(value);
    ++number;
  });
  return census;
}

Shape IndexOf(int64_t number, const Shape& shape) {
  Shape index{shape.rank};
  for (int axis = shape.rank - 1; axis >= 0; --axis) {
    index.sizes[axis] = number % shape[axis];
    number /= shape[axis];
  }
  return index;
}

double ValueAt(const View& view, const Memory& bytes, int64_t number) {
  const Shape index = IndexOf(number, view.shape);
  int64_t offset = 0;
  for (int axis = 0; axis < index.rank; ++axis) offset += index[axis] * view.strides[axis];
  return ValueAt(FirstElement(view, bytes) + offset * SizeOf(view.dtype), view.dtype);
}

}  // namespace

NanSearch::NanSearch(Backend& backend, const Launch& launch, Instrumentation& instrumentation)
    : plan_(launch.plan) {
  const auto stage = [&](const View& view, std::vector<Operand>& operands,
                         std::vector<Command>& commands) {
    if (!plan_->TouchesArgument(view) || !kSearched.Contains(view.dtype)) return;
    const Extent extent = view.Bytes();
    const auto count = static_cast<size_t>(extent.end - extent.begin);
    Memory bytes;
    const Status status = backend.AllocateHost(count, &bytes);
    if (!status.ok()) throw std::runtime_error(status.message());
    operands.push_back({view, bytes});
    commands.emplace_back(
        CopyBytes{bytes.get(), launch.addresses[view.slot] + extent.begin, count, bytes});
  };
  const std::vector<Step>& steps =
      plan_->unlowered_steps.empty() ? plan_->steps : plan_->unlowered_steps;
  for (const Step& step : steps) {
    for (const View& view : step.outputs) stage(view, outputs_, instrumentation.after);
  }
  if (outputs_.empty()) return;
  // What one step leaves for the next is no input.
  std::vector<bool> written(launch.addresses.size());
  for (const Step& step : steps) {
    for (const View& view : step.inputs) {
      if (plan_->TouchesArgument(view) && !written[view.slot])
        stage(view, inputs_, instrumentation.before);
    }
    for (const View& view : step.outputs) {
      if (plan_->TouchesArgument(view)) written[view.slot] = true;
    }
  }
}

std::optional<NewNan> NanSearch::Run() const {
  const DefaultFloatMode mode;
  for (const auto& [output, result] : outputs_) {
    const Census made = CensusOf(output, result);
    if (made.nans == 0) continue;
    const View& argument = plan_->arguments[output.slot];
    const bool whole = argument.shape.Count() == output.shape.Count();
    NewNan nan{whole ? argument : output, {}, made.nans, {}};
    nan.index = IndexOf(made.first_nan, nan.output.shape);
    for (const auto& [input, bytes] : inputs_) {
      const Census given = CensusOf(input, bytes);
      if (given.nans > 0) return {};
      if (given.infinite && nan.infinite_input == nullptr) nan.infinite_input = input.name;
      if (input.shape == output.shape && !kComplexTypes.Contains(input.dtype)) {
        nan.causes.push_back({input.name, ValueAt(input, bytes, made.first_nan)});
      }
    }
    return nan;
  }
  return {};
}

}  // namespace foothill::observe
