#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "plan/backend.h"
#include "plan/launch.h"

namespace foothill {

class Backlog;

// Something that streams can wait for: a place in a stream, or the return of a callback. A stream
// that waits for it is stalled until it opens; from then on the back end does the waiting.
struct Gate {
  std::atomic<bool> open{false};
  // Set before the gate opens. Null if there is nothing left to wait for by then.
  std::shared_ptr<const Marker> marker;

  // Who is to open it, if that is known. This is how a wait that cannot end is found.
  std::optional<uint64_t> thread;
  const Backlog* holder = nullptr;

  bool Passed() const { return open && (!marker || marker->Reached()); }
};

// Opens the gate, with a marker of this place.
struct Record {
  std::shared_ptr<Gate> gate;
};

struct Wait {
  std::shared_ptr<const Gate> gate;
};

// What enters a stream. A callback is a Notify, followed by a Wait if it blocks.
using Command = std::variant<Launch, CopyBytes, FillBytes, Notify, Record, Wait>;

}  // namespace foothill
