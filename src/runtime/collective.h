#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/address_range.h"
#include "base/status.h"
#include "runtime/gate.h"

// What streams, graphs and observers know of a collective. Other threads run it, since it waits for
// other ranks and a queue may not.
namespace foothill {

class Stream;
struct Origin;

// The code with which waits return the failure of a collective.
inline constexpr aclError kCollectiveFailed = ACL_ERROR_RT_TS_ERROR;

// A call as the program made it. A graph keeps it for its replays.
class CollectiveCall {
 public:
  struct Operand {
    enum class Use { kMoved, kReduced, kWritten };

    const char* name;
    const void* pointer;  // as the program gave it, before any displacement
    AddressRange range;
    Use use;
  };

  virtual ~CollectiveCall() = default;

  // Whether Replay would be refused.
  virtual Status CheckReplay(const Stream& stream) const = 0;
  virtual Status Replay(Stream& stream, const Origin& origin) const = 0;

  const char* name = "";
  std::vector<Operand> operands;  // those that are read come first
  std::string traced_values;      // members of a JSON object, each with a comma after it
};

// One run of a call. Neither method waits or throws.
class CollectiveRun {
 public:
  virtual ~CollectiveRun() = default;

  // The stream has come to it. If earlier work there has failed, `spoiler` has a value, which is
  // that failure unless it has been reported since.
  virtual void Start(const std::optional<Status>& spoiler) = 0;
  // The stream has dropped it, so `done` must open soon.
  virtual void Cancel() = 0;

  Gate done;
  Status failure;  // set before `done` opens
};

}  // namespace foothill
