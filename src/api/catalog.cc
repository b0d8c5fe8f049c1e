#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/entry.h"
#include "api/two_phase.h"
#include "cpu/threads.h"
#include "foothill/catalog.h"

using namespace foothill;

namespace {

constinit const Registration* last_registration = nullptr;

struct CatalogRow {
  std::string_view name;
  std::string dtypes;
  const char* backends;
};

const std::vector<CatalogRow>& Catalog() {
  static const auto catalog = [] {
    std::vector<CatalogRow> rows;
    for (const Registration* entry = last_registration; entry != nullptr; entry = entry->next) {
      const OperatorDef& def = entry->def;
      const auto first = std::ranges::find_if(def.parameters, [](const Parameter& its) {
        return its.kind <= Parameter::Kind::kTensorList;
      });
      rows.push_back({def.name, Concat(first->dtypes), def.cpu_only ? "cpu" : "cpu, cuda"});
    }
    std::sort(rows.begin(), rows.end(),
              [](const CatalogRow& a, const CatalogRow& b) { return a.name < b.name; });
    return rows;
  }();
  return catalog;
}

}  // namespace

Registration::Registration(const OperatorDef& its_def) noexcept
    : def(its_def), next(std::exchange(last_registration, this)) {}

const char* foothillGetVersion() { return FOOTHILL_VERSION; }

int foothillGetThreadCount() {
  int count = 0;
  Enter(__func__, [&] {
    FOOTHILL_TRY(cpu::CheckThreadCount());
    count = cpu::WorkingThreadCount();
    return Status();
  });
  return count;
}

size_t foothillGetOperatorCount() {
  size_t count = 0;
  for (const Registration* entry = last_registration; entry != nullptr; entry = entry->next)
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
