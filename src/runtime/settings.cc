#include "runtime/settings.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <optional>
#include <string_view>

namespace foothill {
namespace {

struct IntegerVariable {
  const char* name;
  int lowest;
  int highest;
  int preset;
};

constexpr IntegerVariable kDevices = {"FOOTHILL_DEVICES", 1, 64, 1};
constexpr IntegerVariable kLaunchBlocking = {"ASCEND_LAUNCH_BLOCKING", 0, 1, 0};
constexpr IntegerVariable kLogLevel = {"ASCEND_GLOBAL_LOG_LEVEL", ACL_DEBUG, ACL_ERROR + 1,
                                       ACL_ERROR};

const char* TextOf(const char* name, const char* preset) {
  const char* text = std::getenv(name);
  return text != nullptr && *text != '\0' ? text : preset;
}

// Empty if the text is bad.
std::optional<int> Parse(const IntegerVariable& variable) {
  const std::string_view text = TextOf(variable.name, "");
  if (text.empty()) return variable.preset;
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return {};
  if (value < variable.lowest || value > variable.highest) return {};
  return value;
}

Status ReadMemoryCap(std::optional<size_t>* cap) {
  const std::string_view text = TextOf("FOOTHILL_MEMORY", "");
  if (text.empty()) return {};
  constexpr std::string_view kUnits = "KMGT";
  const size_t unit = kUnits.find(text.back());
  const bool has_unit = unit != std::string_view::npos;
  const size_t shift = has_unit ? 10 * (unit + 1) : 0;
  const char* const last = text.end() - (has_unit ? 1 : 0);
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), last, number);
  if (error != std::errc() || end != last || number > (SIZE_MAX >> shift)) {
    return Error(ACL_ERROR_INVALID_PARAM, "FOOTHILL_MEMORY is \"", text,
                 "\"; expected a number of bytes, such as 1048576, 1024K, 512M or 8G");
  }
  *cap = number << shift;
  return {};
}

}  // namespace

Status ReadSettings(Settings* settings) {
  const std::string_view backend = TextOf("FOOTHILL_BACKEND", "cpu");
  if (backend != "cpu" && backend != "cuda") {
    return Error(ACL_ERROR_INVALID_PARAM, "FOOTHILL_BACKEND is \"", backend,
                 "\"; expected cpu or cuda");
  }
  for (const IntegerVariable& variable : {kDevices, kLaunchBlocking, kLogLevel}) {
    if (Parse(variable)) continue;
    return Error(ACL_ERROR_INVALID_PARAM, variable.name, " is \"", TextOf(variable.name, ""),
                 "\"; expected an integer from ", variable.lowest, " to ", variable.highest);
  }
  settings->cpu_devices = Parse(kDevices).value();
  settings->blocking_launches = Parse(kLaunchBlocking) == 1;
  settings->cuda = backend == "cuda";
  settings->check = TextOf("FOOTHILL_CHECK", nullptr);
  // Work that is searched for NaN ends before the next call, so that reports come in one order.
  const std::string_view check = TextOf("FOOTHILL_CHECK", "");
  settings->blocking_launches |=
      check.find("nan") != std::string_view::npos && check.find("-nan") == std::string_view::npos;
  settings->trace = TextOf("FOOTHILL_TRACE", nullptr);
  return ReadMemoryCap(&settings->memory_cap);
}

std::vector<int> VisibleDevices(int device_count) {
  std::vector<int> devices;
  const char* text = std::getenv("ASCEND_RT_VISIBLE_DEVICES");
  if (text == nullptr) {
    devices.resize(device_count);
    std::iota(devices.begin(), devices.end(), 0);
    return devices;
  }
  // Clients stop at the first entry that is no new device, and must count as we do.
  const char* const end = text + std::strlen(text);
  while (true) {
    int id = -1;
    const char* rest = std::from_chars(text, end, id).ptr;
    if (id < 0 || id >= device_count || std::count(devices.begin(), devices.end(), id) > 0) break;
    devices.push_back(id);
    if (*rest != ',') break;
    text = rest + 1;
  }
  return devices;
}

const char* CudaLibrary() noexcept { return TextOf("FOOTHILL_CUDA_LIBRARY", nullptr); }

const char* SocName() noexcept {
  static const char* const name = TextOf("FOOTHILL_SOC_NAME", "Ascend910B3");
  return name;
}

bool IsLogged(aclLogLevel level) noexcept {
  static const int lowest = Parse(kLogLevel).value_or(kLogLevel.preset);
  return level >= lowest;
}

}  // namespace foothill
