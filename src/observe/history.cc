#include "observe/history.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace foothill::observe {
namespace {

// To look at so many entries takes less time than to search the index.
constexpr int kMostWithoutIndex = 16;
constexpr uint64_t kMostWindows = 64;

int BitsOf(uint64_t value) { return std::min(static_cast<int>(std::bit_width(value)), 63); }

}  // namespace

bool History::Key::operator==(const Key& other) const {
  const Access& a = *access;
  const Access& b = *other.access;
  return segment == other.segment && a.writes == b.writes && a.role == b.role &&
         a.indexed == b.indexed && a.footprint == b.footprint;
}

History::Entry& History::Add(const Use& use, uint64_t tick, uint64_t segment) {
  if (const auto alike = alike_.find({&use.access, segment}); alike != alike_.end()) {
    entries_.splice(entries_.end(), entries_, alike->second);
    entries_.back().use = use;
  } else {
    if (entries_.size() == kMostEntries) Erase(entries_.begin());
    const auto added = entries_.emplace(entries_.end(), use, segment);
    alike_.emplace(Key{&added->use.access, segment}, added);
  }
  Entry& entry = entries_.back();
  entry.tick = tick;
  entry.serial = ++serials_;
  return entry;
}

void History::DropThrough(uint64_t tick) {
  while (!entries_.empty() && entries_.front().tick <= tick) Erase(entries_.begin());
}

void History::Erase(Position entry) {
  if (entry->place) index_.erase(*entry->place);
  alike_.erase({&entry->use.access, entry->segment});
  entries_.erase(entry);
}

template <class Visit>
void History::SearchGroup(Place group, const Footprint& footprint, const Visit& visit) const {
  const auto scan = [&](uint64_t first, uint64_t end) {
    group.serial = 0;
    group.residue = end;
    const auto last = index_.lower_bound(group);
    group.residue = first;
    for (auto it = index_.lower_bound(group); it != last; ++it) visit(it->second);
  };
  const uint64_t period = group.period;
  if (period == 0) return scan(0, UINT64_MAX);
  // A column meets those of every second row in two places of their period, and so on.
  const uint64_t widest = uint64_t{1} << group.width_bits;
  uint64_t step = period;
  if (widest + footprint.WidthModulo(step) >= step) step = std::gcd(period, footprint.Period());
  const uint64_t window = widest + footprint.WidthModulo(step);
  if (window >= step || period / step > kMostWindows) return scan(0, UINT64_MAX);
  const uint64_t first = (footprint.begin() % step + step - widest) % step;
  if (first + window > step) scan(0, first + window - step);
  for (uint64_t at = first; at < period; at += step) scan(at, at + window);
}

template <class Visit>
void History::Search(const Footprint& footprint, bool writers, const Visit& visit) const {
  for (auto it = index_.begin(); it != index_.end() && !(writers && it->first.only_reads);) {
    Place next = it->first;
    const uint64_t first_band = std::max<uint64_t>(footprint.begin() >> next.span_bits, 1) - 1;
    if (next.band < first_band) {
      next = {next.only_reads, next.span_bits, first_band};
    } else if (next.band > (footprint.end() - 1) >> next.span_bits) {
      next = {next.only_reads, next.span_bits + 1};
    } else {
      SearchGroup(next, footprint, visit);
      next.residue = UINT64_MAX;
    }
    it = index_.lower_bound(next);
  }
}

std::vector<History::Position> History::Near(const Footprint& footprint, uint64_t tick,
                                             bool writers) {
  std::vector<Position> found;
  const auto consider = [&](Position entry) {
    const Access& access = entry->use.access;
    if (entry->tick > tick && (access.writes || !writers) &&
        access.footprint.end() > footprint.begin() && footprint.end() > access.footprint.begin()) {
      found.push_back(entry);
    }
  };
  auto entry = entries_.end();
  for (int count = 0; count < kMostWithoutIndex; ++count) {
    if (entry == entries_.begin() || (--entry)->tick <= tick) return found;
    consider(entry);
  }
  found.clear();
  UpdateIndex();
  Search(footprint, writers, consider);
  std::ranges::sort(found, [](Position a, Position b) { return a->serial > b->serial; });
  return found;
}

void History::UpdateIndex() {
  for (auto entry = entries_.end();
       entry != entries_.begin() && (--entry)->serial > indexed_serial_;) {
    if (entry->place) continue;
    const Footprint& footprint = entry->use.access.footprint;
    const int span_bits = BitsOf(footprint.span());
    Place place{!entry->use.access.writes,
                span_bits,
                footprint.begin() >> span_bits,
                footprint.Period(),
                0,
                0,
                entry->serial};
    if (place.period != 0) {
      place.width_bits = BitsOf(footprint.WidthModulo(place.period));
      place.residue = footprint.begin() % place.period;
    }
    index_.emplace(place, entry);
    entry->place = place;
  }
  indexed_serial_ = serials_;
}

}  // namespace foothill::observe
