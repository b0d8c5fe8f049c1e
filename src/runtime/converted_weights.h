#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>

#include "base/address_range.h"

namespace foothill {

// The memory that holds a result of aclnnTransMatmulWeight. That operator leaves its weight plain,
// while a program that tiles a weight itself gives it the same tag, FRACTAL_NZ. Only this record
// tells the two apart.
class ConvertedWeights {
 public:
  void Add(const AddressRange& weight);
  bool Has(const AddressRange& range) const;

  // Forgets each weight that has one of these addresses.
  void Forget(const AddressRange& range) noexcept;
  // Forgets the weights that a copy of bytes overwrites, and adds those that it copies whole.
  void Copy(const AddressRange& from, const AddressRange& to);

 private:
  void ForgetLocked(const AddressRange& range);

  std::atomic<bool> ever_used_{false};
  mutable std::mutex mutex_;
  std::map<uintptr_t, uintptr_t> begins_;  // by end; no two weights overlap
};

}  // namespace foothill
