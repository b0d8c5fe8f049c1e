#include "hccl/settings.h"

#include <charconv>
#include <cstdint>
#include <optional>

#include "base/environment.h"
#include "hccl/socket.h"

namespace foothill::hccl {
namespace {

// About 68 years. The clock can still add it to the present.
constexpr double kMostSeconds = INT32_MAX;

bool SpansMachines() {
  const std::optional<int> world = ParseInteger(EnvironmentVariable("WORLD_SIZE").text());
  const std::optional<int> local = ParseInteger(EnvironmentVariable("LOCAL_WORLD_SIZE").text());
  return world && local && *world > *local;
}

}  // namespace

Clock::duration Timeout::length() const {
  const std::chrono::duration<double> seconds(seconds_ > 0 ? seconds_ : kMostSeconds);
  return std::chrono::duration_cast<Clock::duration>(seconds);
}

Status Timeout::Read() {
  const EnvironmentVariable variable(setting_);
  const std::string_view text = variable.text();
  if (text.empty()) return {};
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), seconds_, std::chars_format::fixed);
  if (error == std::errc() && end == text.end() && seconds_ >= 0 && seconds_ <= kMostSeconds) {
    return {};
  }
  return variable.Expected("a number of seconds, such as 600, or 0 for never");
}

Status ReadTimeouts(Timeouts* timeouts) {
  FOOTHILL_TRY(timeouts->connect.Read());
  FOOTHILL_TRY(timeouts->execution.Read());
  return timeouts->silence.Read();
}

Status ChooseRootAddress(std::string* address) {
  if (const EnvironmentVariable chosen("FOOTHILL_HCCL_ADDRESS"); !chosen.text().empty()) {
    const Status status = FindOwnAddress(std::string(chosen.text()), address);
    if (status.ok()) return {};
    return chosen.Expected("a host name or an IP address of this machine (", status.message(), ')');
  }
  if (!SpansMachines()) {
    *address = kLoopback;
    return {};
  }
  const EnvironmentVariable master("MASTER_ADDR");
  const Status status = FindRouteTo(std::string(master.text()), address);
  if (status.ok()) return {};
  return master.Expected("a host that this machine can reach (", status.message(),
                         "), or else an address in FOOTHILL_HCCL_ADDRESS");
}

}  // namespace foothill::hccl
