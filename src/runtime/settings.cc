#include "runtime/settings.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <optional>
#include <string_view>

#include "base/environment.h"
#include "runtime/log.h"

namespace foothill {
namespace {

struct IntegerVariable {
  const char* name;
  int lowest;
  int highest;
  int preset;
};

constexpr int kMostDevices = 64;
constexpr IntegerVariable kLogLevel = {"ASCEND_GLOBAL_LOG_LEVEL", ACL_DEBUG, ACL_ERROR + 1,
                                       ACL_ERROR};

// Empty if the text is bad.
std::optional<int> Parse(const IntegerVariable& variable) {
  const std::string_view text = EnvironmentVariable(variable.name).text();
  const std::optional<int> value = text.empty() ? variable.preset : ParseInteger(text);
  if (!value || *value < variable.lowest || *value > variable.highest) return {};
  return value;
}

Status ReadInteger(const IntegerVariable& variable, int* value) {
  const std::optional<int> parsed = Parse(variable);
  if (!parsed) {
    return EnvironmentVariable(variable.name)
        .Expected("an integer from ", variable.lowest, " to ", variable.highest);
  }
  *value = *parsed;
  return {};
}

// torchrun's ranks each use the visible device with their local rank.
int UsualDeviceCount() {
  std::optional<int> count = ParseInteger(EnvironmentVariable("LOCAL_WORLD_SIZE").text());
  if (!count) return 1;
  for (const std::string& entry : EnvironmentVariable("ASCEND_RT_VISIBLE_DEVICES").Words()) {
    count = std::max(*count, std::min(ParseInteger(entry).value_or(0), kMostDevices) + 1);
  }
  return std::clamp(*count, 1, kMostDevices);
}

Status ReadSwitch(const char* name, bool* on) {
  const EnvironmentVariable variable(name);
  const std::optional<bool> parsed = ParseSwitch(variable.Word("0"));
  if (!parsed) return variable.Expected("1, true, on or yes, or 0, false, off or no");
  *on = *parsed;
  return {};
}

// For a lower-case text such as "1.5 gib". Empty if it is bad.
std::optional<size_t> ParseByteCount(std::string_view text) {
  double number = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  if (error != std::errc() || std::signbit(number)) return {};
  std::string_view unit = Trim({end, text.end()});
  if (const size_t power = std::string_view("kmgt").find_first_of(unit.substr(0, 1));
      power != std::string_view::npos) {
    number = std::floor(std::ldexp(number, 10 * static_cast<int>(power + 1)));
    unit.remove_prefix(unit.substr(1).starts_with('i') ? 2 : 1);
  }
  const bool is_count = number == std::floor(number) && number <= 0x1p64;
  if (!is_count || !(unit.empty() || unit == "b")) return {};
  return number < 0x1p64 ? static_cast<size_t>(number) : SIZE_MAX;
}

Status ReadMemoryCap(std::optional<size_t>* cap) {
  const EnvironmentVariable variable("FOOTHILL_MEMORY");
  if (variable.text().empty()) return {};
  *cap = ParseByteCount(variable.Word());
  if (*cap) return {};
  return variable.Expected("a number of bytes, such as 1048576, 512M, 1.5G or 8GiB");
}

}  // namespace

Status ReadSettings(Settings* settings) {
  const EnvironmentVariable backend("FOOTHILL_BACKEND");
  settings->cuda = backend.Word() == "cuda";
  if (!settings->cuda && backend.Word("cpu") != "cpu") return backend.Expected("cpu or cuda");

  int log_level = 0;
  FOOTHILL_TRY(ReadInteger(kLogLevel, &log_level));
  FOOTHILL_TRY(ReadInteger({"FOOTHILL_DEVICES", 1, kMostDevices, UsualDeviceCount()},
                           &settings->cpu_devices));
  FOOTHILL_TRY(ReadMemoryCap(&settings->memory_cap));
  aclCANNPackageVersion version;
  FOOTHILL_TRY(ReadCannVersion(&version));
  FOOTHILL_TRY(ReadSwitch("ASCEND_LAUNCH_BLOCKING", &settings->blocking_launches));
  FOOTHILL_TRY(ReadSwitch("FOOTHILL_TEST_LOWERING", &settings->forces_lowering));

  const EnvironmentVariable check("FOOTHILL_CHECK");
  FOOTHILL_TRY(ParseMistakes(check, &settings->check));
  settings->asks_for_leaks = std::ranges::count(check.Words(), MistakeName(Mistake::kLeak)) > 0;
  // Work that is searched for NaN ends before the next call, so that reports come in one order.
  settings->blocking_launches |= settings->check.Has(Mistake::kNan);

  const EnvironmentVariable trace("FOOTHILL_TRACE");
  const std::optional<bool> as_switch = ParseSwitch(trace.Word());
  if (as_switch.value_or(false)) return trace.Expected("a file name, such as trace.json");
  if (!as_switch) settings->trace = trace.text();
  if (const std::optional<int> rank = JobRank(); rank && !settings->trace.empty()) {
    settings->trace += Concat('.', *rank);
  }
  settings->run_id = EnvironmentVariable("FOOTHILL_RUN_ID").text();
  settings->report_folder = EnvironmentVariable("FOOTHILL_RUN_REPORTS").text();
  return {};
}

std::vector<int> VisibleDevices(int device_count) {
  std::vector<int> devices;
  const EnvironmentVariable visible("ASCEND_RT_VISIBLE_DEVICES");
  if (!visible.is_set()) {
    devices.resize(device_count);
    std::iota(devices.begin(), devices.end(), 0);
    return devices;
  }
  // Clients stop at the first entry that is no new device, and must count as we do.
  for (const std::string& entry : visible.Words()) {
    const int id = ParseInteger(entry).value_or(-1);
    if (id < 0 || id >= device_count || std::count(devices.begin(), devices.end(), id) > 0) {
      Log(ACL_WARNING, "ASCEND_RT_VISIBLE_DEVICES ends at \"%s\"; expected a new id from 0 to %d",
          entry.c_str(), device_count - 1);
      break;
    }
    devices.push_back(id);
  }
  return devices;
}

std::optional<int> JobRank() {
  const std::optional<int> rank = ParseInteger(EnvironmentVariable("RANK").text());
  return rank >= 0 ? rank : std::nullopt;
}

std::string CudaLibrary() {
  return std::string(EnvironmentVariable("FOOTHILL_CUDA_LIBRARY").text());
}

Status ReadCannVersion(aclCANNPackageVersion* version) {
  const EnvironmentVariable variable("FOOTHILL_CANN_VERSION");
  // Clients know a release candidate as RC1, and a preview as alpha001.
  std::string text = variable.Word(FOOTHILL_CANN_VERSION);
  if (const size_t at = text.find(".rc"); at != std::string::npos) text.replace(at, 3, ".RC");
  aclCANNPackageVersion parts = {};
  int used = 0;
  int patch = 0;
  const int found =
      std::sscanf(text.c_str(), "%9[0-9].%9[0-9].%9[0-9RC]%n.%20[0-9a-z.]%n", parts.majorVersion,
                  parts.minorVersion, parts.releaseVersion, &used, parts.patchVersion, &patch);
  if (found < 3 || std::max(used, patch) != std::ssize(text))
    return variable.Expected("a version such as 9.1.0 or 8.2.RC1");
  text.copy(parts.version, text.size());
  *version = parts;
  return {};
}

const char* SocName() noexcept {
  static const char* const name = [] {
    const std::string_view text = EnvironmentVariable("FOOTHILL_SOC_NAME").text();
    return text.empty() ? "Ascend910B3" : strndup(text.data(), text.size());
  }();
  return name;
}

bool IsLogged(aclLogLevel level) noexcept {
  static const int lowest = Parse(kLogLevel).value_or(kLogLevel.preset);
  return level >= lowest;
}

}  // namespace foothill
