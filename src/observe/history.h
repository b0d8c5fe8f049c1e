#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "observe/access.h"

namespace foothill::observe {

struct CopyGuard;
struct Moment;

// The accesses of one stream that the program has not waited for. An access replaces an earlier one
// just like it, since what races with the earlier also races with the later.
class History {
  // Where the index has an entry. A search skips the entries of other spans and bands by their
  // addresses. Within a band, it skips narrow columns by their place in the row.
  struct Place {
    auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr)

    bool only_reads = false;
    int span_bits = 0;
    uint64_t band = 0;  // the first address, without so many bits
    uint64_t period = 0;
    int width_bits = 0;    // modulo the period
    uint64_t residue = 0;  // of the first address, likewise
    uint64_t serial = 0;
  };

 public:
  static constexpr size_t kMostEntries = 16384;

  struct Entry {
    Entry(const Use& its_use, uint64_t its_segment) : use(its_use), segment(its_segment) {}

    Use use;
    std::shared_ptr<Moment> moment;  // null if it was issued at once
    uint64_t tick = 0;
    uint64_t segment;                  // entries of different segments do not replace each other
    std::shared_ptr<CopyGuard> guard;  // of the pinned pages of a copy
    uint64_t serial = 0;
    std::optional<Place> place;
  };
  using Position = std::list<Entry>::iterator;

  History() = default;
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  Entry& Add(const Use& use, uint64_t tick, uint64_t segment);
  void DropThrough(uint64_t tick);
  void Erase(Position entry);

  // Those entries after `tick` that may share a byte with the footprint, newest first. If `writers`
  // is set, only those that write.
  std::vector<Position> Near(const Footprint& footprint, uint64_t tick, bool writers);

 private:
  // Points at what makes two entries alike.
  struct Key {
    bool operator==(const Key& other) const;

    const Access* access;
    uint64_t segment;
  };
  struct Hash {
    size_t operator()(const Key& key) const noexcept {
      return key.access->footprint.Hash() + key.segment;
    }
  };

  // Most programs never need the index, so it is brought up to date only for a search.
  void UpdateIndex();
  template <class Visit>
  void Search(const Footprint& footprint, bool writers, const Visit& visit) const;
  template <class Visit>
  void SearchGroup(Place group, const Footprint& footprint, const Visit& visit) const;

  std::list<Entry> entries_;  // oldest first
  std::unordered_map<Key, Position, Hash> alike_;
  std::map<Place, Position> index_;
  uint64_t serials_ = 0;
  uint64_t indexed_serial_ = 0;  // all entries up to it are in the index
};

}  // namespace foothill::observe
