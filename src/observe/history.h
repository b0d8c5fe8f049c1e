#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <list>
#include <memory>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "observe/access.h"

namespace foothill::observe {

struct Moment;

// The accesses of one stream that the program has not waited for. An access replaces an earlier one
// just like it, since what races with the earlier also races with the later.
class History {
 public:
  static constexpr size_t kMostEntries = 16384;

  struct Entry {
    Use use;
    std::shared_ptr<Moment> moment;
    uint64_t tick = 0;
    uint64_t segment = 0;  // entries of different segments do not replace each other
    uint64_t serial = 0;
  };

  History() = default;
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  void Add(Entry entry) {
    entry.serial = ++serials_;
    const auto added = entries_.insert(entries_.end(), std::move(entry));
    if (const auto alike = index_.find(added); alike != index_.end()) Erase(*alike);
    index_.insert(added);
    classes_ |= uint64_t{1} << ClassOf(*added);
    if (entries_.size() > kMostEntries) Erase(entries_.begin());
  }

  void DropThrough(uint64_t tick) {
    while (!entries_.empty() && entries_.front().tick <= tick) Erase(entries_.begin());
    if (entries_.empty()) classes_ = 0;
  }

  using Position = std::list<Entry>::iterator;

  // The entries after `tick` whose spans meet that of the footprint, newest first. If `writers` is
  // set, only those that write.
  std::vector<Position> Near(const Footprint& footprint, uint64_t tick, bool writers) const {
    std::vector<Position> found;
    if (entries_.empty() || entries_.back().tick <= tick) return found;
    for (uint64_t left = classes_; left != 0; left &= left - 1) {
      const int size_class = std::countr_zero(left);
      const uintptr_t longest = uintptr_t{2} << size_class;
      const Place last{size_class, footprint.end()};
      for (auto it = index_.lower_bound(
               Place{size_class, footprint.begin() - std::min(footprint.begin(), longest)});
           it != index_.end() && PlaceOf(*it) < last; ++it) {
        const Access& access = (*it)->use.access;
        if ((*it)->tick > tick && (access.writes || !writers) &&
            access.footprint.end() > footprint.begin()) {
          found.push_back(*it);
        }
      }
    }
    std::sort(found.begin(), found.end(),
              [](Position a, Position b) { return a->serial > b->serial; });
    return found;
  }

  void Erase(Position entry) {
    index_.erase(entry);
    entries_.erase(entry);
  }

 private:
  // The index is in order of size class, then of address, so that a few long entries do not make a
  // search pass over all the short ones.
  using Place = std::pair<int, uintptr_t>;

  static int ClassOf(const Entry& entry) {
    return static_cast<int>(std::bit_width(entry.use.access.footprint.span())) - 1;
  }
  static Place PlaceOf(Position entry) {
    return {ClassOf(*entry), entry->use.access.footprint.begin()};
  }

  struct Less {
    using is_transparent = void;

    bool operator()(Position a, const Place& b) const { return PlaceOf(a) < b; }
    bool operator()(const Place& a, Position b) const { return a < PlaceOf(b); }
    bool operator()(Position a, Position b) const {
      if (PlaceOf(a) != PlaceOf(b)) return PlaceOf(a) < PlaceOf(b);
      return std::tie(a->use.access.writes, a->segment, a->use.access.footprint) <
             std::tie(b->use.access.writes, b->segment, b->use.access.footprint);
    }
  };

  std::list<Entry> entries_;  // oldest first
  std::set<Position, Less> index_;
  uint64_t classes_ = 0;  // a bit for each size class that may have entries
  uint64_t serials_ = 0;
};

}  // namespace foothill::observe
