#include "api/plan_cache.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <optional>
#include <utility>

#include "api/descriptors.h"
#include "runtime/no_destructor.h"
#include "runtime/spin_lock.h"

namespace foothill {
namespace {

// A step takes about 2 KiB, so the cache has at most 16 MiB, and usually a tenth of that.
struct PlanCache {
  static constexpr size_t kMostSteps = 8;
  static constexpr int kSetBits = 9;

  struct Entry {
    uint64_t hash = 0;
    std::shared_ptr<const PlannedCall> call;
  };
  using Set = std::array<Entry, 2>;  // the one that was used last comes first

  Set& SetOf(const Signature& signature) { return sets[signature.hash() >> (64 - kSetBits)]; }

  SpinLock lock;
  std::array<Set, size_t{1} << kSetBits> sets;
};

}  // namespace

Signature::Signature(const OperatorDef& def, const Word* arguments) {
  Add(reinterpret_cast<uintptr_t>(&def));
  for (size_t i = 0; i < def.parameters.size() && complete_; ++i) {
    AddArgument(def.parameters[i], IsSkipped(def, arguments, i) ? Word{nullptr} : arguments[i]);
  }
  constexpr uint64_t kGolden = 0x9E3779B97F4A7C15;
  uint64_t hash = 0;
  for (const uint64_t word : words()) hash = std::rotl(hash, 23) + word * kGolden;
  hash_ = (hash ^ hash >> 32) * kGolden;
}

inline void Signature::Add(uint64_t word) {
  if (size_ < kMostWords) {
    words_[size_++] = word;
  } else {
    complete_ = false;
  }
}

template <class Descriptor, class AddElement>
void Signature::AddArray(const void* handle, const AddElement& add) {
  const std::shared_ptr<Descriptor> array = Handles<Descriptor>::Get(handle);
  complete_ = array != nullptr;
  if (!array) return;
  Add(array->values.size() + 1);
  for (size_t i = 0; i < array->values.size() && complete_; ++i) add(array->values[i]);
}

// An argument that is null adds a 0. Any other pointer begins with another word, which tells its
// length.
void Signature::AddArgument(const Parameter& parameter, Word word) {
  using Kind = Parameter::Kind;
  if (parameter.kind == Kind::kIgnored) return;
  if (parameter.kind > Kind::kText || word.pointer == nullptr) return Add(word.integer);
  const auto add = [this](uint64_t element) { Add(element); };
  switch (parameter.kind) {
    case Kind::kTensor:
      return AddTensor(parameter, word.pointer);
    case Kind::kTensorList:
      return AddArray<TensorListDescriptor>(word.pointer,
                                            [&](const void* its) { AddTensor(parameter, its); });
    case Kind::kScalar:
      return AddScalar(word.pointer);
    case Kind::kScalarList:
      return AddArray<ScalarListDescriptor>(word.pointer, [&](const void* its) { AddScalar(its); });
    case Kind::kIntArray:
      return AddArray<IntArrayDescriptor>(word.pointer, add);
    case Kind::kBoolArray:
      return AddArray<BoolArrayDescriptor>(word.pointer, add);
    case Kind::kFloatArray:
      return AddArray<FloatArrayDescriptor>(word.pointer,
                                            [&](float its) { Add(std::bit_cast<uint32_t>(its)); });
    default:
      const auto* text = static_cast<const unsigned char*>(word.pointer);
      Add(1);
      do Add(*text);
      while (*text++ != 0 && complete_);
  }
}

inline void Signature::AddLayout(const TensorLayout& layout) {
  if (layout.rank > kMaxRank || size_ + 3 + 2 * size_t{kMaxRank} > kMostWords) {
    complete_ = false;
    return;
  }
  uint64_t* to = &words_[size_];
  *to++ = 1 | uint64_t{layout.has_strides} << 1 | static_cast<uint64_t>(layout.rank) << 2;
  *to++ = static_cast<uint32_t>(layout.dtype) | uint64_t{static_cast<uint32_t>(layout.format)}
                                                    << 32;
  *to++ = layout.offset;
  for (int axis = 0; axis < layout.rank; ++axis) {
    *to++ = layout.sizes[axis];
    // ggml leaves some strides uninitialised that do not count.
    *to++ = layout.has_strides && layout.sizes[axis] > 1 ? layout.strides[axis] : 0;
  }
  size_ = to - words_.data();
}

void Signature::AddTensor(const Parameter& parameter, const void* handle) {
  std::byte* address = nullptr;
  std::optional<TensorLayout> adapted;
  const bool is_live = Handles<TensorDescriptor>::Read(handle, [&](const TensorDescriptor& tensor) {
    address = tensor.data;
    if (parameter.adapt == nullptr) return AddLayout(tensor.layout);
    adapted = tensor.layout;
  });
  if (adapted) {
    Add(uint64_t{static_cast<uint32_t>(adapted->format)} + 1);
    complete_ &= parameter.adapt(parameter.name, address, *adapted).ok();
    AddLayout(*adapted);
  }
  complete_ &= is_live && tensor_count_ < kMostTensors;
  if (complete_) tensors_[tensor_count_++] = {static_cast<const aclTensor*>(handle), address};
}

void Signature::AddScalar(const void* handle) {
  const bool is_live = Handles<ScalarDescriptor>::Read(handle, [&](const ScalarDescriptor& scalar) {
    Add(static_cast<uint64_t>(scalar.dtype) + 1);
    for (const uint64_t word : std::bit_cast<std::array<uint64_t, 2>>(scalar.bytes)) Add(word);
  });
  complete_ &= is_live;
}

void Signature::Bind(std::span<Executor::Binding> bindings) const {
  const Tensor* tensor = tensors_.data();
  for (Executor::Binding& binding : bindings) {
    if (binding.tensor == nullptr) continue;
    binding.tensor = tensor->handle;
    binding.address = tensor++->address;
  }
}

std::shared_ptr<const PlannedCall> FindPlannedCall(const Signature& signature) {
  if (!signature.complete()) return nullptr;
  auto& cache = NoDestructor<PlanCache>();
  const auto matches = [&](const PlanCache::Entry& entry) {
    return entry.hash == signature.hash() && entry.call &&
           std::ranges::equal(entry.call->signature, signature.words());
  };
  const std::lock_guard lock(cache.lock);
  PlanCache::Set& set = cache.SetOf(signature);
  if (matches(set[0])) return set[0].call;
  if (!matches(set[1])) return nullptr;
  std::swap(set[0], set[1]);
  return set[0].call;
}

void KeepPlannedCall(const Signature& signature, const std::shared_ptr<PlannedCall>& call) {
  if (!signature.complete() || call->plan.steps.size() > PlanCache::kMostSteps) return;
  call->signature.assign(signature.words().begin(), signature.words().end());
  auto& cache = NoDestructor<PlanCache>();
  PlanCache::Entry oldest;  // is destroyed after the lock
  const std::lock_guard lock(cache.lock);
  PlanCache::Set& set = cache.SetOf(signature);
  oldest = std::exchange(set[1], std::exchange(set[0], {signature.hash(), call}));
}

}  // namespace foothill
