#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <variant>
#include <vector>

#include "base/status.h"
#include "runtime/allocations.h"
#include "runtime/command.h"
#include "runtime/handles.h"

namespace foothill {

class Stream;

// Captured commands, in the order of their submission. That order satisfies every event between the
// captured streams, so a replay puts them all on one.
class Graph : public std::enable_shared_from_this<Graph> {
 public:
  static constexpr HandleKind kKind = HandleKind::kGraph;

  // Something that each replay has to do anew.
  using Action = std::function<Status(Stream&)>;

  Graph(const Allocations& blocks, int32_t origin) : blocks_(blocks), origin_(origin) {}

  // Makes a graph with a handle, and starts to capture the stream into it.
  static Status Begin(const Allocations& blocks, Stream& stream);
  void End();

  void* handle() const { return handle_; }
  // The id of the stream that began the capture.
  int32_t origin() const { return origin_; }
  bool capturing() const { return capturing_; }

  Status Add(const Stream& stream, Command&& command);
  Status Add(Action action);

  // Submits the commands of a finished capture. A failure may leave some of them submitted.
  Status Replay(Stream& stream) const;

 private:
  struct Node {
    std::variant<Command, Action> content;
    const observe::Site* site = nullptr;
  };

  Status CheckCapturing() const;
  void KeepBlocksOf(const Command& command);
  Status VetAll(const Stream& stream) const;

  const Allocations& blocks_;
  const int32_t origin_;
  std::atomic<void*> handle_{nullptr};
  std::atomic<bool> capturing_{true};

  std::mutex mutex_;  // guards the members below, which do not change after the capture
  std::vector<Node> nodes_;
  // Clients free buffers that their graphs still name, even during the capture.
  std::set<Memory> kept_;
};

}  // namespace foothill
