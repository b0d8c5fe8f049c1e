#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "api/two_phase.h"
#include "plan/plan.h"
#include "runtime/executor.h"

// A model makes the same few calls again and again, on other addresses. Their plans are kept.
namespace foothill {

// All that a planner can see of a call, and beside that the call's tensors.
class Signature {
 public:
  Signature(const OperatorDef& def, const Word* arguments);

  // False for a call with long lists, or with an argument that phase one will refuse.
  bool complete() const { return complete_; }
  std::span<const uint64_t> words() const { return {words_.data(), size_}; }
  uint64_t hash() const { return hash_; }

  // Puts the call's tensors in the place of those of an equal call.
  void Bind(std::span<Executor::Binding> bindings) const;

 private:
  static constexpr size_t kMostWords = 256;
  static constexpr size_t kMostTensors = 32;

  struct Tensor {
    const aclTensor* handle;
    std::byte* address;
  };

  void Add(uint64_t word);
  void AddArgument(const Parameter& parameter, Word word);
  void AddTensor(const Parameter& parameter, const void* handle);
  void AddLayout(const TensorLayout& layout);
  void AddScalar(const void* handle);
  template <class Descriptor, class AddElement>
  void AddArray(const void* handle, const AddElement& add);

  bool complete_ = true;
  size_t size_ = 0;
  size_t tensor_count_ = 0;
  uint64_t hash_ = 0;
  // Clearing these would slow small calls.
  std::array<uint64_t, kMostWords> words_;
  std::array<Tensor, kMostTensors> tensors_;
};

struct PlannedCall {
  Plan plan;
  std::vector<Executor::Binding> bindings;
  std::vector<uint64_t> signature;
};

// Null unless a call with this signature has been kept.
std::shared_ptr<const PlannedCall> FindPlannedCall(const Signature& signature);

// Keeps a call whose plan is short, in the place of an older one.
void KeepPlannedCall(const Signature& signature, const std::shared_ptr<PlannedCall>& call);

}  // namespace foothill
