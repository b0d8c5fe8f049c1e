#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <span>
#include <vector>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"
#include "plan/builder.h"

// Runs any plan on the back end that the environment names, by way of an operator whose planner the
// test supplies.
namespace foothill::probe {

// A dense tensor, with a copy on the host.
struct Tensor {
  template <class T>
  static Tensor Of(DType dtype, const Shape& shape, const std::vector<T>& values) {
    Tensor tensor = {dtype, shape, std::vector<std::byte>(shape.Count() * SizeOf(dtype))};
    if (!values.empty()) std::memcpy(tensor.bytes.data(), values.data(), tensor.bytes.size());
    return tensor;
  }

  template <class T>
  std::vector<T> Values() const {
    std::vector<T> values(shape.Count());
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  DType dtype;
  Shape shape;
  std::vector<std::byte> bytes;
};

template <class T>
constexpr DType kDTypeOf = std::is_integral_v<T>
                               ? (sizeof(T) == 4 ? DType::kInt32 : DType::kInt64)
                               : (sizeof(T) == 4 ? DType::kFloat : DType::kDouble);

using Planner = std::function<Status(PlanBuilder& plan, std::span<const View> tensors)>;

// The plan may read and write all the tensors. Returns the code of phase one.
aclnnStatus Run(std::vector<Tensor>& tensors, const Planner& planner);

}  // namespace foothill::probe
