#include "api/catalog.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/entry.h"
#include "cpu/thread_pool.h"
#include "foothill/catalog.h"

using namespace foothill;

namespace {

constinit const OperatorDef* last_listing = nullptr;

struct CatalogRow {
  std::string_view name;
  std::string dtypes;
  const char* backends;
};

const std::vector<CatalogRow>& Catalog() {
  static const auto catalog = [] {
    std::vector<CatalogRow> rows;
    for (const OperatorDef* listing = last_listing; listing != nullptr; listing = listing->next) {
      rows.push_back({listing->name, Concat(listing->dtypes), listing->backends});
    }
    std::sort(rows.begin(), rows.end(),
              [](const CatalogRow& a, const CatalogRow& b) { return a.name < b.name; });
    return rows;
  }();
  return catalog;
}

}  // namespace

OperatorDef::OperatorDef(const char* operator_name, DTypeSet first_dtypes,
                         const char* its_backends) noexcept
    : name(operator_name),
      dtypes(first_dtypes),
      backends(its_backends),
      next(std::exchange(last_listing, this)) {}

const char* foothillGetVersion() { return FOOTHILL_VERSION; }

int foothillGetThreadCount() { return cpu::ThreadPool::DefaultSize(); }

size_t foothillGetOperatorCount() {
  size_t count = 0;
  for (const OperatorDef* listing = last_listing; listing != nullptr; listing = listing->next)
    ++count;
  return count;
}

aclError foothillGetOperator(size_t index, const char** name, const char** dtypes,
                             const char** backends) {
  return Enter(__func__, [&] {
    FOOTHILL_TRY(CheckNotNull("name", name));
    FOOTHILL_TRY(CheckNotNull("dtypes", dtypes));
    FOOTHILL_TRY(CheckNotNull("backends", backends));
    const std::vector<CatalogRow>& rows = Catalog();
    if (index >= rows.size()) {
      return Error(ACL_ERROR_INVALID_PARAM, "index is ", index, "; expected less than ",
                   rows.size());
    }
    *name = rows[index].name.data();
    *dtypes = rows[index].dtypes.c_str();
    *backends = rows[index].backends;
    return Status();
  });
}
