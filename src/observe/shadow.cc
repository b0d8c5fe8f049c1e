#include "observe/shadow.h"

#include <algorithm>
#include <bit>

namespace foothill::observe {
namespace {

// The bits of word number `word` that lie in [first, end).
uint64_t MaskOf(uint64_t word, uint64_t first, uint64_t end) {
  uint64_t mask = ~uint64_t{0};
  if (word == first / 64) mask <<= first % 64;
  if (word == end / 64) mask &= (uint64_t{1} << end % 64) - 1;
  return mask;
}

}  // namespace

template <class Visit>
bool Shadow::ForEachPage(uintptr_t address, uint64_t bytes, const Visit& visit) const {
  const uint64_t end = std::min(address - begin_ + bytes, bytes_);
  for (uint64_t at = address - begin_; at < end;) {
    const uint64_t start = at - at % kPageBytes;
    const uint64_t stop = std::min(end, start + kPageBytes);
    if (!visit(start / kPageBytes, at - start, stop - start)) return false;
    at = stop;
  }
  return true;
}

void Shadow::Write(const Footprint& footprint) {
  if (footprint.dense()) {
    Paint(footprint.begin(), footprint.span());
  } else if (!IsKnownWritten(footprint)) {
    List(footprint, false);
  }
}

std::optional<uint64_t> Shadow::FindUnwritten(const Footprint& footprint) {
  if (IsKnownWritten(footprint)) return {};
  PaintListed();
  std::optional<uint64_t> found;
  footprint.ForEachRun([&](uintptr_t address, uint64_t bytes) {
    found = Scan(address, bytes);
    return !found;
  });
  if (!found && !footprint.dense()) List(footprint, true);
  return found;
}

uint64_t Shadow::SizeOfPage(uint64_t number) const {
  return std::min(kPageBytes, bytes_ - number * kPageBytes);
}

// The columns of a matrix have long spans, which differ in a few bytes.
bool Shadow::IsSpanWritten(const AddressRange& span) {
  const bool joins = span.Overlaps(known_);
  const uintptr_t before = joins ? std::max(span.begin, known_.begin) : span.end;
  const uintptr_t after = joins ? std::min(span.end, known_.end) : span.end;
  if (Scan(span.begin, before - span.begin) || Scan(after, span.end - after)) return false;
  if (joins) {
    known_ = {std::min(span.begin, known_.begin), std::max(span.end, known_.end)};
  } else if (span.size() > known_.size()) {
    known_ = span;
  }
  return true;
}

bool Shadow::IsKnownWritten(const Footprint& footprint) {
  return IsSpanWritten({footprint.begin(), footprint.end()}) ||
         std::any_of(listed_.begin(), listed_.end(),
                     [&](const Listed& listed) { return listed.footprint == footprint; });
}

void Shadow::List(const Footprint& footprint, bool painted) {
  if (listed_.size() == kMostListed) {
    PaintListed();
    listed_.clear();
  }
  listed_.push_back({footprint, painted});
}

void Shadow::PaintListed() {
  for (Listed& listed : listed_) {
    if (listed.painted) continue;
    listed.painted = listed.footprint.ForEachRun([&](uintptr_t address, uint64_t bytes) {
      Paint(address, bytes);
      return true;
    });
  }
}

void Shadow::Paint(uintptr_t address, uint64_t bytes) {
  ForEachPage(address, bytes, [&](uint64_t number, uint64_t first, uint64_t end) {
    if (number >= pages_.size()) pages_.resize(number + 1);
    Page& page = pages_[number];
    const uint64_t size = SizeOfPage(number);
    if (page.written < size && end - first < size) {
      page.bits.resize((size + 63) / 64);
      for (uint64_t word = first / 64; word * 64 < end; ++word) {
        const uint64_t fresh = MaskOf(word, first, end) & ~page.bits[word];
        page.bits[word] |= fresh;
        if (fresh != 0) page.written += std::popcount(fresh);
      }
      if (page.written < size) return true;
    }
    page = {size, {}};
    return true;
  });
}

std::optional<uint64_t> Shadow::Scan(uintptr_t address, uint64_t bytes) const {
  std::optional<uint64_t> found;
  ForEachPage(address, bytes, [&](uint64_t number, uint64_t first, uint64_t end) {
    if (number >= pages_.size() || pages_[number].written == 0) {
      found = number * kPageBytes + first;
      return false;
    }
    const std::vector<uint64_t>& bits = pages_[number].bits;
    for (uint64_t word = first / 64; !bits.empty() && word * 64 < end; ++word) {
      const uint64_t missing = MaskOf(word, first, end) & ~bits[word];
      if (missing == 0) continue;
      found = number * kPageBytes + word * 64 + std::countr_zero(missing);
      return false;
    }
    return true;
  });
  return found;
}

}  // namespace foothill::observe
