#include "harness/row.h"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "foothill/catalog.h"
#include "foothill/foothill.h"
#include "harness/device.h"

namespace foothill::test {
namespace {

constexpr char kUnnamed[] = "Any";

std::deque<Row>& Table() {
  static std::deque<Row> rows;
  return rows;
}

}  // namespace

bool Register(Row row) noexcept {
  if (*row.name == '\0') row.name = kUnnamed;
  row.phase_one = dlsym(RTLD_DEFAULT, (row.op + std::string("GetWorkspaceSize")).c_str());
  row.phase_two = reinterpret_cast<Row::PhaseTwo>(dlsym(RTLD_DEFAULT, row.op));
  Table().push_back(row);
  return true;
}

const std::deque<Row>& Rows() { return Table(); }

const Row& FindRow(std::string_view op) {
  for (const Row& row : Rows()) {
    if (row.op == op && row.name == std::string_view(kUnnamed)) return row;
  }
  throw std::logic_error(std::string(op) + " has no unnamed row");
}

bool BackEndRuns(std::string_view op) {
  for (size_t i = 0, count = foothillGetOperatorCount(); i < count; ++i) {
    const char *name = nullptr, *dtypes = nullptr, *backends = nullptr;
    Must(foothillGetOperator(i, &name, &dtypes, &backends));
    if (name == op) return HasWord(backends, foothillGetBackendName());
  }
  return false;
}

}  // namespace foothill::test
