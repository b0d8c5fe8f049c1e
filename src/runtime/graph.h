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

class Device;
class Stream;

// Captured commands, in the order of their submission. That order satisfies every event between the
// captured streams, so a replay puts them all on one.
class Graph : public std::enable_shared_from_this<Graph> {
 public:
  static constexpr HandleKind kKind = HandleKind::kGraph;

  // Something that each replay has to do anew.
  struct Action {
    std::function<Status()> check;  // whether `run` would be refused
    std::function<Status(Stream&)> run;
  };

  Graph(const AddressSpace& space, int32_t origin) : space_(space), origin_(origin) {}

  // Makes a graph with a handle, and starts to capture the stream into it.
  static Status Begin(const AddressSpace& space, Stream& stream, bool global);
  void End(bool abandoned);

  void* handle() const { return handle_; }
  // The id of the stream that began the capture.
  int32_t origin() const { return origin_; }
  bool capturing() const { return capturing_; }

  Status Add(const Stream& stream, Command&& command);
  Status Add(Action action);

  // Submits the commands of a finished capture to a stream of the device. A failure that leaves
  // some of them submitted is ACL_ERROR_RT_INTERNAL_ERROR, and any other has had no effect.
  Status Replay(Device& device, Stream& stream) const;

  // Lets go of the device memory that it keeps. If there was any, no replay is possible afterwards.
  void ReleaseDeviceMemory();

 private:
  struct Node {
    std::variant<Command, Action> content;
    const observe::Site* site = nullptr;
  };

  Status CheckCapturing() const;
  Status Append(const Graph& inner);
  void NoteMemoryOf(const Command& command);
  Status CheckReplay(const Stream& stream) const;
  Status CheckMemory() const;

  const AddressSpace& space_;
  const int32_t origin_;
  std::atomic<void*> handle_{nullptr};
  std::atomic<bool> capturing_{true};

  std::mutex mutex_;  // guards the members below, which do not change after the capture
  std::vector<Node> nodes_;
  // Clients free buffers that their graphs still name, even during the capture.
  std::set<Memory> device_blocks_;
  std::set<Memory> host_blocks_;
  std::atomic<bool> released_{false};
  // These are not kept, since a program may put other memory there between two replays.
  std::set<AddressRange> mapped_;
  std::set<AddressRange> registered_;
  uint64_t temporary_bytes_ = 0;  // the most that one launch needs
};

}  // namespace foothill
