#pragma once

#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "plan/backend.h"
#include "plan/launch.h"
#include "runtime/collective.h"
#include "runtime/gate.h"
#include "runtime/observer.h"

namespace foothill {

// Opens the gate, with a marker of this place.
struct Record {
  std::shared_ptr<Gate> gate;
  bool timed = false;  // whether the program may ask for the marker's time
};

struct Wait {
  std::shared_ptr<const Gate> gate;
};

// Starts the run when the stream comes to it, and stalls the stream until the run is done.
struct Collective {
  std::shared_ptr<const CollectiveCall> call;
  std::shared_ptr<CollectiveRun> run;  // null in a graph
};

// An observer's function. It is called when the commands before it have been issued, so after the
// issue of everything that they wait for, and must not throw.
struct ObserverCallback {
  std::function<void()> function;
};

// What enters a stream. A callback is a Notify, followed by a Wait if it blocks.
using Command =
    std::variant<Launch, CopyBytes, FillBytes, Notify, Record, Wait, Collective, ObserverCallback>;

// The gate that must be open before a stream can issue the command, if there is one.
inline const Gate* AwaitedGate(const Command& command) {
  if (const auto* wait = std::get_if<Wait>(&command)) return wait->gate.get();
  const auto* collective = std::get_if<Collective>(&command);
  return collective != nullptr && collective->run ? &collective->run->done : nullptr;
}

// Calls visit(range, writes) for the program's memory that the command uses.
template <class Visit>
void ForEachRangeOf(const Command& command, const Visit& visit) {
  if (const auto* launch = std::get_if<Launch>(&command)) ForEachRange(*launch, visit);
  if (const auto* copy = std::get_if<CopyBytes>(&command)) ForEachRange(*copy, visit);
  if (const auto* fill = std::get_if<FillBytes>(&command)) ForEachRange(*fill, visit);
  if (const auto* collective = std::get_if<Collective>(&command)) {
    for (const CollectiveCall::Operand& operand : collective->call->operands) {
      visit(operand.range, operand.use == CollectiveCall::Operand::Use::kWritten);
    }
  }
}

// Where the program put a command.
struct Origin {
  const Stream* stream = nullptr;              // null for a blocking copy or fill
  const observe::Site* captured_at = nullptr;  // of a command that is being replayed
};

struct Submission {
  const Command& command;
  Origin origin;
  bool may_be_held = false;  // If this is false, it is issued before the call returns.
};

// What observers put around a command.
struct Instrumentation {
  std::vector<Command> before;
  std::vector<Command> after;
};

// Lets the observers refuse work.
inline Status CheckSubmission(const Submission& work, aclrtMemcpyKind kind = ACL_MEMCPY_DEFAULT) {
  Status refusal;
  Observe(&Observer::CheckSubmission, work, kind, &refusal);
  return refusal;
}

}  // namespace foothill
