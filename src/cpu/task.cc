#include "cpu/task.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace foothill::cpu {
namespace {

// One thread moves this much in about the time that waking another takes.
constexpr size_t kSmallBytes = size_t{256} << 10;
constexpr size_t kBytesPerWeight = size_t{256} << 10;

// Calls move(offset, length) on parts of `count` bytes.
template <class Move>
void Share(size_t count, const Team* team, const Move& move) {
  if (team == nullptr) return move(0, count);
  team->Split(static_cast<int64_t>(count), kSmallBytes,
              [&](int64_t begin, int64_t end, std::byte*) { move(begin, end - begin); });
}

bool Overlaps(const CopyBytes& copy) {
  const auto to = reinterpret_cast<uintptr_t>(copy.to);
  const auto from = reinterpret_cast<uintptr_t>(copy.from);
  return std::max(to, from) - std::min(to, from) < copy.count;
}

}  // namespace

void Failure::Set(const char* name, const BadIndex& bad_index) noexcept {
  const std::lock_guard lock(mutex_);
  if (name_ != nullptr) return;
  name_ = name;
  bad_index_ = bad_index;
}

Status Failure::Take() {
  if (name_ == nullptr) return {};
  const std::lock_guard lock(mutex_);
  const char* name = name_.exchange(nullptr);
  if (name == nullptr) return {};
  return Error(ACL_ERROR_RT_AICORE_EXCEPTION, name, " failed on the stream: ", bad_index_.argument,
               " holds ", bad_index_.index, "; expected an index in the range 0..",
               bad_index_.length - 1);
}

bool CanRun(const Task& task) {
  const auto* await = std::get_if<AwaitStamp>(&task);
  return await == nullptr || await->stamp->reached;
}

bool CanRunInline(const Task& task) {
  if (const auto* run = std::get_if<RunKernels>(&task)) return IsSmall(run->launch);
  if (const auto* copy = std::get_if<CopyBytes>(&task)) return copy->count <= kSmallBytes;
  if (const auto* fill = std::get_if<FillBytes>(&task)) return fill->count <= kSmallBytes;
  return CanRun(task);
}

int64_t WeightOf(const Task& task) {
  size_t owned = 0;
  if (const auto* run = std::get_if<RunKernels>(&task)) {
    owned = run->launch.temporary_bytes;
  } else if (const auto* copy = std::get_if<CopyBytes>(&task); copy != nullptr && copy->snapshot) {
    owned = copy->count;
  }
  return static_cast<int64_t>(1 + owned / kBytesPerWeight);
}

void Run(const Task& task, const Team* team) noexcept {
  if (const auto* run = std::get_if<RunKernels>(&task)) {
    const auto bad_index = Execute(run->launch, *run->kernels, *team);
    if (bad_index) run->failure->Set(run->launch.plan->name, *bad_index);
  } else if (const auto* copy = std::get_if<CopyBytes>(&task)) {
    Share(copy->count, Overlaps(*copy) ? nullptr : team, [copy](size_t offset, size_t length) {
      std::memmove(static_cast<std::byte*>(copy->to) + offset,
                   static_cast<const std::byte*>(copy->from) + offset, length);
    });
  } else if (const auto* fill = std::get_if<FillBytes>(&task)) {
    Share(fill->count, team, [fill](size_t offset, size_t length) {
      std::memset(static_cast<std::byte*>(fill->to) + offset, fill->value, length);
    });
  } else if (const auto* set = std::get_if<SetStamp>(&task)) {
    set->stamp->time = std::chrono::steady_clock::now();
    set->stamp->reached = true;
  } else if (const auto* notify = std::get_if<Notify>(&task)) {
    notify->function();
  }
}

}  // namespace foothill::cpu
