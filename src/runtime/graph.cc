#include "runtime/graph.h"

#include <optional>
#include <utility>

#include "runtime/observer.h"
#include "runtime/stream.h"

namespace foothill {

Status Graph::Begin(const Allocations& blocks, Stream& stream) {
  const auto graph = std::make_shared<Graph>(blocks, stream.id());
  FOOTHILL_TRY(stream.JoinCapture(graph));  // undone if the graph dies here
  graph->handle_ = Handles<Graph>::Add(graph);
  return {};
}

void Graph::End() {
  const std::lock_guard lock(mutex_);
  capturing_ = false;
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
  KeepBlocksOf(command);
  nodes_.push_back({std::move(command), site});
  return {};
}

Status Graph::Add(Action action) {
  const std::lock_guard lock(mutex_);
  FOOTHILL_TRY(CheckCapturing());
  nodes_.push_back({std::move(action)});
  return {};
}

Status Graph::Replay(Stream& stream) const {
  if (const std::shared_ptr<Graph> outer = stream.Capture()) {
    return outer->Add([self = shared_from_this()](Stream& target) { return self->Replay(target); });
  }
  if (Observed()) FOOTHILL_TRY(VetAll(stream));
  for (const Node& node : nodes_) {
    const auto* command = std::get_if<Command>(&node.content);
    FOOTHILL_TRY(command != nullptr ? stream.Submit(Command(*command), {&stream, node.site})
                                    : std::get<Action>(node.content)(stream));
  }
  return {};
}

Status Graph::CheckCapturing() const {
  if (capturing_) return {};
  return {ACL_ERROR_RT_PARAM_INVALID,
          "another thread has just ended the stream's capture; expected this call before or after "
          "aclmdlRICaptureEnd"};
}

// Mappings are not kept: a program may map other memory there between two replays.
void Graph::KeepBlocksOf(const Command& command) {
  const auto keep = [&](const void* address) {
    const std::optional<Allocation> block = blocks_.Find(address);
    if (block && block->kind != Allocation::Kind::kMapped) kept_.insert(block->memory);
  };
  if (const auto* launch = std::get_if<Launch>(&command)) {
    for (const std::byte* address : launch->addresses) keep(address);
    keep(launch->workspace);
  } else if (const auto* copy = std::get_if<CopyBytes>(&command)) {
    keep(copy->to);
    keep(copy->from);
  } else if (const auto* fill = std::get_if<FillBytes>(&command)) {
    keep(fill->to);
  }
}

Status Graph::VetAll(const Stream& stream) const {
  for (const Node& node : nodes_) {
    const auto* command = std::get_if<Command>(&node.content);
    if (command != nullptr) FOOTHILL_TRY(Vet({*command, {&stream, node.site}}));
  }
  return {};
}

}  // namespace foothill
