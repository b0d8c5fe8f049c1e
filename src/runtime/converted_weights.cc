#include "runtime/converted_weights.h"

namespace foothill {

// Views of one matrix may interleave, so a weight is joined with those that it overlaps.
void ConvertedWeights::Add(const AddressRange& weight) {
  ever_used_ = true;
  const std::lock_guard lock(mutex_);
  AddressRange joined = weight;
  for (auto other = begins_.upper_bound(weight.begin);
       other != begins_.end() && other->second < weight.end; ++other) {
    joined = {std::min(joined.begin, other->second), std::max(joined.end, other->first)};
  }
  std::map<uintptr_t, uintptr_t> entry = {{joined.end, joined.begin}};
  ForgetLocked(joined);
  begins_.merge(entry);
}

bool ConvertedWeights::Has(const AddressRange& range) const {
  const std::lock_guard lock(mutex_);
  uintptr_t known = range.begin;
  for (auto weight = begins_.upper_bound(known);
       known < range.end && weight != begins_.end() && weight->second <= known; ++weight) {
    known = weight->first;
  }
  return known >= range.end;
}

void ConvertedWeights::Forget(const AddressRange& range) noexcept {
  if (!ever_used_) return;
  const std::lock_guard lock(mutex_);
  ForgetLocked(range);
}

void ConvertedWeights::Copy(const AddressRange& from, const AddressRange& to) {
  if (!ever_used_) return;
  const std::lock_guard lock(mutex_);
  const uintptr_t shift = to.begin - from.begin;
  std::map<uintptr_t, uintptr_t> copies;
  for (auto weight = begins_.upper_bound(from.begin);
       weight != begins_.end() && weight->first <= from.end; ++weight) {
    if (weight->second >= from.begin) copies.emplace(weight->first + shift, weight->second + shift);
  }
  ForgetLocked(to);
  begins_.merge(copies);
}

void ConvertedWeights::ForgetLocked(const AddressRange& range) {
  auto weight = begins_.upper_bound(range.begin);
  while (weight != begins_.end() && weight->second < range.end) weight = begins_.erase(weight);
}

}  // namespace foothill
