#include "runtime/graph.h"

#include <algorithm>
#include <exception>
#include <optional>
#include <utility>

#include "runtime/device.h"
#include "runtime/observer.h"
#include "runtime/stream.h"

namespace foothill {

Status Graph::Begin(const AddressSpace& space, Stream& stream, bool global) {
  const auto graph = std::make_shared<Graph>(space, stream.id());
  FOOTHILL_TRY(stream.JoinCapture(graph));  // undone if the graph dies here
  graph->handle_ = Handles<Graph>::Add(graph);
  Observe(&Observer::CaptureBegan, *graph, global);
  return {};
}

void Graph::End(bool abandoned) {
  const std::lock_guard lock(mutex_);
  capturing_ = false;
  Observe(&Observer::CaptureEnded, *this, abandoned);
}

Status Graph::Add(const Stream& stream, Command&& command) {
  const std::lock_guard lock(mutex_);
  FOOTHILL_TRY(CheckCapturing());
  auto* record = std::get_if<Record>(&command);
  const auto* wait = std::get_if<Wait>(&command);
  const bool within = record != nullptr || (wait != nullptr && wait->gate->captured);
  if (within && wait != nullptr && wait->gate->graph.lock().get() != this) return {};

  if (record != nullptr) {
    record->gate->captured = true;
    record->gate->graph = weak_from_this();
    record->gate->open = true;
  }
  const observe::Site* site = nullptr;
  Observe(&Observer::Capturing, Submission{command, {&stream}}, *this, &site);
  if (within) return {};
  NoteMemoryOf(command);
  nodes_.push_back({std::move(command), site});
  return {};
}

Status Graph::Add(Action action) {
  const std::lock_guard lock(mutex_);
  FOOTHILL_TRY(CheckCapturing());
  nodes_.push_back({std::move(action)});
  return {};
}

Status Graph::Replay(Device& device, Stream& stream) const {
  if (const std::shared_ptr<Graph> outer = stream.Capture()) return outer->Append(*this);
  FOOTHILL_TRY(CheckReplay(stream));
  // One serves all the launches, which run in turn.
  Memory temporary;
  if (temporary_bytes_ > 0) FOOTHILL_TRY(device.AllocateTemporary(temporary_bytes_, &temporary));

  const auto submit = [&](const Node& node) {
    if (const auto* action = std::get_if<Action>(&node.content)) return action->run(stream);
    Command command = std::get<Command>(node.content);
    if (const auto* collective = std::get_if<Collective>(&command)) {
      return collective->call->Replay(stream, {&stream, node.site});
    }
    auto* launch = std::get_if<Launch>(&command);
    if (launch != nullptr && launch->temporary_bytes > 0) launch->temporary = temporary;
    return stream.Submit(std::move(command), {&stream, node.site});
  };
  if (nodes_.empty()) return {};
  // Made now, since there may be no memory for it later.
  Status cut_short(ACL_ERROR_RT_INTERNAL_ERROR,
                   "memory or a thread was not to be had after part of the graph was submitted; "
                   "expected its inputs to be restored before another replay");
  FOOTHILL_TRY(submit(nodes_.front()));
  try {
    const auto submitted = [&](const Node& node) { return submit(node).ok(); };
    if (std::all_of(nodes_.begin() + 1, nodes_.end(), submitted)) return {};
  } catch (const std::exception&) {
    // It must not pass for a failure that had no effect.
  }
  return cut_short;
}

void Graph::ReleaseDeviceMemory() {
  const std::lock_guard lock(mutex_);
  if (!device_blocks_.empty()) released_ = true;
  device_blocks_.clear();
}

Status Graph::CheckCapturing() const {
  if (capturing_) return {};
  return {ACL_ERROR_RT_PARAM_INVALID,
          "another thread has just ended the stream's capture; expected this call before or after "
          "aclmdlRICaptureEnd"};
}

Status Graph::Append(const Graph& inner) {
  std::vector<Node> nodes = inner.nodes_;
  const std::lock_guard lock(mutex_);
  FOOTHILL_TRY(CheckCapturing());
  device_blocks_.insert(inner.device_blocks_.begin(), inner.device_blocks_.end());
  host_blocks_.insert(inner.host_blocks_.begin(), inner.host_blocks_.end());
  mapped_.insert(inner.mapped_.begin(), inner.mapped_.end());
  registered_.insert(inner.registered_.begin(), inner.registered_.end());
  temporary_bytes_ = std::max(temporary_bytes_, inner.temporary_bytes_);
  if (inner.released_) released_ = true;
  nodes_.insert(nodes_.end(), std::move_iterator(nodes.begin()), std::move_iterator(nodes.end()));
  return {};
}

void Graph::NoteMemoryOf(const Command& command) {
  using Kind = Allocation::Kind;
  const auto keep = [&](const Allocation& block) {
    (block.kind == Kind::kDevice ? device_blocks_ : host_blocks_).insert(block.memory);
  };
  ForEachRangeOf(command, [&](const AddressRange& range, bool /*writes*/) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only compared
    const auto* start = reinterpret_cast<const void*>(range.begin);
    const std::optional<Allocation> block = space_.blocks.Find(start);
    if (block && block->kind == Kind::kMapped) {
      mapped_.insert(range);
    } else if (block) {
      keep(*block);
    } else if (space_.registered.FindBounds(range.begin)) {
      registered_.insert(range);
    }
  });
  const auto* launch = std::get_if<Launch>(&command);
  if (launch == nullptr) return;
  temporary_bytes_ = std::max(temporary_bytes_, launch->temporary_bytes);
  const auto keep_block_at = [&](const std::byte* address) {
    const std::optional<Allocation> block = space_.blocks.Find(address);
    if (block && block->kind != Kind::kMapped) keep(*block);
  };
  // A tensor may lie wholly in the slack of its block.
  std::ranges::for_each(launch->addresses, keep_block_at);
  if (launch->plan->unused_workspace_bytes > 0) keep_block_at(launch->workspace);
}

Status Graph::CheckReplay(const Stream& stream) const {
  for (const Node& node : nodes_) {
    if (const auto* action = std::get_if<Action>(&node.content)) {
      FOOTHILL_TRY(action->check());
      continue;
    }
    const auto& command = std::get<Command>(node.content);
    if (const auto* collective = std::get_if<Collective>(&command)) {
      FOOTHILL_TRY(collective->call->CheckReplay(stream));
    }
    if (Observed()) FOOTHILL_TRY(CheckSubmission({command, {&stream, node.site}}));
  }
  return CheckMemory();
}

Status Graph::CheckMemory() const {
  if (released_) {
    return {ACL_ERROR_RT_PARAM_INVALID,
            "modelRI uses device memory that aclFinalize has released; expected a new capture"};
  }
  for (const AddressRange& range : mapped_) {
    if (space_.blocks.EndOfMappings(range) == range.end) continue;
    return {ACL_ERROR_RT_PARAM_INVALID,
            "modelRI uses addresses that are no longer mapped; expected aclrtMapMem first"};
  }
  for (const AddressRange& range : registered_) {
    const auto registered = space_.registered.FindBounds(range.begin);
    if (registered && registered->range.Contains(range)) continue;
    return {ACL_ERROR_RT_PARAM_INVALID,
            "modelRI uses host memory that is no longer registered; expected aclrtHostRegister "
            "first"};
  }
  return {};
}

}  // namespace foothill
