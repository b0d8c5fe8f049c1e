#include "plan/entry_names.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <memory>
#include <vector>

namespace foothill {
namespace {

// A table never changes once it is listed, so no lock is needed, and a fork can leave none held.
struct NameTable {
  const char* list;
  std::vector<std::string> names;
  const NameTable* next = nullptr;
};

}  // namespace

std::span<const std::string> EntryNames(const char* list, size_t count) {
  constexpr size_t kFewest = 64;
  static constinit std::atomic<const NameTable*> tables = nullptr;
  for (const NameTable* table = tables; table != nullptr; table = table->next) {
    if (table->list == list && table->names.size() >= count) return {table->names.data(), count};
  }
  auto table = std::make_unique<NameTable>(NameTable{list, {}, tables});
  for (size_t i = 0, size = std::bit_ceil(std::max(count, kFewest)); i < size; ++i) {
    table->names.push_back(list + ('[' + std::to_string(i) + ']'));
  }
  while (!tables.compare_exchange_weak(table->next, table.get())) {
  }
  return {table.release()->names.data(), count};
}

}  // namespace foothill
