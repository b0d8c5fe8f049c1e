#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/address_range.h"
#include "base/footprint.h"

namespace foothill::observe {

// Which bytes of a block have been written. Bytes outside the block are ignored.
//
// Only a page that is partly written has a bitmap. Strided writes are just listed at first, so that
// reading back the same view costs nothing for each element.
class Shadow {
 public:
  Shadow(uintptr_t begin, uint64_t bytes) : begin_(begin), bytes_(bytes) {}

  void Write(const Footprint& footprint);
  bool IsAllUnwritten() const { return pages_.empty() && listed_.empty(); }

  // The offset of a byte that has not been written.
  std::optional<uint64_t> FindUnwritten(const Footprint& footprint);

 private:
  static constexpr uint64_t kPageBytes = uint64_t{1} << 16;
  static constexpr size_t kMostListed = 64;

  struct Page {
    uint64_t written = 0;
    std::vector<uint64_t> bits;  // empty unless `written` is between 0 and the page's size
  };

  struct Listed {
    Footprint footprint;
    bool painted = false;  // into the pages
  };

  // Calls visit(page number, first byte, end) for each page of the range, until it returns false.
  template <class Visit>
  bool ForEachPage(uintptr_t address, uint64_t bytes, const Visit& visit) const;
  uint64_t SizeOfPage(uint64_t number) const;

  bool IsSpanWritten(const AddressRange& span);
  bool IsKnownWritten(const Footprint& footprint);
  void List(const Footprint& footprint, bool painted);
  void PaintListed();
  void Paint(uintptr_t address, uint64_t bytes);
  std::optional<uint64_t> Scan(uintptr_t address, uint64_t bytes) const;

  uintptr_t begin_;
  uint64_t bytes_;
  std::vector<Page> pages_;  // up to the last that has been painted
  std::vector<Listed> listed_;
  AddressRange known_;  // a long span that has been found written
};

}  // namespace foothill::observe
