#include "strict/page_guards.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

#include "base/page.h"

namespace foothill::strict {
namespace {

// Each takes one of the 65,530 mappings that Linux allows by default.
constexpr size_t kMostPieces = 16384;

}  // namespace

PageGuards& PageGuards::Get() {
  static auto* const guards = new PageGuards;
  return *guards;
}

PageGuards::PageGuards() {
  const auto in_child = [] {
    Get().LiftAllLocked();
    Get().mutex_.unlock();
  };
  if (pthread_atfork([] { Get().mutex_.lock(); }, [] { Get().mutex_.unlock(); }, in_child) != 0) {
    throw std::bad_alloc();
  }
}

std::shared_ptr<void> PageGuards::AddRegion(const AddressRange& bytes, bool owns_last_page) {
  std::shared_ptr<void> region(nullptr, [this, begin = bytes.begin](void*) {
    const std::lock_guard lock(mutex_);
    regions_.erase(begin);
  });
  const std::lock_guard lock(mutex_);
  regions_[bytes.begin] = {bytes.end, owns_last_page};
  return region;
}

bool PageGuards::OverlapsRegion(const AddressRange& range) const {
  const std::lock_guard lock(mutex_);
  const auto after = regions_.lower_bound(range.end);
  if (after == regions_.begin()) return false;
  const auto [end, owns_last_page] = std::prev(after)->second;
  return (owns_last_page ? AlignUp(end, PageSize()) : end) > range.begin;
}

std::vector<AddressRange> PageGuards::PagesOf(const Footprint& footprint) const {
  std::unique_lock lock(mutex_);
  const auto after = regions_.upper_bound(footprint.begin());
  if (after == regions_.begin() || std::prev(after)->second.end < footprint.end()) return {};
  const Region region = std::prev(after)->second;
  lock.unlock();

  const size_t page = PageSize();
  std::vector<AddressRange> pages;
  footprint.ForEachRun([&](uintptr_t address, uint64_t bytes) {
    const uintptr_t end = address + bytes;
    const bool has_last_page = end == region.end && region.owns_last_page;
    const AddressRange whole{AlignUp(address, page),
                             has_last_page ? AlignUp(end, page) : AlignDown(end, page)};
    if (whole.begin < whole.end) pages.push_back(whole);
    return true;
  });
  return pages;
}

PageGuards::Hold PageGuards::Guard(std::vector<AddressRange> pages, bool allows_reads) {
  std::unique_lock lock(mutex_);
  pages.resize(std::min(pages.size(), (kMostPieces - std::min(pieces_.size(), kMostPieces)) / 2));
  lock.unlock();
  return Add(std::move(pages), allows_reads ? &Counts::against_writes : &Counts::against_all);
}

PageGuards::Hold PageGuards::Lift(std::vector<AddressRange> ranges) {
  for (auto& [begin, end] : ranges) {
    begin = AlignDown(begin, PageSize());
    end = AlignUp(end, PageSize());
  }
  return Add(std::move(ranges), &Counts::lifts);
}

bool PageGuards::GuardsAny() const {
  const std::lock_guard lock(mutex_);
  return pieces_.size() > 1;
}

void PageGuards::LiftAll() {
  const std::lock_guard lock(mutex_);
  LiftAllLocked();
}

uint64_t PageGuards::releases() const {
  const std::lock_guard lock(mutex_);
  return releases_;
}

int PageGuards::Counts::Protection() const {
  if (lifts > 0 || against_all + against_writes == 0) return PROT_READ | PROT_WRITE;
  return against_all > 0 ? PROT_NONE : PROT_READ;
}

// Without memory for the counts, it is better to guard nothing than to guard for ever.
PageGuards::Hold PageGuards::Add(std::vector<AddressRange> pages, int64_t Counts::*count) {
  const auto change = [this, count](const std::vector<AddressRange>& all, int64_t step) noexcept {
    const std::lock_guard lock(mutex_);
    try {
      for (const AddressRange& range : all) Change(range, count, step);
    } catch (const std::bad_alloc&) {
      LiftAllLocked();
    }
  };
  auto held = std::make_unique<std::vector<AddressRange>>(std::move(pages));
  change(*held, 1);
  return {held.release(), [change](const std::vector<AddressRange>* all) {
            change(*all, -1);
            delete all;
          }};
}

// If the system refuses a guard, the pages stay open.
void PageGuards::Change(const AddressRange& pages, int64_t Counts::*count, int64_t step) {
  if (ended_) return;
  const auto first = SplitAt(pages.begin);
  const auto last = SplitAt(pages.end);
  for (auto piece = first; piece != last; ++piece) {
    const int before = piece->second.Protection();
    piece->second.*count += step;
    const int after = piece->second.Protection();
    if (after == before) continue;
    mprotect(PointerTo(piece->first), std::next(piece)->first - piece->first, after);
    if ((after & ~before) != 0) ++releases_;
  }
  for (const auto edge : {first, last}) {
    if (edge != pieces_.begin() && std::prev(edge)->second == edge->second) pieces_.erase(edge);
  }
}

PageGuards::Pieces::iterator PageGuards::SplitAt(uintptr_t address) {
  return pieces_.try_emplace(address, std::prev(pieces_.upper_bound(address))->second).first;
}

void PageGuards::LiftAllLocked() {
  if (std::exchange(ended_, true)) return;
  ++releases_;
  for (auto piece = pieces_.begin(); std::next(piece) != pieces_.end(); ++piece) {
    if (piece->second.Protection() == Counts().Protection()) continue;
    mprotect(PointerTo(piece->first), std::next(piece)->first - piece->first,
             Counts().Protection());
  }
}

}  // namespace foothill::strict
