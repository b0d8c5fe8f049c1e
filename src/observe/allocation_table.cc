#include "observe/allocation_table.h"

#include <algorithm>
#include <iterator>

#include "base/page.h"
#include "runtime/device.h"

namespace foothill::observe {
namespace {

using Kind = Block::Kind;
using Fault = Placement::Fault;
using Blocks = std::map<uintptr_t, std::shared_ptr<Block>>;

constexpr size_t kMostFreedBlocks = 4096;
constexpr size_t kMostWithheldBytes = size_t{256} << 20;
constexpr size_t kHeapHeaderBytes = 16;  // what `free` reads before its pointer

std::shared_ptr<Block> Find(const Blocks& blocks, uintptr_t address) {
  const auto after = blocks.upper_bound(address);
  if (after == blocks.begin()) return nullptr;
  const std::shared_ptr<Block>& block = std::prev(after)->second;
  return address - block->begin < block->bytes ? block : nullptr;
}

// The live allocation that ends just before the address.
std::shared_ptr<Block> FindJustBefore(const Blocks& blocks, uintptr_t address) {
  const auto after = blocks.upper_bound(address);
  if (after == blocks.begin()) return nullptr;
  const std::shared_ptr<Block>& block = std::prev(after)->second;
  const bool guarded = block->freed == nullptr && block->kind != Kind::kReserved;
  return guarded && address - block->begin < block->bytes + kGuardBytes ? block : nullptr;
}

// Whatever a new block overlaps has been freed.
void EraseUnder(Blocks& blocks, const Block& block) {
  const std::shared_ptr<Block> first = Find(blocks, block.begin);
  blocks.erase(blocks.lower_bound(first ? first->begin : block.begin),
               blocks.lower_bound(block.begin + block.bytes));
}

}  // namespace

void AllocationTable::Add(const Allocation& allocation, const Site* site) {
  const auto begin = reinterpret_cast<uintptr_t>(allocation.memory.get());
  const int device = allocation.device != nullptr ? allocation.device->id() : Block::kNoDevice;
  auto block = std::make_shared<Block>(Block{allocation.kind,
                                             ++count_,
                                             device,
                                             begin,
                                             allocation.requested,
                                             allocation.bytes,
                                             site,
                                             nullptr,
                                             allocation.memory,
                                             {begin, allocation.requested},
                                             nullptr});
  if (block->IsLoan()) {
    loans_.emplace(begin, std::move(block));
    return;
  }
  EraseUnder(mappings_, *block);
  if (block->kind == Kind::kMapped) {
    std::shared_ptr<PhysicalBlock>& physical = physical_[allocation.physical];
    if (!physical) physical = std::make_shared<PhysicalBlock>(PhysicalBlock{{0, block->bytes}, {}});
    physical->mappings.push_back(begin);
    block->physical = physical;
  } else {
    EraseUnder(blocks_, *block);
  }
  ListOf(allocation.kind).emplace(begin, std::move(block));
}

std::shared_ptr<Block> AllocationTable::Remove(const Allocation& allocation, const Site* site,
                                               std::vector<Memory>& released) {
  const auto begin = reinterpret_cast<uintptr_t>(allocation.memory.get());
  for (auto [loan, end] = loans_.equal_range(begin); loan != end; ++loan) {
    if (loan->second->kind != allocation.kind || loan->second->bytes != allocation.bytes) continue;
    loan->second->freed = site;
    return loans_.extract(loan).mapped();
  }
  std::shared_ptr<Block> block = Find(ListOf(allocation.kind), begin);
  if (!block || block->kind != allocation.kind) return nullptr;
  block->freed = site;
  if (block->physical) std::erase(block->physical->mappings, begin);
  freed_.push_back(block);
  if (freed_.size() > kMostFreedBlocks) {
    const std::shared_ptr<Block>& oldest = freed_.front();
    Blocks& list = ListOf(oldest->kind);
    if (Find(list, oldest->begin) == oldest) list.erase(oldest->begin);
    freed_.pop_front();
  }
  if ((block->kind == Kind::kDevice || block->kind == Kind::kHost) &&
      block->bytes <= kMostWithheldBytes) {
    withheld_.emplace_back(allocation.memory, block->bytes);
    withheld_bytes_ += block->bytes;
    Withhold(kMostFreedBlocks, released);
  }
  return block;
}

Placement AllocationTable::Place(const Access& access) const {
  const Footprint& footprint = access.footprint;
  // The pointer says which block was meant, wherever an offset leads.
  std::shared_ptr<Block> block = Find(blocks_, access.pointer);
  if (!block) block = Find(blocks_, footprint.begin());
  if (!block) block = FindJustBefore(blocks_, access.pointer);
  if (!block || block->kind == Kind::kHost || block->IsGone()) {
    if (std::shared_ptr<Block> loan = FindLoan(footprint)) return {Fault::kNone, false, loan};
  }
  if (!block || block->IsGone()) {
    if (auto loan = FindLoan({access.pointer, 1})) return {Fault::kOutside, true, loan};
  }
  if (!block) return {};
  if (block->freed != nullptr) return {Fault::kFreed, true, block};
  if (!footprint.Within(block->begin, block->requested)) {
    return {Fault::kOutside, !footprint.Within(block->begin, block->bytes), block, block->device};
  }
  if (block->kind == Kind::kReserved) return PlaceInReservation(footprint, block);
  const int device = block->device;
  return {Fault::kNone, false, std::move(block), device};
}

std::shared_ptr<Block> AllocationTable::FindLoan(const Footprint& footprint) const {
  for (auto loan = loans_.upper_bound(footprint.begin()); loan != loans_.begin();) {
    const std::shared_ptr<Block>& block = (--loan)->second;
    if (footprint.Within(block->begin, block->bytes)) return block;
  }
  return nullptr;
}

std::shared_ptr<Block> AllocationTable::FindFreed(uintptr_t begin) const {
  for (const Blocks* list : {&blocks_, &mappings_}) {
    const auto found = list->find(begin);
    if (found != list->end() && found->second->freed != nullptr) return found->second;
  }
  return nullptr;
}

std::shared_ptr<Block> AllocationTable::FindNear(uintptr_t address) const {
  if (std::shared_ptr<Block> block = Find(blocks_, address)) return block;
  const auto after = blocks_.upper_bound(address);
  if (after != blocks_.end() && after->first - address <= kHeapHeaderBytes) return after->second;
  if (after == blocks_.begin()) return nullptr;
  const std::shared_ptr<Block>& before = std::prev(after)->second;
  const uintptr_t end = AlignUp(before->begin + before->bytes, PageSize()) + PageSize();
  return address < end ? before : nullptr;
}

std::vector<Footprint> AllocationTable::MirrorsOf(const Use& use) const {
  std::vector<Footprint> mirrors;
  ForEachMappedPart(use, [&](const Block& mapping, const Footprint& part) {
    for (const uintptr_t other : mapping.physical->mappings) {
      if (other != mapping.begin) mirrors.push_back(part.MovedBy(other - mapping.begin));
    }
  });
  return mirrors;
}

std::vector<std::shared_ptr<Block>> AllocationTable::Live() const {
  std::vector<std::shared_ptr<Block>> live;
  for (const auto& [begin, block] : blocks_) {
    if (block->freed == nullptr) live.push_back(block);
  }
  return live;
}

Placement AllocationTable::PlaceInReservation(const Footprint& footprint,
                                              std::shared_ptr<Block> range) const {
  int device = Block::kNoDevice;
  for (uintptr_t at = footprint.begin(); at < footprint.end();) {
    const std::shared_ptr<Block> mapping = Find(mappings_, at);
    if (!mapping) return {Fault::kUnmapped, true, std::move(range)};
    if (mapping->freed != nullptr) return {Fault::kFreed, true, mapping};
    device = mapping->device;
    at = mapping->begin + mapping->bytes;
  }
  return {Fault::kNone, false, std::move(range), device};
}

void AllocationTable::Withhold(size_t most, std::vector<Memory>& released) {
  while (withheld_.size() > most || withheld_bytes_ > kMostWithheldBytes) {
    released.push_back(withheld_.front().first);
    withheld_bytes_ -= withheld_.front().second;
    withheld_.pop_front();
  }
}

}  // namespace foothill::observe
